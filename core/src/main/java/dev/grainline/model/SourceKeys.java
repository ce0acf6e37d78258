package dev.grainline.model;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.internal.Internal;
import dev.grainline.time.Span;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys of a source. */
public final class SourceKeys {
  /** What becomes of a row that does not fit. */
  public enum OnBadRow {
    FAIL,
    QUARANTINE
  }

  /** What becomes of the rows of a file that has gone. */
  public enum OnRemoved {
    KEEP,
    DELETE
  }

  /** The sensors that are written as one word. */
  public enum Wait {
    DATA,
    CLOCK
  }

  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+)://");
  private static final String NAME_PART = "(\"[^\"]+\"|[^.\"\\s]+)";

  public static final Key<String> PATH =
      Key.of(
          "path",
          Shapes.TEXT,
          "The files to import (csv, tsv, json, jsonl or parquet, also .gz; or xlsx), relative to the"
              + " project or as s3://BUCKET/FILES. * matches within a name, and ** any folders.");

  public static final Key<String> TABLE =
      Key.of(
          "table",
          Shapes.matching(
              "a table's name, such as raw.orders",
              "^" + NAME_PART + "(\\." + NAME_PART + "){0,2}$",
              Optional::of),
          "A table or view that is in the warehouse already, or in the database of its connection.");

  @Internal
  public static final Key<String> QUERY =
      Key.of(
          "query",
          Shapes.TEXT,
          "In place of table: a query in the SQL of the connection's database.");

  @Internal
  public static final Key<String> CONNECTION =
      Key.of(
          "connection",
          Shapes.TEXT,
          "The entry of the project's connections that it is read through.");

  @Internal
  public static final Key<String> SHEET =
      Key.of("sheet", Shapes.TEXT, "The sheet to read, of workbooks that have several.");

  @Internal
  public static final Key<Boolean> STAMP =
      Key.of("stamp", Shapes.BOOLEAN, "Adds the columns source_file, source_line and imported_at.")
          .orElse(false);

  public static final Key<Boolean> TIME_FROM_PATH =
      Key.of(
              "time_from_path",
              Shapes.BOOLEAN,
              "Fills the time column from the last ISO date in each file's path.")
          .orElse(false);

  public static final Key<Settings> CSV =
      Key.of("csv", CsvKeys.SECTION, "What cannot be told from a delimited file.");

  public static final Key<OnBadRow> ON_BAD_ROW =
      Key.of(
              "on_bad_row",
              Shapes.choice(OnBadRow.class),
              "Whether a row that does not fit stops the import, or goes to NAME__rejects.")
          .orElse(OnBadRow.FAIL);

  public static final Key<OnRemoved> ON_REMOVED =
      Key.of(
              "on_removed",
              Shapes.choice(OnRemoved.class),
              "Whether the rows of a file that has gone stay, or go with all that was built on them.")
          .outsideDefinition();

  public static final Key<Span> LATE =
      Key.of("late", Shapes.SPAN, "How far back each run looks for changed rows in a table.")
          .orElse(new Span(3, ChronoUnit.DAYS))
          .outsideDefinition();

  public static final Key<String> UPDATED_AT =
      Key.of(
          "updated_at",
          Shapes.TEXT,
          "In place of time, for a table whose rows are overwritten: the column that says when."
              + " Models read the log of captured rows.");

  public static final Key<Wait> WAIT =
      Key.of("ready", Shapes.choice(Wait.class), "What to wait for.").orElse(Wait.DATA);

  public static final Key<Long> MIN_ROWS =
      Key.of("min_rows", Shapes.COUNT, "A partition is ready when it has this many rows.");

  public static final Key<String> MARKER =
      Key.of(
          "marker",
          Shapes.matching("a file's name, such as _SUCCESS", "^[^/\\\\*]+$", Optional::of),
          "A partition is ready when the folder of its files holds a file of this name.");

  public static final Key<SqlSource> READY_SQL =
      Key.of(
          "sql",
          Shapes.SQL,
          "A partition is ready when this query gives a row whose first value is not false, 0 or"
              + " NULL.");

  /** A sensor: it has {@link #WAIT}, {@link #MIN_ROWS}, {@link #MARKER} or {@link #READY_SQL}. */
  public static final Key<Settings> READY =
      Key.of(
              "ready",
              Shapes.shortFor(WAIT, Section.of("ready", MIN_ROWS, MARKER, READY_SQL)),
              "When a partition that has closed may be built; data unless stated.")
          .outsideDefinition();

  public static final Key<Span> DELAY =
      Key.of("delay", Shapes.SPAN, "How long after a partition closes it can first be ready.")
          .orElse(Span.ZERO)
          .outsideDefinition();

  public static final Key<Span> WARN_AFTER =
      Key.of("warn_after", Shapes.SPAN, "The age of the newest row that gives a warning.");

  public static final Key<Span> ERROR_AFTER =
      Key.of("error_after", Shapes.SPAN, "The age of the newest row that fails the test.");

  public static final Key<Settings> FRESHNESS =
      Key.of(
              "freshness",
              Section.of("freshness", WARN_AFTER, ERROR_AFTER),
              "How old the newest row may be.")
          .outsideDefinition();

  public static final Key<String> FORMAT =
      Key.of(
          "format",
          Shapes.matching(
              "epoch_seconds, epoch_millis, or a pattern in quotes such as \"%d/%m/%Y\", of %Y %y"
                  + " %m %b %B %d %e %j %a %A %H %I %p %M %S %f %z %Z %F %T",
              "^(epoch_seconds|epoch_millis|[^%]*(%-?[YymbBdejaAHIpMSfzZFT%][^%]*)+)$",
              Optional::of),
          "How the column's dates or times are written, if not in ISO form.");

  public static final Key<List<String>> ALIASES =
      Key.of("aliases", Shapes.NAMES, "Other headers that the column has had.").orElse(List.of());

  private static final Pattern SPACES = Pattern.compile("[\\s\\h\\x{FEFF}]+");
  private static final List<Key<?>> FOR_FILES =
      List.of(PATH, TIME_FROM_PATH, CSV, SHEET, STAMP, ON_BAD_ROW, ON_REMOVED);
  private static final List<Key<?>> FOR_TABLES = List.of(TABLE, QUERY, LATE, UPDATED_AT);
  private static final List<Key<?>> BY_TARGET =
      List.of(
          PATH,
          TABLE,
          QUERY,
          CONNECTION,
          Keys.TIME,
          TIME_FROM_PATH,
          CSV,
          SHEET,
          STAMP,
          ON_BAD_ROW,
          ON_REMOVED,
          LATE,
          UPDATED_AT,
          READY,
          DELAY,
          FRESHNESS);

  public static final Key<List<Named<Settings>>> TARGETS =
      Key.of(
              "targets",
              Shapes.mapOf(new Section("a source's target", BY_TARGET)),
              "Keys that differ on one target, such as a table in place of the files.")
          .orElse(List.of())
          .outsideDefinition();

  private SourceKeys() {}

  /** The keys of a source, except {@code columns} and {@code tests}. */
  public static List<Key<?>> all() {
    List<Key<?>> keys = new ArrayList<>(BY_TARGET);
    keys.addAll(List.of(TARGETS, Keys.DESCRIPTION, Keys.OWNER, Keys.TAGS, Keys.META));
    return List.copyOf(keys);
  }

  /** The keys of a source's column, except its tests. */
  public static List<Key<?>> columnKeys() {
    return List.of(Keys.TYPE, FORMAT, ALIASES, Keys.DESCRIPTION, Keys.ENTITY, Keys.META);
  }

  /** The settings with one target's keys laid over them, and without the keys those displace. */
  public static Settings forTarget(Settings settings, String targetName) {
    Settings result = settings;
    for (Named<Settings> target : settings.get(TARGETS)) {
      if (target.name().equals(targetName)) {
        result = settings.without(displacedBy(target.value())).overlaidBy(target.value());
      }
    }
    return result;
  }

  private static List<Key<?>> displacedBy(Settings target) {
    List<Key<?>> displaced = new ArrayList<>();
    if (target.has(TABLE) || target.has(QUERY)) {
      displaced.addAll(FOR_FILES);
      displaced.addAll(List.of(TABLE, QUERY));
    }
    if (target.has(PATH)) {
      displaced.addAll(List.of(TABLE, QUERY, LATE));
    }
    // A query and an address are nothing without a connection; a table or a local path may be.
    if (target.has(TABLE) || target.find(PATH).filter(path -> scheme(path).isEmpty()).isPresent()) {
      displaced.add(CONNECTION);
    }
    if (target.has(Keys.TIME) || target.has(UPDATED_AT)) {
      displaced.addAll(List.of(Keys.TIME, UPDATED_AT));
    }
    return displaced;
  }

  /** The targets that the source names. */
  public static List<Text> targetNames(Settings settings) {
    return settings.get(TARGETS).stream().map(Named::key).toList();
  }

  /** Reports the keys that are each right, but do not go together. */
  public static void validate(Source source, Diagnostics diagnostics) {
    new SourceRules(source, diagnostics).check(FOR_FILES, FOR_TABLES);
  }

  /** The column that places the source's rows in time. */
  public static Optional<String> time(Source source) {
    return source.settings().find(Keys.TIME).or(() -> source.settings().find(UPDATED_AT));
  }

  /** The source's {@link #READY}, which may have no key. */
  public static Settings sensor(Source source) {
    return section(source, READY);
  }

  /** The source's {@link CsvKeys}. */
  public static Settings csv(Source source) {
    return section(source, CSV);
  }

  public static Optional<SqlSource> readySql(Source source) {
    return sensor(source).find(READY_SQL);
  }

  public static boolean isFiles(Source source) {
    return source.settings().has(PATH);
  }

  /** What stands before {@code ://} in the source's path. */
  @Internal
  public static Optional<String> scheme(Source source) {
    return source.settings().find(PATH).flatMap(path -> scheme(path));
  }

  private static Optional<String> scheme(String path) {
    return Optional.of(SCHEME.matcher(path))
        .filter(Matcher::lookingAt)
        .map(found -> found.group(1));
  }

  /** Whether its files are in a store, or its rows in a database other than the target. */
  @Internal
  public static boolean isRemote(Source source) {
    return source.settings().has(CONNECTION) || scheme(source).isPresent();
  }

  @Internal
  public static boolean isStamped(Source source) {
    return source.settings().get(STAMP);
  }

  /** What a source that is not files reads, for messages. */
  @Internal
  public static String describe(Source source) {
    return source.settings().find(TABLE).map(name -> "the table " + name).orElse("the query");
  }

  /** Whether Grainline keeps all of the source's rows, which a user's own table may not. */
  public static boolean isReplayable(Source source) {
    return isFiles(source) || source.settings().has(UPDATED_AT);
  }

  /** The form in which headers are compared: {@code " Order ID"} is {@code order_id}. */
  public static String plainName(String header) {
    return SPACES
        .matcher(java.text.Normalizer.normalize(header, java.text.Normalizer.Form.NFC))
        .replaceAll(" ")
        .strip()
        .replace(' ', '_')
        .toLowerCase(Locale.ROOT);
  }

  /**
   * Whether an alias stands only for its very spelling: {@code P} of the column {@code p_2}, beside
   * a column {@code p}.
   */
  @Internal
  public static boolean isExactAlias(Source source, String column, String alias) {
    String plain = plainName(alias);
    return plainName(column).matches(Pattern.quote(plain) + "_\\d+")
        && source.columns().stream()
            .anyMatch(
                other -> !other.name().equals(alias) && plainName(other.name()).equals(plain));
  }

  private static Settings section(Source source, Key<Settings> key) {
    return source.settings().find(key).orElseGet(() -> Settings.empty(source.settings().at()));
  }
}
