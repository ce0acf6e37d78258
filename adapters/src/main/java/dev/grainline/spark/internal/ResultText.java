package dev.grainline.spark.internal;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings values from Spark as text. Its Thrift server prints nested ones in a form that cannot be
 * read back, and times with no offset; so a query is made to give JSON whose leaves are strings.
 */
final class ResultText {
  private static final SparkDialect SQL = SparkDialect.INSTANCE;

  private ResultText() {}

  /** The query, with each of its columns as {@link #read} takes it. */
  static String select(String query, List<Column> columns) {
    List<String> names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).toList();
    List<String> items = new ArrayList<>();
    for (Column column : columns) {
      String text = carried(names.get(items.size()), column.type(), 0);
      items.add(Wire.isNested(column.type()) ? "to_json(" + text + ")" : text);
    }
    return "SELECT %s FROM (%s\n) AS result (%s)"
        .formatted(String.join(", ", items), query, String.join(", ", names));
  }

  /** A value, in a form that {@link Link} can make a {@link Row} of. */
  static @Nullable Object read(String text, SqlType type) {
    return read(Wire.isNested(type) ? JsonParser.parseString(text) : new JsonPrimitive(text), type);
  }

  private static String carried(String value, SqlType type, int depth) {
    String item = "__sent" + depth;
    if (type instanceof SqlType.ArrayOf array) {
      return SQL.transform(value, item, carried(item, array.element(), depth + 1));
    }
    if (type instanceof SqlType.MapOf map) {
      return carried("map_entries(" + value + ")", new SqlType.ArrayOf(Wire.entry(map)), depth);
    }
    if (type instanceof SqlType.RowOf row) {
      // Fields are found by position, since two may have one name.
      List<Column> numbered =
          IntStream.range(0, row.fields().size())
              .mapToObj(i -> row.fields().get(i).named("f" + i))
              .toList();
      String renamed = SQL.cast(value, new SqlType.RowOf(numbered));
      return numbered.stream()
          .map(
              field ->
                  Sql.text(field.name())
                      + ", "
                      + carried(SQL.field(renamed, field.name()), field.type(), depth + 1))
          .collect(
              joining(", ", "CASE WHEN " + value + " IS NOT NULL THEN named_struct(", ") END"));
    }
    if (type.equals(SparkTypes.BINARY)) {
      return SQL.text(value, type);
    }
    return SQL.cast(
        type == Simple.TIMESTAMPTZ ? SQL.epochMicros(value, type) : value, Simple.VARCHAR);
  }

  private static @Nullable Object read(@Nullable JsonElement json, SqlType type) {
    if (json == null || json.isJsonNull()) {
      return null;
    }
    List<@Nullable Object> members = new ArrayList<>();
    if (type instanceof SqlType.ArrayOf array) {
      json.getAsJsonArray().forEach(element -> members.add(read(element, array.element())));
      return members;
    }
    if (type instanceof SqlType.RowOf row) {
      row.fields()
          .forEach(
              field ->
                  members.add(
                      read(json.getAsJsonObject().get("f" + members.size()), field.type())));
      return members;
    }
    if (type instanceof SqlType.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (JsonElement entry : json.getAsJsonArray()) {
        entries.put(
            read(entry.getAsJsonObject().get("f0"), map.key()),
            read(entry.getAsJsonObject().get("f1"), map.value()));
      }
      return entries;
    }
    String text = json.getAsString();
    if (type == Simple.TIMESTAMPTZ) {
      long micros = Long.parseLong(text);
      return Instant.ofEpochSecond(
          Math.floorDiv(micros, 1_000_000), Math.floorMod(micros, 1_000_000) * 1000L);
    }
    if (type == Simple.BOOLEAN) {
      return Boolean.valueOf(text);
    }
    return type.isInteger() ? Long.valueOf(text) : text;
  }
}
