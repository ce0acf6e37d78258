package dev.grainline.postgres.internal;

import dev.grainline.engine.Dialect;
import dev.grainline.jdbc.Primitives;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.List;

/** PostgreSQL's spelling of the parts of portable expressions. */
enum PostgresPrimitives implements Primitives {
  INSTANCE;

  /** What stands around the message of a failure, inside the server's own words. */
  static final String FAILURE = "<grainline>";

  /** The cast fails. {@code concat} is not immutable, so the planner does not try it ahead. */
  @Override
  public String fail(String message) {
    return "CAST(concat('%1$s', %2$s, '%1$s') AS boolean)".formatted(FAILURE, message);
  }

  @Override
  public String fail(String message, String type) {
    return "CASE WHEN " + fail(message) + " THEN CAST(NULL AS " + type + ") END";
  }

  @Override
  public String firstGroup(String text, String pattern) {
    return "substring(" + text + " FROM " + Sql.text(pattern) + ")";
  }

  @Override
  public String join(String texts) {
    return "array_to_string(" + texts + ", ',')";
  }

  /** A map is its entries, and is always made in the order of their keys. */
  @Override
  public String entries(String map, SqlType.MapOf type) {
    return map;
  }

  @Override
  public String map(String entries) {
    return PostgresDialect.INSTANCE.sortedSet(entries);
  }

  @Override
  public String map(String entries, SqlType.MapOf type) {
    return PostgresDialect.INSTANCE.cast(map(entries), type);
  }

  @Override
  public String field(String row, SqlType.RowOf type, int index) {
    return PostgresDialect.INSTANCE.field(row, type.fields().get(index).name());
  }

  /** PostgreSQL writes an exponent from 1e15 up, and no point in a whole number. */
  @Override
  public String doubleText(String value) {
    return """
        regexp_replace(CASE WHEN abs(%1$s) >= 1e15 AND abs(%1$s) < 1e16 \
        THEN CAST(CAST(CAST(%1$s AS text) AS numeric) AS text) \
        ELSE replace(lower(CAST(%1$s AS text)), 'infinity', 'inf') END, '^-?[0-9]+$', '\\&.0')"""
        .formatted(value);
  }

  @Override
  public String timestampText(String value) {
    return """
        CASE WHEN %1$s >= '0001-01-01' AND isfinite(%1$s) \
        THEN to_char(%1$s, 'YYYY-MM-DD"T"HH24:MI:SS.US') ELSE CAST(%1$s AS text) END"""
        .formatted("CAST(" + value + " AS timestamp)");
  }

  @Override
  public String jsonText(String json) {
    return "CAST(CAST(" + json + " AS jsonb) AS text)";
  }

  @Override
  public String jsonString(String text) {
    return "CAST(to_json(CAST(" + text + " AS text)) AS text)";
  }

  /** Nothing tells whether a text is JSON, so one that is not fails in the server's words. */
  @Override
  public String parseJson(String text) {
    return "CAST(" + text + " AS jsonb)";
  }

  @Override
  public String fromJson(String text, SqlType type) {
    String json = "CASE WHEN %1$s ~ '^\\s*[[{]' THEN %2$s END".formatted(text, parseJson(text));
    return "(SELECT %s FROM (SELECT %s AS __json OFFSET 0) AS __parsed)"
        .formatted(shaped("__json", type, 0), json);
  }

  /** A member of another shape than its type is an error of the server's. */
  private String shaped(String json, SqlType type, int depth) {
    Dialect dialect = PostgresDialect.INSTANCE;
    String each = "__json" + depth;
    String value;
    if (type instanceof SqlType.ArrayOf array) {
      value =
          "ARRAY(SELECT %s FROM jsonb_array_elements(%s) AS %s)"
              .formatted(
                  dialect.asElement(shaped(each, array.element(), depth + 1), array.element()),
                  json,
                  each);
    } else if (type instanceof SqlType.MapOf map) {
      String entry =
          dialect.row(
              Wire.entry(map).fields(),
              List.of(each + ".key", shaped(each + ".value", map.value(), depth + 1)));
      value =
          dialect.cast(
              "ARRAY(SELECT %s FROM jsonb_each(%s) AS %s ORDER BY 1)".formatted(entry, json, each),
              map);
    } else if (type instanceof SqlType.RowOf row) {
      value =
          dialect.row(
              row.fields(),
              row.fields().stream()
                  .map(
                      field ->
                          shaped(
                              "(%s -> %s)".formatted(json, Sql.text(field.name())),
                              field.type(),
                              depth + 1))
                  .toList());
    } else {
      return dialect.cast("(" + json + " #>> '{}')", type);
    }
    String shape = type instanceof SqlType.ArrayOf ? "array" : "object";
    String other =
        fail("'not a JSON %s: ' || CAST(%s AS text)".formatted(shape, json), dialect.type(type));
    return "CASE WHEN jsonb_typeof(%1$s) = '%2$s' THEN %3$s WHEN jsonb_typeof(%1$s) <> 'null' THEN %4$s END"
        .formatted(json, shape, value, other);
  }

  @Override
  public String jsonScalar(String text) {
    return "(" + parseJson(text) + " #>> '{}')";
  }

  @Override
  public String nativeText(String value, SqlType.Native type) {
    return type.equals(TypeCatalog.BYTES)
        ? "encode(" + value + ", 'hex')"
        : "CAST(" + value + " AS text)";
  }

  @Override
  public String timeIdentity(Column time, String micros) {
    return "coalesce(" + micros + ", CAST(" + time.sql() + " AS text))";
  }

  @Override
  public String localClock(String zoned) {
    return "CAST(" + zoned + " AS timestamp)";
  }

  @Override
  public String hash(String text) {
    return "(CAST(CAST('x' || left(md5(%s), 16) AS bit(64)) AS bigint) & 9223372036854775807)"
        .formatted(text);
  }
}
