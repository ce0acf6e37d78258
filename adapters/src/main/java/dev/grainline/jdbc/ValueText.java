package dev.grainline.jdbc;

import com.google.gson.JsonPrimitive;
import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Writes values as text, and rows as digests, that are the same on every engine. */
public record ValueText(Dialect dialect, Primitives primitives) {
  private static final int MOST_ARGUMENTS = 99;

  /** See {@link Dialect#text}. */
  public String text(String value, SqlType type) {
    return text(value, type, 0, primitives::jsonText);
  }

  /** The value as JSON text; NULL for NULL. */
  String json(String value, SqlType type, int depth) {
    return json(value, type, depth, primitives::jsonText);
  }

  private String json(String value, SqlType type, int depth, UnaryOperator<String> jsonText) {
    String text = text(value, type, depth, jsonText);
    if (type == Simple.DOUBLE) {
      return "regexp_replace(%s, '^(nan|-?inf)$', 'null')".formatted(text);
    }
    boolean isString =
        type == Simple.VARCHAR || type.isTemporal() || type instanceof SqlType.Native;
    return isString ? primitives.jsonString(text) : text;
  }

  /** See {@link Dialect#digest}. */
  public String digest(List<Column> columns) {
    return digest(columns, primitives::jsonText, this::micros);
  }

  /** See {@link Dialect#digestOfValues}. */
  String digestOfValues(List<Column> columns) {
    return digest(
        columns, primitives::jsonIdentity, time -> primitives.timeIdentity(time, micros(time)));
  }

  private String micros(Column time) {
    return varchar(dialect.epochMicros(time.sql(), time.type()));
  }

  private String digest(
      List<Column> columns, UnaryOperator<String> jsonText, Function<Column, String> timeText) {
    List<String> cells = columns.stream().map(column -> cell(column, jsonText, timeText)).toList();
    String hash = primitives.hash(cells.isEmpty() ? "''" : joined(cells));
    String sum = "coalesce(sum(CAST(%s AS decimal(19,0))), 0)".formatted(hash);
    return "(%s || ':' || %s)".formatted(varchar("count(*)"), varchar(sum));
  }

  /** Free text is preceded by its length, so that no value can pass for two or for NULL. */
  private String cell(
      Column column, UnaryOperator<String> jsonText, Function<Column, String> timeText) {
    SqlType type = column.type();
    String text =
        type.isTemporal() && type != Simple.DATE
            ? timeText.apply(column)
            : text(column.sql(), type, 0, jsonText);
    boolean isPlain = type.isNumeric() || type.isTemporal() || type == Simple.BOOLEAN;
    return "coalesce(%s, '')"
        .formatted(isPlain ? text : varchar("length(" + text + ")") + " || ':' || " + text);
  }

  private static String joined(List<String> cells) {
    if (cells.size() <= MOST_ARGUMENTS) {
      return "concat_ws('|', " + String.join(", ", cells) + ")";
    }
    int half = cells.size() / 2;
    return joined(
        List.of(joined(cells.subList(0, half)), joined(cells.subList(half, cells.size()))));
  }

  private String text(String value, SqlType type, int depth, UnaryOperator<String> jsonText) {
    String item = "__text" + depth;
    if (type instanceof SqlType.ArrayOf array) {
      return enclosed(
          '[',
          dialect.transform(
              value,
              item,
              member(dialect.ofElement(item, array.element()), array.element(), depth, jsonText)),
          ']');
    }
    if (type instanceof SqlType.MapOf map) {
      String entry =
          primitives.jsonString(text(dialect.field(item, "key"), map.key(), depth + 1, jsonText))
              + " || ':' || "
              + member(dialect.field(item, "value"), map.value(), depth, jsonText);
      return enclosed('{', dialect.transform(primitives.entries(value, map), item, entry), '}');
    }
    if (type instanceof SqlType.RowOf row) {
      List<String> members = new ArrayList<>();
      for (Column field : row.fields()) {
        members.add(
            Sql.text(new JsonPrimitive(field.name()) + ":")
                + " || "
                + member(
                    primitives.field(value, row, members.size()), field.type(), depth, jsonText));
      }
      return "CASE WHEN %s THEN %s END"
          .formatted(
              dialect.isPresent("(" + value + ")", type),
              enclosed('{', dialect.array(members), '}'));
    }
    if (type instanceof SqlType.Decimal decimal) {
      // With no room for a whole part, DuckDB leaves out the zero before the point.
      return decimal.precision() == decimal.scale()
          ? "CASE WHEN (%s) < 0 THEN '-0' ELSE '0' END || %s"
              .formatted(value, primitives.trimStart(varchar(value), "-0"))
          : varchar(value);
    }
    if (type instanceof SqlType.Native other) {
      return primitives.nativeText(value, other);
    }
    return switch ((Simple) type) {
      case BOOLEAN, INT, BIGINT, VARCHAR, DATE -> varchar(value);
      case DOUBLE -> primitives.doubleText(dialect.cast(value, type));
      case TIMESTAMP -> clock(value);
      case TIMESTAMPTZ -> // An infinite time is on no clock.
          "coalesce(%s || 'Z', %s)"
              .formatted(clock(dialect.wallClock(value, ZoneOffset.UTC)), varchar(value));
      case JSON -> jsonText.apply(value);
    };
  }

  private String member(String value, SqlType type, int depth, UnaryOperator<String> jsonText) {
    return "coalesce(" + json(value, type, depth + 1, jsonText) + ", 'null')";
  }

  private String enclosed(char open, String members, char close) {
    return "('" + open + "' || " + primitives.join(members) + " || '" + close + "')";
  }

  private String clock(String timestamp) {
    return "replace(" + primitives.timestampText(timestamp) + ", '.000000', '')";
  }

  private String varchar(String value) {
    return dialect.cast(value, Simple.VARCHAR);
  }
}
