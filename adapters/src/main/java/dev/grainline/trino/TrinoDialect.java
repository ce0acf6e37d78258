package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.iceberg.internal.JsonColumns;
import dev.grainline.jdbc.PortableDialect;
import dev.grainline.jdbc.Primitives;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Trino's SQL, in the types that Iceberg stores. */
final class TrinoDialect implements PortableDialect {
  static final TrinoDialect INSTANCE = new TrinoDialect();
  static final JsonColumns JSON_COLUMNS =
      new JsonColumns(type -> spell(type, "json"), TrinoResults::parse);
  static final SqlType REAL = new SqlType.Native("real");
  static final SqlType BINARY = new SqlType.Native("varbinary");

  private static final Primitives PRIMITIVES = TrinoPrimitives.INSTANCE;

  /** A statement may have 150 stages, and a query with a few joins takes up to about eight. */
  private static final int MOST_BRANCHES = 16;

  private static final int LONGEST_SEQUENCE = 10_000;

  private TrinoDialect() {}

  static String zoneName(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.normalized().getId();
  }

  /** The type, with the given spelling for JSON. */
  static String spell(SqlType type, String json) {
    if (type instanceof SqlType.ArrayOf array) {
      return "array(" + spell(array.element(), json) + ")";
    }
    if (type instanceof SqlType.MapOf map) {
      return "map(" + spell(map.key(), json) + ", " + spell(map.value(), json) + ")";
    }
    if (type instanceof SqlType.RowOf row) {
      return row.fields().stream()
          .map(field -> field.sql() + " " + spell(field.type(), json))
          .collect(joining(", ", "row(", ")"));
    }
    if (type == Simple.TIMESTAMP || type == Simple.TIMESTAMPTZ) {
      return type == Simple.TIMESTAMP ? "timestamp(6)" : "timestamp(6) with time zone";
    }
    return type == Simple.JSON ? json : type.toString();
  }

  @Override
  public String name() {
    return "trino";
  }

  @Override
  public Primitives primitives() {
    return PRIMITIVES;
  }

  @Override
  public String type(SqlType type) {
    return spell(type, "varchar");
  }

  @Override
  public String cast(String value, SqlType type) {
    return type == Simple.JSON
        ? PRIMITIVES.jsonText(value)
        : PortableDialect.super.cast(value, type);
  }

  @Override
  public SqlType nearest(SqlType stored) {
    return Wire.mapLeaves(stored, leaf -> leaf.equals(REAL) ? Simple.DOUBLE : leaf);
  }

  @Override
  public boolean isSumOverflow(String message) {
    return message.contains("bigint addition overflow");
  }

  @Override
  public int mostBranches() {
    return MOST_BRANCHES;
  }

  @Override
  public String instant(Instant value) {
    return "TIMESTAMP '" + Sql.clockText(LocalDateTime.ofInstant(value, ZoneOffset.UTC)) + " UTC'";
  }

  @Override
  public String inZone(String zoned, ZoneId zone) {
    // Iceberg keeps only the instant, and gives it back in UTC.
    return zone.normalized().equals(ZoneOffset.UTC)
        ? zoned
        : "at_timezone(" + zoned + ", " + Sql.text(zoneName(zone)) + ")";
  }

  /**
   * A zone's name is sent with no offset, which cannot tell the two readings of a repeated hour
   * apart.
   */
  @Override
  public String inZoneForClient(String zoned, ZoneId zone) {
    String local = inZone(zoned, zone);
    return local.equals(zoned)
        ? zoned
        : "CASE WHEN with_timezone(%s, %s) = %3$s THEN %4$s ELSE at_timezone(%3$s, format_datetime(%4$s, 'ZZ')) END"
            .formatted(wallClock(zoned, zone), Sql.text(zoneName(zone)), zoned, local);
  }

  @Override
  public String wallClock(String zoned, ZoneId zone) {
    return cast("at_timezone(" + zoned + ", " + Sql.text(zoneName(zone)) + ")", Simple.TIMESTAMP);
  }

  @Override
  public Optional<String> offsetAt(String epochSeconds, ZoneId zone) {
    String wall = wallClock("from_unixtime(" + epochSeconds + ", 'UTC')", zone);
    return Optional.of(
        "(date_diff('second', TIMESTAMP '1970-01-01 00:00:00', %s) - (%s))"
            .formatted(wall, epochSeconds));
  }

  /** No function gives microseconds, so they are read from the end of the text. */
  @Override
  public String epochMicros(String time, SqlType type) {
    if (type == Simple.DATE) {
      return "(date_diff('day', DATE '1970-01-01', " + time + ") * 86400000000)";
    }
    String clock =
        type == Simple.TIMESTAMPTZ ? wallClock(time, ZoneOffset.UTC) : cast(time, Simple.TIMESTAMP);
    return """
        (date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', %1$s)) * 1000000 \
        + CAST(substr(CAST(%1$s AS varchar), -6) AS bigint))"""
        .formatted(clock);
  }

  @Override
  public String matches(String text, String pattern) {
    return "regexp_like(" + text + ", " + Sql.text("\\A(?:" + pattern + ")\\z") + ")";
  }

  @Override
  public String bitAnd(String a, String b) {
    return "bitwise_and(" + a + ", " + b + ")";
  }

  @Override
  public String bitOr(String a, String b) {
    return "bitwise_or(" + a + ", " + b + ")";
  }

  @Override
  public String mergeBits(String value) {
    return "bitwise_or_agg(" + value + ")";
  }

  @Override
  public String shiftLeft(String value, String places) {
    return "bitwise_left_shift("
        + cast(value, Simple.BIGINT)
        + ", "
        + cast(places, Simple.INT)
        + ")";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "bitwise_right_shift("
        + cast(value, Simple.BIGINT)
        + ", "
        + cast(places, Simple.INT)
        + ")";
  }

  @Override
  public String bitCount(String value) {
    return "bit_count(" + value + ", 64)";
  }

  @Override
  public String row(List<Column> fields, List<String> values) {
    String row =
        IntStream.range(0, fields.size())
            .mapToObj(
                i ->
                    fields.get(i).type() == Simple.JSON
                        ? cast(values.get(i), Simple.JSON)
                        : values.get(i))
            .collect(joining(", ", "ROW(", ")"));
    return cast(row, new SqlType.RowOf(fields));
  }

  @Override
  public String field(String row, String name) {
    return "(" + row + ")." + quote(name);
  }

  @Override
  public String textMap(List<String> keys, List<String> values) {
    return cast(
        "map(" + array(keys) + ", " + array(values) + ")",
        new SqlType.MapOf(Simple.VARCHAR, Simple.VARCHAR));
  }

  @Override
  public String sequence(long first, long last) {
    return last - first < LONGEST_SEQUENCE
        ? "sequence(" + first + ", " + last + ")"
        : "flatten(transform(sequence(%1$s, %2$s, %3$s), __from -> sequence(__from, least(__from + %3$s - 1, %2$s))))"
            .formatted(first, last, LONGEST_SEQUENCE);
  }

  @Override
  public String element(String array, String position) {
    return "element_at(" + array + ", " + position + ")";
  }

  @Override
  public String position(String array, String value) {
    return "nullif(array_position(" + array + ", " + value + "), 0)";
  }

  @Override
  public String slice(String array, String start, String length) {
    return "slice(" + array + ", " + start + ", " + length + ")";
  }

  @Override
  public String length(String array) {
    return "cardinality(" + array + ")";
  }

  @Override
  public String concat(String first, String second) {
    return "concat(" + first + ", " + second + ")";
  }

  @Override
  public String reverse(String array) {
    return "reverse(" + array + ")";
  }

  @Override
  public String flatten(String arrays) {
    return "flatten(" + arrays + ")";
  }

  @Override
  public String sortedSet(String array) {
    return "array_sort(array_distinct(" + present(array) + "))";
  }

  @Override
  public String transform(String array, String variable, String body) {
    return "transform(" + array + ", " + variable + " -> " + body + ")";
  }

  @Override
  public String filter(String array, String variable, String condition) {
    return "filter(" + array + ", " + variable + " -> " + condition + ")";
  }

  @Override
  public String arraySum(String array, SqlType type) {
    return "reduce(%s, %s, (__sum, __term) -> %s, __sum -> __sum)"
        .formatted(
            array,
            cast("NULL", type),
            "coalesce(" + cast("__sum + __term", type) + ", __sum, " + cast("__term", type) + ")");
  }

  @Override
  public String arrayMin(String array) {
    return "array_min(" + present(array) + ")";
  }

  @Override
  public String arrayMax(String array) {
    return "array_max(" + present(array) + ")";
  }

  @Override
  public String explode(String from, List<Column> kept, Column column, boolean keepEmpty) {
    String elements =
        column.type() instanceof SqlType.MapOf map
            ? PRIMITIVES.entries(column.sql(), map)
            : column.sql();
    boolean isScalar =
        column.type() instanceof SqlType.ArrayOf array
            && !(array.element() instanceof SqlType.RowOf);
    // UNNEST spreads a row's fields over columns, so a row is first put inside another.
    String unnest =
        "UNNEST(%s) WITH ORDINALITY AS exploded (__element, __ordinal)"
            .formatted(isScalar ? elements : transform(elements, "__row", "ROW(__row)"));
    List<String> items = new ArrayList<>(kept.stream().map(Column::sql).toList());
    items.add("__element");
    items.add("CAST(__ordinal AS int) AS __position");
    return Sql.select(
        items,
        from + (keepEmpty ? "\nLEFT JOIN " + unnest + " ON TRUE" : "\nCROSS JOIN " + unnest));
  }

  @Override
  public String sketch(String value, SqlType type) {
    return cast(
        "approx_set(" + (type.isInteger() ? cast(value, Simple.BIGINT) : text(value, type)) + ")",
        BINARY);
  }

  @Override
  public String mergeSketches(String sketch) {
    return cast("merge(CAST(" + sketch + " AS HyperLogLog))", BINARY);
  }

  @Override
  public String sha256(String text) {
    return "lower(to_hex(sha256(to_utf8(" + text + "))))";
  }

  @Override
  public String estimate(String sketch) {
    return "cardinality(CAST(" + sketch + " AS HyperLogLog))";
  }

  private String present(String array) {
    return filter(array, "__member", "__member IS NOT NULL");
  }
}
