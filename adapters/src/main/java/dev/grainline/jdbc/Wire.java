package dev.grainline.jdbc;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.internal.Internal;
import dev.grainline.internal.TimeText;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries values of any type to an engine as text. A nested value travels as JSON whose leaves are
 * strings, so that no number is rounded on the way; a map is an array of its entries.
 */
public record Wire(Dialect dialect, Primitives primitives) {
  /** The types whose values a {@link Row} holds in hexadecimal. */
  private static final Set<String> BINARY = Set.of("blob", "varbinary");

  public static boolean isNested(SqlType type) {
    return type instanceof SqlType.ArrayOf
        || type instanceof SqlType.MapOf
        || type instanceof SqlType.RowOf;
  }

  @Internal
  public static boolean holdsMap(SqlType type) {
    return type instanceof SqlType.MapOf
        || (type instanceof SqlType.ArrayOf array && holdsMap(array.element()))
        || (type instanceof SqlType.RowOf row
            && row.fields().stream().anyMatch(field -> holdsMap(field.type())));
  }

  /** The type with each scalar in it, however deep, replaced. */
  public static SqlType mapLeaves(SqlType type, UnaryOperator<SqlType> change) {
    if (type instanceof SqlType.ArrayOf array) {
      return new SqlType.ArrayOf(mapLeaves(array.element(), change));
    }
    if (type instanceof SqlType.MapOf map) {
      return new SqlType.MapOf(mapLeaves(map.key(), change), mapLeaves(map.value(), change));
    }
    if (type instanceof SqlType.RowOf row) {
      return new SqlType.RowOf(
          row.fields().stream()
              .map(field -> new Column(field.name(), mapLeaves(field.type(), change)))
              .toList());
    }
    return change.apply(type);
  }

  /** The type with text in place of each {@code leaf} in it. */
  public static SqlType withText(SqlType type, SqlType leaf) {
    return mapLeaves(type, each -> each.equals(leaf) ? Simple.VARCHAR : each);
  }

  public static boolean hasJson(SqlType type) {
    return !withText(type, Simple.JSON).equals(type);
  }

  static SqlType withTextLeaves(SqlType type) {
    return mapLeaves(type, leaf -> Simple.VARCHAR);
  }

  /** The text that carries a value, which has the class that {@link Row} gives for its type. */
  public static String encode(Object value, SqlType type) {
    if (isNested(type)) {
      return json(value, type).toString();
    }
    Optional<String> unusual = TimeText.unusual(value);
    if (unusual.isPresent()) {
      return unusual.get();
    }
    if (value instanceof OffsetDateTime zoned) {
      return Sql.clockText(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime())
          + "+00:00";
    }
    if (value instanceof LocalDateTime time) {
      return time.truncatedTo(ChronoUnit.MICROS).equals(time)
          ? Sql.clockText(time)
          : time.toString();
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  /** The expression that turns such a text back into the value. */
  public String decode(String text, SqlType type) {
    return restore(isNested(type) ? primitives.fromJson(text, carrier(type)) : text, type, 0);
  }

  private static JsonElement json(@Nullable Object value, SqlType type) {
    if (value == null) {
      return JsonNull.INSTANCE;
    }
    JsonArray elements = new JsonArray();
    if (type instanceof SqlType.ArrayOf array) {
      ((List<?>) value).forEach(element -> elements.add(json(element, array.element())));
      return elements;
    }
    if (type instanceof SqlType.MapOf map) {
      ((Map<?, ?>) value).forEach((key, held) -> elements.add(json(Row.of(key, held), entry(map))));
      return elements;
    }
    if (type instanceof SqlType.RowOf row) {
      JsonObject fields = new JsonObject();
      for (int i = 0; i < row.fields().size(); i++) {
        fields.add("f" + i, json(((Row) value).get(i), row.fields().get(i).type()));
      }
      return fields;
    }
    return new JsonPrimitive(encode(value, type));
  }

  private static SqlType carrier(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return new SqlType.ArrayOf(carrier(array.element()));
    }
    if (type instanceof SqlType.MapOf map) {
      return new SqlType.ArrayOf(carrier(entry(map)));
    }
    if (type instanceof SqlType.RowOf row) {
      return new SqlType.RowOf(
          IntStream.range(0, row.fields().size())
              .mapToObj(i -> new Column("f" + i, carrier(row.fields().get(i).type())))
              .toList());
    }
    return Simple.VARCHAR;
  }

  private String restore(String value, SqlType type, int depth) {
    String item = "__wire" + depth;
    if (type instanceof SqlType.ArrayOf array) {
      return dialect.transform(value, item, restore(item, array.element(), depth + 1));
    }
    if (type instanceof SqlType.MapOf map) {
      return primitives.map(restore(value, new SqlType.ArrayOf(entry(map)), depth));
    }
    if (type instanceof SqlType.RowOf row) {
      List<String> fields = new ArrayList<>();
      for (Column field : row.fields()) {
        fields.add(restore(dialect.field(value, "f" + fields.size()), field.type(), depth + 1));
      }
      return "CASE WHEN %s IS NOT NULL THEN %s END"
          .formatted(value, dialect.row(row.fields(), fields));
    }
    return BINARY.contains(type.toString()) ? primitives.fromHex(value) : dialect.cast(value, type);
  }

  /** The type of a map's entries. */
  @Internal
  public static SqlType.RowOf entry(SqlType.MapOf map) {
    return new SqlType.RowOf(
        List.of(new Column("key", map.key()), new Column("value", map.value())));
  }
}
