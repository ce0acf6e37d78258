package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.internal.Lack;
import dev.grainline.jdbc.Primitives;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.time.PartitionSize;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** PostgreSQL's SQL. */
final class PostgresDialect implements ArraySql {
  static final PostgresDialect INSTANCE = new PostgresDialect();

  private static final Primitives PRIMITIVES = PostgresPrimitives.INSTANCE;
  private static final int MOST_BRANCHES = 32;

  /** These zones' names are abbreviations too, which PostgreSQL reads first, as fixed offsets. */
  private static final Map<String, String> ZONES =
      Map.of(
          "CET",
          "Europe/Brussels",
          "MET",
          "Europe/Brussels",
          "EET",
          "Europe/Athens",
          "WET",
          "Europe/Lisbon");

  private static final Set<String> UNORDERED =
      Set.of("xml", "point", "line", "lseg", "box", "path", "polygon", "circle", "jsonpath");

  private static final Pattern FLAGS = Pattern.compile("\\(\\?[is]+\\)");
  private static final Pattern ESCAPE = Pattern.compile("\\\\.");

  /** Outside JSON's strings, the zeros that end a number and a zero's sign. Its groups are kept. */
  private static final String IDLE_ZEROS =
      "(\"(?:[^\"\\\\]|\\\\.)*\")|(\\.[0-9]*[1-9])0+\\M|-(0)\\.0+\\M|\\.0+\\M";

  private PostgresDialect() {}

  /** The zone as a literal. A fixed offset is written as POSIX does, with the opposite sign. */
  static String zoneName(ZoneId zone) {
    if (!(zone.normalized() instanceof ZoneOffset offset)) {
      return Sql.text(ZONES.getOrDefault(zone.getId(), zone.getId()));
    }
    return Sql.text(
        offset.equals(ZoneOffset.UTC)
            ? "UTC"
            : "UTC" + ZoneOffset.ofTotalSeconds(-offset.getTotalSeconds()).getId());
  }

  @Override
  public List<String> undigested(Column column) {
    return column.type() == Simple.VARCHAR
        ? List.of("pg_collation_for(" + cast(column.sql(), Simple.VARCHAR) + ")")
        : List.of();
  }

  @Override
  public String name() {
    return "postgres";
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
  public boolean bindsViewsEarly() {
    return true;
  }

  @Override
  public boolean needsAliases() {
    return true;
  }

  @Override
  public List<Lack> lacks(String sql) {
    return MissingSyntax.in(sql);
  }

  @Override
  public boolean prefersWindows() {
    return true;
  }

  @Override
  public boolean isSumOverflow(String message) {
    return message.contains("bigint out of range");
  }

  @Override
  public int mostBranches() {
    return MOST_BRANCHES;
  }

  @Override
  public String type(SqlType type) {
    return CompositeTypes.spell(type);
  }

  @Override
  public SqlType nearest(SqlType stored) {
    return TypeCatalog.nearest(stored);
  }

  /** One composite type becomes another only through its text. */
  @Override
  public String cast(String value, SqlType type) {
    boolean isTypeless = value.equals("NULL") || value.equals("ARRAY[]");
    return ArraySql.super.cast(
        CompositeTypes.isComposite(type) && !isTypeless ? "CAST(" + value + " AS text)" : value,
        type);
  }

  @Override
  public String asStored(String value, SqlType stored) {
    return CompositeTypes.isComposite(stored) ? cast(value, stored) : value;
  }

  @Override
  public String castExactly(String value, SqlType from, SqlType to, String complaint) {
    String exact = ArraySql.super.castExactly(value, from, to, complaint);
    return hasScale(to) ? cast(exact, to) : exact;
  }

  @Override
  public String tryCast(String value, SqlType from, SqlType to) {
    return GuardedCasts.cast(value, from, to);
  }

  @Override
  public String isNull(String value, SqlType type) {
    return Wire.isNested(type) ? "(" + value + ") IS NOT DISTINCT FROM NULL" : value + " IS NULL";
  }

  @Override
  public String isPresent(String value, SqlType type) {
    return Wire.isNested(type) ? "(" + value + ")" + IS_PRESENT : value + " IS NOT NULL";
  }

  @Override
  public String once(String select) {
    return select + "\nOFFSET 0";
  }

  @Override
  public String partitionsBetween(PartitionSize size, String from, String to) {
    String count =
        switch (size) {
          case HOUR -> "date_part('epoch', %2$s - %1$s) / 3600";
          case DAY -> "%2$s - %1$s";
          case WEEK -> "(%2$s - %1$s) / 7";
          case MONTH ->
              "(extract(year FROM %2$s) - extract(year FROM %1$s)) * 12 + extract(month FROM %2$s) - extract(month FROM %1$s)";
          case YEAR -> "extract(year FROM %2$s) - extract(year FROM %1$s)";
        };
    return cast(count.formatted(from, to), Simple.BIGINT);
  }

  @Override
  public String instant(Instant value) {
    return "TIMESTAMPTZ '" + Sql.clockText(LocalDateTime.ofInstant(value, ZoneOffset.UTC)) + "+00'";
  }

  @Override
  public String wallClock(String zoned, ZoneId zone) {
    return "timezone(" + zoneName(zone) + ", " + zoned + ")";
  }

  @Override
  public Optional<String> offsetAt(String epochSeconds, ZoneId zone) {
    String wall = wallClock("to_timestamp(" + epochSeconds + ")", zone);
    return Optional.of(
        "(CAST(date_part('epoch', %s) AS bigint) - (%s))".formatted(wall, epochSeconds));
  }

  @Override
  public String epochMicros(String time, SqlType type) {
    return "CASE WHEN isfinite(%1$s) THEN CAST(extract(epoch FROM %1$s) * 1000000 AS bigint) END"
        .formatted(cast(time, type));
  }

  /** Flags must come first here, and a word's edge and the text's end have other letters. */
  @Override
  public String matches(String text, String pattern) {
    Matcher flags = FLAGS.matcher(pattern);
    int start = flags.lookingAt() ? flags.end() : 0;
    String own =
        ESCAPE
            .matcher(pattern.substring(start))
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        switch (escape.group()) {
                          case "\\b" -> "\\y";
                          case "\\B" -> "\\Y";
                          case "\\z" -> "\\Z";
                          default -> escape.group();
                        }));
    return "(%s ~ %s)"
        .formatted(Sql.group(text), Sql.text(pattern.substring(0, start) + "^(?:" + own + ")$"));
  }

  /** Rows and arrays are ordered here as the contract asks, and so are maps, being sorted. */
  @Override
  public String comparable(String value, SqlType type) {
    if (type == Simple.JSON || type.equals(new SqlType.ArrayOf(Simple.JSON))) {
      return cast(value, type);
    }
    return UNORDERED.contains(type.toString()) ? cast(value, Simple.VARCHAR) : value;
  }

  @Override
  public String min(String value, SqlType type) {
    return min(value, type, "TRUE");
  }

  @Override
  public String max(String value, SqlType type) {
    return max(value, type, "TRUE");
  }

  @Override
  public String min(String value, SqlType type, String condition) {
    return extreme(type == Simple.BOOLEAN ? "bool_and" : "min", value, type, condition);
  }

  @Override
  public String max(String value, SqlType type, String condition) {
    return extreme(type == Simple.BOOLEAN ? "bool_or" : "max", value, type, condition);
  }

  /** There is no {@code min} of a row, JSON or a uuid, but there is of an array of one. */
  private String extreme(String function, String value, SqlType type, String condition) {
    String ordered = comparable(value, type);
    if (type instanceof SqlType.RowOf || type instanceof SqlType.Native || type == Simple.JSON) {
      String counts = Sql.and(List.of(isPresent(value, type), condition));
      String found = "(%s(ARRAY[%s])%s)[1]".formatted(function, ordered, Sql.filter(counts));
      return ordered.equals(value) ? found : cast(found, type);
    }
    String found = function + "(" + ordered + ")" + Sql.filter(condition);
    return hasScale(type) ? cast(found, type) : found;
  }

  /** Whether the type has a scale, which a function or a CASE would forget. */
  private boolean hasScale(SqlType type) {
    return type(type).startsWith("numeric(");
  }

  @Override
  public String anyValue(String value, SqlType type, String condition) {
    return min(value, type, condition);
  }

  @Override
  public String areAlike(String value, SqlType type) {
    return comparable(min(value, type), type) + " = " + comparable(max(value, type), type);
  }

  @Override
  public String minBy(String text, String rank) {
    return ranked("min", text, rank);
  }

  @Override
  public String maxBy(String text, String rank) {
    return ranked("max", text, rank);
  }

  private static String ranked(String function, String text, String rank) {
    return "(%s(ARRAY[lpad(CAST(%s AS text), 19, '0'), %s] COLLATE \"C\"))[2]"
        .formatted(function, rank, text);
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
    return "(" + cast(value, Simple.BIGINT) + " << " + cast(places, Simple.INT) + ")";
  }

  @Override
  public String shiftRight(String value, String places) {
    return "(" + cast(value, Simple.BIGINT) + " >> " + cast(places, Simple.INT) + ")";
  }

  @Override
  public String bitCount(String value) {
    return "bit_count(CAST(" + cast(value, Simple.BIGINT) + " AS bit(64)))";
  }

  @Override
  public String row(List<Column> fields, List<String> values) {
    String row =
        IntStream.range(0, fields.size())
            .mapToObj(i -> cast(values.get(i), fields.get(i).stored()))
            .collect(joining(", ", "ROW(", ")"));
    return ArraySql.super.cast(row, new SqlType.RowOf(fields));
  }

  @Override
  public String field(String row, String name) {
    return "(" + row + ")." + quote(name);
  }

  @Override
  public String textMap(List<String> keys, List<String> values) {
    SqlType.MapOf map = new SqlType.MapOf(Simple.VARCHAR, Simple.VARCHAR);
    List<String> entries =
        IntStream.range(0, keys.size())
            .mapToObj(i -> "ROW(" + keys.get(i) + ", " + values.get(i) + ")")
            .toList();
    return PRIMITIVES.map(ArraySql.super.cast(array(entries), map));
  }

  @Override
  public String sketch(String value, SqlType type) {
    return Sketches.of(PRIMITIVES.hash(sameIfEqual(value, type)));
  }

  /** A text that equal values share, such as 1.0 and 1.00, or a day and 24 hours. */
  private String sameIfEqual(String value, SqlType type) {
    if (type.toString().equals("interval")) {
      return text("justify_interval(" + value + ")", type);
    }
    boolean keepsZeros =
        type == Simple.JSON
            || type == Simple.DOUBLE
            || Wire.isNested(type)
            || (type instanceof SqlType.Decimal decimal && decimal.isUnbounded());
    return keepsZeros
        ? "regexp_replace(%s, %s, '\\1\\2\\3', 'g')"
            .formatted(text(value, type), Sql.text(IDLE_ZEROS))
        : text(value, type);
  }

  @Override
  public String mergeSketches(String sketch) {
    return Sketches.merge(sketch);
  }

  @Override
  public String estimate(String sketch) {
    return Sketches.estimate(sketch);
  }

  @Override
  public String sha256(String text) {
    return "encode(sha256(convert_to(" + text + ", 'UTF8')), 'hex')";
  }
}
