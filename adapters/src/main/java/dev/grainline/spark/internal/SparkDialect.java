package dev.grainline.spark.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.jdbc.PortableDialect;
import dev.grainline.jdbc.Primitives;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.time.PartitionSize;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Spark's SQL, in the types that Iceberg stores. {@link NativeSql} respells its names and texts.
 */
final class SparkDialect implements PortableDialect {
  static final SparkDialect INSTANCE = new SparkDialect();

  private static final Primitives PRIMITIVES = SparkPrimitives.INSTANCE;
  private static final String EPOCH = "TIMESTAMP_NTZ '1970-01-01 00:00:00'";
  private static final Pattern TERM =
      Pattern.compile("(?is)(.*?)(?:\\s+(ASC|DESC))?(?:\\s+NULLS\\s+(FIRST|LAST))?");

  /** Planning takes the driver longer with each copy, and each is a scan of its own. */
  private static final int MOST_BRANCHES = 16;

  /** A sketch of 2 to this power buckets has the standard error that is promised. */
  private static final int SKETCH_BITS = 12;

  private SparkDialect() {}

  static String zoneName(ZoneId zone) {
    return zone.normalized().equals(ZoneOffset.UTC) ? "UTC" : zone.normalized().getId();
  }

  /** The items of a list of expressions. */
  static List<String> splitAtCommas(String list) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int from = 0;
    for (Token token : Lexer.tokens(list, Grammar.SPARK)) {
      if (token.is("(") || token.is("[")) {
        depth++;
      } else if (token.is(")") || token.is("]")) {
        depth--;
      } else if (token.kind() == Token.Kind.END || (depth == 0 && token.is(","))) {
        items.add(list.substring(from, token.from()).strip());
        from = token.to();
      }
    }
    return items;
  }

  @Override
  public String name() {
    return "spark";
  }

  @Override
  public Primitives primitives() {
    return PRIMITIVES;
  }

  @Override
  public boolean namesHaveCase() {
    return true;
  }

  @Override
  public boolean isSumOverflow(String message) {
    return message.contains("long overflow");
  }

  @Override
  public String type(SqlType type) {
    return SparkTypes.spell(type);
  }

  @Override
  public SqlType nearest(SqlType stored) {
    return SparkTypes.nearest(stored);
  }

  @Override
  public int mostBranches() {
    return MOST_BRANCHES;
  }

  @Override
  public String broadcast(List<String> aliases) {
    return aliases.isEmpty()
        ? ""
        : aliases.stream()
            .map(alias -> alias.replace('"', '`'))
            .collect(joining(", ", "/*+ BROADCAST(", ") */ "));
  }

  /** {@code date_trunc} would first place the time in the session's zone. */
  @Override
  public String truncate(PartitionSize size, String clock) {
    return size == PartitionSize.HOUR
        ? "(CAST(CAST(%1$s AS date) AS timestamp_ntz) + hour(%1$s) * INTERVAL '1' HOUR)"
            .formatted(clock)
        : "trunc(CAST(%s AS date), '%s')".formatted(clock, size);
  }

  @Override
  public String partitionsBetween(PartitionSize size, String from, String to) {
    return cast(
        switch (size) {
          case HOUR ->
              "(%s - %s) div 3600000000"
                  .formatted(
                      epochMicros(to, Simple.TIMESTAMP), epochMicros(from, Simple.TIMESTAMP));
          case DAY -> "datediff(%s, %s)".formatted(to, from);
          case WEEK -> "datediff(%s, %s) div 7".formatted(to, from);
          case MONTH -> "months_between(%s, %s)".formatted(to, from);
          case YEAR -> "year(%s) - year(%s)".formatted(to, from);
        },
        Simple.BIGINT);
  }

  @Override
  public String instant(Instant value) {
    return "TIMESTAMP_LTZ '" + Sql.clockText(LocalDateTime.ofInstant(value, ZoneOffset.UTC)) + "Z'";
  }

  /** It goes by no setting, so that a view reads the same in any session. */
  @Override
  public String wallClock(String zoned, ZoneId zone) {
    return "convert_timezone('UTC', %s, %s + unix_micros(%s) * INTERVAL '0.000001' SECOND)"
        .formatted(Sql.text(zoneName(zone)), EPOCH, zoned);
  }

  @Override
  public Optional<String> offsetAt(String epochSeconds, ZoneId zone) {
    return Optional.of(
        "(%s div 1000000 - (%s))"
            .formatted(
                epochMicros(
                    wallClock("timestamp_seconds(" + epochSeconds + ")", zone), Simple.TIMESTAMP),
                epochSeconds));
  }

  @Override
  public String epochMicros(String time, SqlType type) {
    return type == Simple.TIMESTAMPTZ
        ? "unix_micros(" + time + ")"
        : "CAST(CAST(CAST(%s AS timestamp_ntz) - %s AS decimal(19,6)) * 1000000 AS bigint)"
            .formatted(time, EPOCH);
  }

  @Override
  public String matches(String text, String pattern) {
    return "regexp_like(" + text + ", " + Sql.text("\\A(?:" + pattern + ")\\z") + ")";
  }

  /** Spark sorts the entries of a map that it groups by, and in doing so turns NULL into 0. */
  @Override
  public boolean groupsBy(SqlType type) {
    return !Wire.holdsMap(type);
  }

  @Override
  public String anyValue(String value, SqlType type, String condition) {
    return "any_value(" + value + ", TRUE)" + Sql.filter(condition);
  }

  @Override
  public String smallest(String text, int count) {
    return "slice(array_sort(collect_list(" + text + ")), 1, " + count + ")";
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
    return "shiftleft(" + cast(value, Simple.BIGINT) + ", " + cast(places, Simple.INT) + ")";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "shiftright(" + cast(value, Simple.BIGINT) + ", " + cast(places, Simple.INT) + ")";
  }

  @Override
  public String bitCount(String value) {
    return "bit_count(" + cast(value, Simple.BIGINT) + ")";
  }

  @Override
  public String row(List<Column> fields, List<String> values) {
    return IntStream.range(0, fields.size())
        .mapToObj(
            i -> Sql.text(fields.get(i).name()) + ", " + cast(values.get(i), fields.get(i).type()))
        .collect(joining(", ", "named_struct(", ")"));
  }

  @Override
  public String field(String row, String name) {
    return "(" + row + ")." + quote(name);
  }

  @Override
  public String textMap(List<String> keys, List<String> values) {
    return cast(
        IntStream.range(0, keys.size())
            .mapToObj(i -> keys.get(i) + ", " + values.get(i))
            .collect(joining(", ", "map(", ")")),
        new SqlType.MapOf(Simple.VARCHAR, Simple.VARCHAR));
  }

  @Override
  public String array(List<String> elements) {
    return "array(" + String.join(", ", elements) + ")";
  }

  /** Spark's lists have no order and no NULL, so rows are gathered with their keys, and sorted. */
  @Override
  public String collect(String value, SqlType type, String order, String condition) {
    List<String> fields = new ArrayList<>(List.of("'v', " + value));
    StringBuilder cases = new StringBuilder();
    for (String written : order.isEmpty() ? List.<String>of() : splitAtCommas(order)) {
      Matcher term = TERM.matcher(written);
      String key = "k" + fields.size();
      fields.add("'" + key + "', " + (term.matches() ? term.group(1) : written));
      int less = "DESC".equalsIgnoreCase(term.group(2)) ? 1 : -1;
      int absent = "FIRST".equalsIgnoreCase(term.group(3)) ? -1 : 1;
      cases
          .append(
              " WHEN __x.%1$s < __y.%1$s THEN %2$s WHEN __x.%1$s > __y.%1$s THEN %3$s"
                  .formatted(key, less, -less))
          .append(
              " WHEN __x.%1$s IS NULL AND __y.%1$s IS NOT NULL THEN %2$s WHEN __y.%1$s IS NULL AND __x.%1$s IS NOT NULL THEN %3$s"
                  .formatted(key, absent, -absent));
    }
    String rows =
        "collect_list(named_struct(" + String.join(", ", fields) + "))" + Sql.filter(condition);
    String sorted =
        order.isEmpty()
            ? rows
            : "array_sort(%s, (__x, __y) -> CASE%s ELSE 0 END)".formatted(rows, cases);
    return "CASE WHEN count(*)%s > 0 THEN (%s).v END".formatted(Sql.filter(condition), sorted);
  }

  @Override
  public String collectSet(String value, SqlType type) {
    String members = (Wire.holdsMap(type) ? "collect_list(" : "collect_set(") + value + ")";
    return "CASE WHEN count(*) > 0 THEN " + sortedSet(members, type) + " END";
  }

  @Override
  public String inOrder(String value, SqlType type, String rank, int most) {
    return collect(value, type, rank, "TRUE");
  }

  @Override
  public String inOrder(String value, SqlType type, String rank, int most, String condition) {
    return collect(value, type, rank, condition);
  }

  @Override
  public String numbers(long first, long last, String column) {
    return "range(%s, %s) AS steps (%s)".formatted(first, last + 1, column);
  }

  @Override
  public String sequence(long first, long last) {
    return "sequence(" + first + "L, " + last + "L)";
  }

  @Override
  public String element(String array, String position) {
    return "try_element_at(" + array + ", " + cast(position, Simple.INT) + ")";
  }

  @Override
  public String position(String array, String value) {
    return "nullif(array_position(" + array + ", " + value + "), 0)";
  }

  @Override
  public String slice(String array, String start, String length) {
    return "slice("
        + array
        + ", "
        + cast(start, Simple.INT)
        + ", "
        + cast(length, Simple.INT)
        + ")";
  }

  @Override
  public String length(String array) {
    return "array_size(" + array + ")";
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
    return "flatten(" + present(arrays) + ")";
  }

  @Override
  public String sortedSet(String array) {
    return "sort_array(array_distinct(" + present(array) + "))";
  }

  /** Spark puts a NULL inside an element first, and orders no map, so stand-ins are sorted. */
  @Override
  public String sortedSet(String array, SqlType element) {
    if (!Wire.isNested(element)) {
      return sortedSet(array);
    }
    String keyed =
        transform(
            present(array),
            "__member",
            "named_struct('k', %s, 'v', __member)"
                .formatted(comparable("__member", Wire.withText(element, Simple.JSON))));
    String sorted =
        "array_sort(%s, (__x, __y) -> CASE WHEN __x.k < __y.k THEN -1 WHEN __x.k > __y.k THEN 1 ELSE 0 END)"
            .formatted(keyed);
    String distinct =
        "filter(__sorted, (__x, __at) -> __at = 0 OR __x.k <> get(__sorted, __at - 1).k).v";
    return element(transform(array(List.of(sorted)), "__sorted", distinct), "1");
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
    return "aggregate(%s, %s, (__sum, __term) -> coalesce(%s, __sum, %s))"
        .formatted(array, cast("NULL", type), cast("__sum + __term", type), cast("__term", type));
  }

  @Override
  public String arrayMin(String array) {
    return "array_min(" + array + ")";
  }

  @Override
  public String arrayMin(String array, SqlType element) {
    return Wire.isNested(element) ? element(sortedSet(array, element), "1") : arrayMin(array);
  }

  @Override
  public String arrayMax(String array, SqlType element) {
    return Wire.isNested(element) ? element(sortedSet(array, element), "-1") : arrayMax(array);
  }

  @Override
  public String arrayMax(String array) {
    return "array_max(" + array + ")";
  }

  @Override
  public String explode(String from, List<Column> kept, Column column, boolean keepEmpty) {
    String elements =
        column.type() instanceof SqlType.MapOf map
            ? PRIMITIVES.entries(column.sql(), map)
            : column.sql();
    List<String> items = new ArrayList<>(kept.stream().map(Column::sql).toList());
    items.add("__element");
    items.add("__ordinal + 1 AS __position");
    return Sql.select(
        items,
        "%s\nLATERAL VIEW %sposexplode(%s) exploded AS __ordinal, __element"
            .formatted(from, keepEmpty ? "OUTER " : "", elements));
  }

  /** A sketch passes over empty text, so each text gets a first character. */
  @Override
  public String sketch(String value, SqlType type) {
    return "CASE WHEN count(%s) > 0 THEN hll_sketch_agg(%s, %s) END"
        .formatted(
            value,
            type.isInteger() ? cast(value, Simple.BIGINT) : "'.' || " + text(value, type),
            SKETCH_BITS);
  }

  @Override
  public String mergeSketches(String sketch) {
    return "CASE WHEN count(%1$s) > 0 THEN hll_union_agg(%1$s) END".formatted(sketch);
  }

  @Override
  public String sha256(String text) {
    return "sha2(" + text + ", 256)";
  }

  @Override
  public String estimate(String sketch) {
    return "hll_sketch_estimate(" + sketch + ")";
  }

  private String present(String array) {
    return filter(array, "__member", "__member IS NOT NULL");
  }
}
