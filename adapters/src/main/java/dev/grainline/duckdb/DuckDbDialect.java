package dev.grainline.duckdb;

import static java.util.stream.Collectors.joining;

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

/** DuckDB's SQL. */
final class DuckDbDialect implements PortableDialect {
  static final DuckDbDialect INSTANCE = new DuckDbDialect();

  private static final Primitives PRIMITIVES = DuckDbPrimitives.INSTANCE;
  private static final int MOST_BRANCHES = 64;
  private static final int SECONDS_AN_HOUR = 3600;

  private DuckDbDialect() {}

  /** The zone as a literal. Names of fixed offsets have the opposite sign. */
  static String zoneName(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return Sql.text(zone.getId());
    }
    int seconds = offset.getTotalSeconds();
    if (seconds % SECONDS_AN_HOUR != 0) {
      return Sql.text("GMT" + offset.getId());
    }
    return Sql.text(
        seconds == 0
            ? "UTC"
            : "Etc/GMT" + (seconds > 0 ? "-" : "+") + Math.abs(seconds) / SECONDS_AN_HOUR);
  }

  /** No function names a collation, so it is lent to constants, and shows in how they compare. */
  @Override
  public List<String> undigested(Column column) {
    if (column.type() == Simple.VARCHAR) {
      return List.of(
          "concat(coalesce('a', %1$s) = 'A', coalesce('a', %1$s) = chr(225), coalesce('a', %1$s) < 'B')"
              .formatted(column.sql()));
    }
    // A map keeps its entries in the order that they were given.
    return Wire.holdsMap(column.type()) ? List.of(cast(column.sql(), Simple.VARCHAR)) : List.of();
  }

  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public Primitives primitives() {
    return PRIMITIVES;
  }

  @Override
  public String type(SqlType type) {
    if (type instanceof SqlType.ArrayOf array) {
      return type(array.element()) + "[]";
    }
    if (type instanceof SqlType.MapOf map) {
      return "map(" + type(map.key()) + ", " + type(map.value()) + ")";
    }
    if (type instanceof SqlType.RowOf row) {
      return row.fields().stream()
          .map(field -> field.sql() + " " + type(field.type()))
          .collect(joining(", ", "struct(", ")"));
    }
    return type.toString();
  }

  @Override
  public SqlType nearest(SqlType stored) {
    return DuckDbTypes.nearest(stored);
  }

  @Override
  public SqlType widest(SqlType stored) {
    return DuckDbTypes.widest(stored);
  }

  @Override
  public boolean isSumOverflow(String message) {
    return message.matches("(?s).*INT128 with value .* destination type INT64.*");
  }

  @Override
  public int mostBranches() {
    return MOST_BRANCHES;
  }

  @Override
  public String instant(Instant value) {
    return "TIMESTAMPTZ '" + Sql.clockText(LocalDateTime.ofInstant(value, ZoneOffset.UTC)) + "+00'";
  }

  @Override
  public String wallClock(String zoned, ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC)
        ? "make_timestamp(epoch_us(" + zoned + "))"
        : "timezone(" + zoneName(zone) + ", " + zoned + ")";
  }

  @Override
  public Optional<String> offsetAt(String epochSeconds, ZoneId zone) {
    String wall = wallClock("to_timestamp(" + epochSeconds + ")", zone);
    return Optional.of("(epoch_us(%s) // 1000000 - (%s))".formatted(wall, epochSeconds));
  }

  @Override
  public String epochMicros(String time, SqlType type) {
    return "epoch_us(" + cast(time, type) + ")";
  }

  @Override
  public String matches(String text, String pattern) {
    return "regexp_full_match(" + text + ", " + Sql.text(pattern) + ")";
  }

  @Override
  public String bitAnd(String a, String b) {
    return "((" + a + ") & (" + b + "))";
  }

  @Override
  public String bitOr(String a, String b) {
    return "((" + a + ") | (" + b + "))";
  }

  @Override
  public String mergeBits(String value) {
    return "bit_or(" + value + ")";
  }

  @Override
  public String shiftLeft(String value, String places) {
    return "(" + cast(value, Simple.BIGINT) + " << (" + places + "))";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "(" + cast(value, Simple.BIGINT) + " >> (" + places + "))";
  }

  @Override
  public String bitCount(String value) {
    return cast("bit_count(" + cast(value, Simple.BIGINT) + ")", Simple.BIGINT);
  }

  @Override
  public String row(List<Column> fields, List<String> values) {
    return IntStream.range(0, fields.size())
        .mapToObj(i -> fields.get(i).sql() + " := " + cast(values.get(i), fields.get(i).type()))
        .collect(joining(", ", "struct_pack(", ")"));
  }

  @Override
  public String field(String row, String name) {
    return "struct_extract(" + row + ", " + Sql.text(name) + ")";
  }

  @Override
  public String textMap(List<String> keys, List<String> values) {
    return cast(
        "map(" + array(keys) + ", " + array(values) + ")",
        new SqlType.MapOf(Simple.VARCHAR, Simple.VARCHAR));
  }

  /** A heap is quicker than an ordered aggregate, if its values are single words. */
  @Override
  public String inOrder(String value, SqlType type, String rank, int most) {
    boolean isWord = type.isInteger() || type.isTemporal() || type == Simple.DOUBLE;
    return isWord
        ? "arg_min_nulls_last(%s, %s, %s)".formatted(value, rank, most)
        : PortableDialect.super.inOrder(value, type, rank, most);
  }

  @Override
  public String sequence(long first, long last) {
    return "generate_series(" + first + ", " + last + ")";
  }

  @Override
  public String element(String array, String position) {
    return "list_extract(" + array + ", " + position + ")";
  }

  @Override
  public String position(String array, String value) {
    return "CASE WHEN (%2$s) IS NOT NULL THEN CAST(list_position(%1$s, %2$s) AS bigint) END"
        .formatted(array, value);
  }

  @Override
  public String slice(String array, String start, String length) {
    return between(array, start, "(" + start + ") + (" + length + ") - 1");
  }

  @Override
  public String between(String array, String first, String last) {
    return "list_slice(" + array + ", " + first + ", " + last + ")";
  }

  /** A slice takes time by the length of the whole list. */
  @Override
  public String excerpt(String array, String start, String length) {
    String positions = "range(%1$s, (%1$s) + (%2$s))".formatted(start, length);
    return transform(positions, "__taken", element(array, "__taken"));
  }

  @Override
  public String length(String array) {
    return "len(" + array + ")";
  }

  @Override
  public String concat(String first, String second) {
    return "list_concat(" + first + ", " + second + ")";
  }

  @Override
  public String reverse(String array) {
    return "list_reverse(" + array + ")";
  }

  @Override
  public String flatten(String arrays) {
    return "flatten(" + arrays + ")";
  }

  @Override
  public String sortedSet(String array) {
    return "list_sort(list_distinct(" + array + "))";
  }

  @Override
  public String transform(String array, String variable, String body) {
    return "list_transform(" + array + ", lambda " + variable + ": " + body + ")";
  }

  @Override
  public String filter(String array, String variable, String condition) {
    return "list_filter(" + array + ", lambda " + variable + ": " + condition + ")";
  }

  @Override
  public String arraySum(String array, SqlType type) {
    return cast("list_sum(" + array + ")", type);
  }

  @Override
  public String arrayMin(String array) {
    return "list_min(" + array + ")";
  }

  @Override
  public String arrayMax(String array) {
    return "list_max(" + array + ")";
  }

  @Override
  public String explode(String from, List<Column> kept, Column column, boolean keepEmpty) {
    String elements =
        column.type() instanceof SqlType.MapOf map
            ? PRIMITIVES.entries(column.sql(), map)
            : column.sql();
    String positions = "range(1, len(" + elements + ") + 1)";
    List<String> items = new ArrayList<>(kept.stream().map(Column::sql).toList());
    items.add("unnest(" + elements + ") AS __element");
    // Lists that are unnested side by side are padded with NULL to the longest.
    items.add(
        "CAST(unnest(%s) AS int) AS __position"
            .formatted(
                keepEmpty
                    ? "CASE WHEN len(%s) > 0 THEN %s ELSE [NULL] END".formatted(elements, positions)
                    : positions));
    return Sql.select(items, from);
  }

  @Override
  public String sketch(String value, SqlType type) {
    return Sketches.of(PRIMITIVES.hash(text(value, type)));
  }

  @Override
  public String mergeSketches(String sketch) {
    return Sketches.merge(sketch);
  }

  @Override
  public String sha256(String text) {
    return "sha256(" + text + ")";
  }

  @Override
  public String estimate(String sketch) {
    return Sketches.estimate(sketch);
  }

  /** DuckDB orders rows that hold NULL by itself, and faster than their stand-ins. */
  @Override
  public String min(String value, SqlType type) {
    return needsStandIn(type) ? PortableDialect.super.min(value, type) : "min(" + value + ")";
  }

  @Override
  public String max(String value, SqlType type) {
    return needsStandIn(type) ? PortableDialect.super.max(value, type) : "max(" + value + ")";
  }

  private static boolean needsStandIn(SqlType type) {
    return type instanceof SqlType.MapOf
        || type == Simple.JSON
        || (type instanceof SqlType.ArrayOf array && needsStandIn(array.element()))
        || (type instanceof SqlType.RowOf row
            && row.fields().stream().anyMatch(field -> needsStandIn(field.type())));
  }
}
