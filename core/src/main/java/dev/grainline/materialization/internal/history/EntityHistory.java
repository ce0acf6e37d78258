package dev.grainline.materialization.internal.history;

import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Output;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Layout;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.input.ColumnContract;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.internal.ZoneClock;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns a feed into a log of changes over a range: the steps of a query whose last, {@link #LOG},
 * has the keys, the values, {@link #AT}, {@link #DELETED} and {@link #SEED}. A seed row stands for
 * a key that is alive when the range starts; every other row is a real change.
 */
public final class EntityHistory {
  public static final String LOG = "__log";
  public static final String AT = "__at";
  public static final String DELETED = "__deleted";
  static final String SEED = "__seed";

  private final HistoryFeed feed;
  private final Context context;
  private final Dialect dialect;
  private final StoredJson json;
  private final Interval range;
  private final Interval read;
  private final Input.Reading reading;
  private final Rows input;
  private final Column time;
  private final Rows entries;
  private final List<Column> keys;
  private final List<Column> values;
  private final Optional<TakenOver> former;

  EntityHistory(HistoryFeed feed, Context given, Interval range) {
    Model model = feed.model();
    boolean opens = !range.start().isAfter(feed.timing().span().start());
    this.feed = feed;
    this.context = opens ? given.seeingBeforeStart() : given;
    this.dialect = context.dialect();
    this.json = new StoredJson(context, model, List.of(feed.input()));
    this.range = range;
    this.former = TakenOver.of(model, given);
    this.read = opens ? Interval.until(range.end()) : withTornStart(range);
    this.reading =
        new Input.Reading(true, feed.isFull() ? List.of() : model.grain(), feed.steering());
    this.input =
        feed.input().isTimed()
            ? feed.input().rows(context, feed.timing(), read, reading)
            : feed.input().replay(context, feed.timing(), read, reading);
    this.time =
        feed.input()
            .timeColumn(input)
            .filter(unused -> feed.input().isTimed())
            .orElseGet(() -> input.require(TimeSql.DS, model.origin()));

    List<Column> rawKeys = input.require(model.grain(), model.at(ModelKeys.GRAIN));
    List<String> hidden = new ArrayList<>(feed.steering());
    hidden.addAll(feed.stamps());
    hidden.addAll(model.grain());
    hidden.add(time.name());
    feed.input().origin().ifPresent(origin -> hidden.addAll(context.catalog().pathColumns(origin)));
    List<Column> rawValues =
        input.passed().stream().filter(column -> !column.isAmong(hidden)).toList();
    this.entries = ColumnContract.typed(model, context, entries(rawKeys, rawValues));
    this.keys = entries.require(model.grain(), model.at(ModelKeys.GRAIN));
    this.values = entries.require(Column.names(rawValues), model.origin());
  }

  /** The rows that it reads, with those that fail {@code where}. */
  Rows input() {
    return input;
  }

  public List<Column> keys() {
    return keys;
  }

  public List<Column> values() {
    return values;
  }

  /** The values in which a difference is a change. */
  List<Column> tracked() {
    Model model = feed.model();
    return model
        .find(HistoryFeed.TRACK)
        .map(names -> new Rows("", values).require(names, model.at(HistoryFeed.TRACK)))
        .orElse(values);
  }

  /** The type in which changes are dated. */
  public SqlType timeType() {
    SqlType fed =
        feed.isFull() ? TimeSql.dsColumn(feed.timing().size().orElseThrow()).type() : time.type();
    return former.map(table -> table.timeType(fed)).orElse(fed);
  }

  /** A window over one key's rows. */
  public String byKey(String order) {
    return keys.stream()
        .map(json::comparable)
        .collect(joining(", ", "(PARTITION BY ", " ORDER BY " + order + ")"));
  }

  /**
   * The log.
   *
   * @param seed a relation of the keys alive at the range's start, with their values and {@link
   *     #AT}
   * @param compared the values in which a difference is a change
   */
  With log(Optional<String> seed, List<Column> compared) {
    if (former.isEmpty()) {
      return ofFeed(new With(), LOG, seed, compared);
    }
    TakenOver table = former.get();
    Optional<String> start =
        Optional.of(context.time().boundary(range.start(), timeType()))
            .filter(unused -> read.hasStart());
    return ofFeed(table.begin(this), "__fed", Optional.of(table.seed(this, seed, start)), compared)
        .step(LOG, table.log(this, "__fed", seed, start));
  }

  private With ofFeed(With with, String name, Optional<String> seed, List<Column> compared) {
    with.step("__input", input.select());
    return feed.isFull()
        ? fromExtracts(with, name, seed, compared)
        : fromChanges(with, name, seed, compared);
  }

  /**
   * Whether the clocks fall back across a bound. The rows of the partitions on its two sides then
   * interleave, so the history is divided at its first instant.
   */
  private boolean isTorn(LocalDateTime bound) {
    return !feed.isFull() && ZoneClock.of(context.zone()).fallsBackAcross(bound).isPresent();
  }

  private Interval withTornStart(Interval times) {
    return isTorn(times.start())
        ? new Interval(feed.timing().calendar().orElseThrow().plus(times.start(), -1), times.end())
        : times;
  }

  /** A condition that keeps, of the changes that were read, those of the range. */
  private String byInstant() {
    List<String> bounds = new ArrayList<>();
    if (read.hasStart() && isTorn(range.start())) {
      bounds.add(time.sql() + " >= " + context.time().boundary(range.start(), time.type()));
    }
    if (isTorn(range.end())) {
      bounds.add(time.sql() + " < " + context.time().boundary(range.end(), time.type()));
    }
    return Sql.and(bounds);
  }

  /** Keys and values, with what dates and orders them. A deletion has no values. */
  private Rows entries(List<Column> rawKeys, List<Column> rawValues) {
    List<String> deletions = new ArrayList<>();
    boolean isFiltered = Column.find(input.columns(), Input.KEPT).isPresent();
    if (isFiltered && !feed.isFull()) {
      deletions.add("NOT " + Input.KEPT);
    }
    feed.deletedWhen()
        .ifPresent(sql -> deletions.add("coalesce(" + context.expression(sql) + ", FALSE)"));
    String deleted = deletions.isEmpty() ? "FALSE" : String.join(" OR ", deletions);
    List<Output> outputs = new ArrayList<>(rawKeys.stream().map(Rows::same).toList());
    for (Column value : rawValues) {
      outputs.add(
          deletions.isEmpty()
              ? Rows.same(value)
              : new Output(value, "CASE WHEN NOT (" + deleted + ") THEN " + value.sql() + " END"));
    }
    outputs.add(new Output(new Column(DELETED, SqlType.Simple.BOOLEAN), deleted));
    outputs.add(new Output(new Column("__time", time.type()), time.sql()));
    List<Layout.Order> order = feed.order();
    for (int i = 0; i < order.size(); i++) {
      Column column = input.require(order.get(i).column(), feed.model().at(HistoryFeed.ORDER_BY));
      outputs.add(new Output(new Column("__order" + i, column.type()), column.sql()));
    }
    if (!feed.isFull()) {
      String start = context.time().boundary(feed.timing().extent().start(), time.type());
      outputs.add(
          new Output(
              new Column(AT, time.type()),
              read.hasStart() || former.isPresent()
                  ? time.sql()
                  : "greatest(" + time.sql() + ", " + start + ")"));
      return Rows.of(outputs, "__input" + Sql.where(byInstant()));
    }
    outputs.add(new Output(new Column(AT, timeType()), "__extracted_in"));
    ExtractRuns.PLACE.forEach(
        column -> outputs.add(new Output(column, "__extracts." + column.sql())));
    return Rows.of(
        outputs,
        "__input\nJOIN __extracts ON "
            + inLastExtract()
            + Sql.where(isFiltered ? Input.KEPT : "TRUE"));
  }

  /**
   * A join on one key is twice as quick. A timed source's times tell its partitions; elsewhere the
   * time is compared apart from the key.
   */
  private String inLastExtract() {
    if (feed.input().isTimed()
        && feed.input().origin().filter(origin -> origin.ref().isSource()).isPresent()) {
      return time.sql() + " = __extracted_at";
    }
    return "%s = __extracted_in AND CASE WHEN %s = __extracted_at THEN TRUE ELSE FALSE END"
        .formatted(Input.PARTITION, time.sql());
  }

  private With fromChanges(With with, String name, Optional<String> seed, List<Column> compared) {
    with.step(
            "__entries",
            former
                .map(table -> table.laterThanOwn(this, entries.select()))
                .orElse(entries.select()))
        .step("__settled", settled());
    with.step("__events", withSeed("__settled", seed, List.of(), List.of()));
    String previous = " OVER " + byKey(AT);
    String differs = differences(compared, "lag", previous);
    String isChange =
        "CASE WHEN coalesce(lag(%1$s)%2$s, TRUE) THEN NOT %1$s ELSE %1$s OR %3$s END"
            .formatted(DELETED, previous, differs);
    return with.step(
        name,
        Sql.select(
                logColumns(),
                Sql.subquery(Sql.select(List.of("*", isChange + " AS __is_change"), "__events"))
                    + " AS __events")
            + Sql.where("__is_change"));
  }

  /**
   * Extracts are numbered densely, so that a partition with none splits no version. A key changes
   * where it was not in the extract before, or differs from it; it is deleted by the first extract
   * that lacks it.
   */
  private With fromExtracts(With with, String name, Optional<String> seed, List<Column> compared) {
    // Reading a table's times again costs less than keeping all its rows; a query runs only once.
    boolean isReadTwice = feed.input().origin().isPresent();
    String extracts =
        """
        SELECT %1$s AS __extracted_in, max(%2$s) AS __extracted_at, row_number() OVER (ORDER BY %1$s) AS __extract
        FROM %3$s
        GROUP BY %1$s"""
            .formatted(
                Input.PARTITION,
                time.sql(),
                withEmpty(isReadTwice ? input.as("input") : "__input")
                    + Sql.where(
                        former
                            .map(table -> table.precedes(Input.PARTITION, timeType()))
                            .orElse("TRUE")));
    with.step("__extracts", ExtractRuns.placed(dialect, extracts));
    with.step("__entries", entries.select());
    // Identical rows of one key fall into one run, so only order_by needs a step to choose.
    if (!feed.order().isEmpty()) {
      with.step("__settled", settled());
    }
    new ExtractRuns(
            dialect,
            keys.stream().map(json::compared).toList(),
            values.stream().map(json::compared).toList())
        .add(with, feed.order().isEmpty() ? "__entries" : "__settled");
    with.step(
        "__events",
        withSeed(ExtractRuns.RUNS, seed, List.of("__extract", "__last"), List.of("0", "0")));
    String events =
        held(with)
            .map(
                on ->
                    Sql.subquery(
                        "SELECT __events.*, coalesce(__held_to, __last) AS __through\nFROM __events\nLEFT JOIN __held ON "
                            + on))
            .orElse("(SELECT *, __last AS __through FROM __events)");
    String beside = " OVER " + byKey("__extract");
    List<String> items =
        List.of(
            "*",
            "coalesce(lag(__through)"
                + beside
                + " < __extract - 1, TRUE) OR "
                + differences(compared, "lag", beside)
                + " AS __begins",
            "coalesce(lead(__extract)" + beside + " > __through + 1, TRUE) AS __ends",
            "coalesce(lag(__last)" + beside + " >= __extract, FALSE) AS __conflicts");
    with.step(
        "__bounds",
        "SELECT * FROM "
            + Sql.subquery(Sql.select(items, events + " AS __events"))
            + " AS __events"
            + Sql.where("CASE WHEN " + agrees(AT) + " THEN __begins OR __ends END"));

    List<String> log = new ArrayList<>(keys.stream().map(Column::sql).toList());
    values.forEach(
        value -> log.add("CASE WHEN NOT __is_end THEN " + value.sql() + " END AS " + value.sql()));
    log.add("CASE WHEN __is_end THEN __extracted_in ELSE " + AT + " END AS " + AT);
    log.add("__is_end AS " + DELETED);
    log.add(SEED + " AND NOT __is_end AS " + SEED);
    return with.step(
        name,
        Sql.select(
            log,
            """
            __bounds
            LEFT JOIN __extracts ON __extracts.__extract = __through + 1
            CROSS JOIN (VALUES (FALSE), (TRUE)) AS sides (__is_end)
            WHERE CASE WHEN __is_end THEN __ends AND __extracted_in IS NOT NULL ELSE __begins END"""));
  }

  /**
   * The times of the input, and the start of each partition that is declared to have an extract.
   * One whose rows were quarantined is not empty.
   */
  private String withEmpty(String rows) {
    IntervalSet declared = EmptyExtracts.declared(feed, context, range);
    if (declared.isEmpty()) {
      return rows;
    }
    Calendar calendar = feed.timing().calendar().orElseThrow();
    String starts =
        declared.intervals().stream()
            .flatMap(each -> calendar.partitions(each).stream())
            .map(
                each ->
                    "("
                        + context.time().ds(each.start(), calendar.size())
                        + ", "
                        + context.time().boundary(each.start(), time.type())
                        + ")")
            .collect(joining(", ", "(VALUES ", ") AS declared (__empty, __start)"));
    String isEmpty =
        quarantined()
            .map(
                held ->
                    "__empty NOT IN (SELECT "
                        + Input.PARTITION
                        + " FROM "
                        + held.as("quarantined")
                        + ")")
            .orElse("TRUE");
    return Sql.subquery(
            Sql.unionAll(
                List.of(
                    Sql.select(List.of(Input.PARTITION, time.sql()), rows),
                    Sql.select(List.of("__empty", "__start"), starts) + Sql.where(isEmpty))))
        + " AS times";
  }

  private Optional<Rows> quarantined() {
    return feed.input().isTimed()
        ? feed.input().quarantined(context, feed.timing(), read, reading)
        : Optional.empty();
  }

  /** Adds the runs of extracts in which a key's row was quarantined, and gives their join. */
  private Optional<String> held(With with) {
    return quarantined()
        .map(
            rows -> {
              String names = Sql.quoteAll(Column.names(keys));
              String typed =
                  keys.stream()
                      .map(
                          key ->
                              dialect.tryCast(
                                      key.sql(),
                                      rows.require(key.name(), feed.model().origin()).type(),
                                      key.stored())
                                  + " AS "
                                  + key.sql())
                      .collect(joining(", "));
              with.step(
                  "__held",
                  """
          SELECT %1$s, min(__extract) AS __held_from, max(__extract) AS __held_to
          FROM (
            SELECT %1$s, __extract, __extract - dense_rank() OVER %2$s AS __run
            FROM (SELECT %3$s, __extract FROM %4$s JOIN __extracts ON %5$s) AS quarantined
          ) AS quarantined
          GROUP BY %1$s, __run"""
                      .formatted(
                          names,
                          byKey("__extract"),
                          typed,
                          rows.as("quarantined"),
                          inLastExtract()));
              return keys.stream()
                      .map(key -> "__held." + key.sql() + " = __events." + key.sql())
                      .collect(joining(" AND "))
                  + " AND __last + 1 BETWEEN __held_from AND __held_to";
            });
  }

  /** The last entry of each key and date. Two that nothing orders must be the same. */
  private String settled() {
    List<String> order = new ArrayList<>(List.of("__time"));
    List<String> ties = new ArrayList<>();
    for (int i = 0; i < feed.order().size(); i++) {
      order.add(
          "__order" + i + (feed.order().get(i).isDescending() ? " DESC" : "") + " NULLS FIRST");
    }
    String next = " OVER " + byKey(String.join(", ", order));
    order.forEach(
        item ->
            ties.add(
                "lead(%1$s)%2$s IS NOT DISTINCT FROM %1$s"
                    .formatted(item.split(" ", -1)[0], next)));
    List<Column> content =
        Stream.concat(values.stream(), Stream.of(new Column(DELETED, SqlType.Simple.BOOLEAN)))
            .toList();
    List<String> items =
        List.of(
            "*",
            "lead(" + AT + ")" + next + " IS DISTINCT FROM " + AT + " AS __is_last",
            Sql.and(ties) + " AND " + differences(content, "lead", next) + " AS __conflicts");
    return "SELECT * FROM "
        + Sql.subquery(Sql.select(items, "__entries"))
        + " AS __entries"
        + Sql.where("CASE WHEN " + agrees("__time") + " THEN __is_last END");
  }

  /** A condition that fails the statement at a row that conflicts with its neighbour. */
  private String agrees(String at) {
    String key = keyText();
    String message =
        "'two rows differ for ' || "
            + key
            + " || ' at ' || "
            + dialect.text(at, at.equals(AT) ? timeType() : time.type())
            + " || '; remove one, or say which is later with order_by'";
    return dialect.require("NOT __conflicts", message);
  }

  /** An expression that names a row's key, for messages. */
  String keyText() {
    return keys.stream()
        .map(
            column ->
                Sql.text(column.name() + " = ")
                    + " || coalesce("
                    + dialect.text(column.sql(), column.type())
                    + ", 'NULL')")
        .collect(joining(" || ', ' || "));
  }

  private String withSeed(
      String from, Optional<String> seed, List<String> extra, List<String> extraInSeed) {
    List<Column> columns = Stream.concat(keys.stream(), values.stream()).toList();
    List<String> items = new ArrayList<>(columns.stream().map(Column::sql).toList());
    items.addAll(List.of(AT, DELETED, "FALSE AS " + SEED));
    items.addAll(extra);
    if (seed.isEmpty()) {
      return Sql.select(items, from);
    }
    List<String> seeded =
        new ArrayList<>(
            columns.stream().map(column -> dialect.cast(column.sql(), column.stored())).toList());
    seeded.addAll(List.of(dialect.cast(AT, timeType()), "FALSE", "TRUE"));
    seeded.addAll(extraInSeed);
    return Sql.unionAll(
        List.of(Sql.select(items, from), Sql.select(seeded, seed.get() + " AS seed")));
  }

  private List<String> logColumns() {
    return Stream.concat(
            Stream.concat(keys.stream(), values.stream()).map(Column::sql),
            Stream.of(AT, DELETED, SEED))
        .toList();
  }

  /** A condition: one of the columns differs from the neighbouring row's. */
  private String differences(List<Column> columns, String neighbour, String over) {
    return columns.isEmpty()
        ? "FALSE"
        : columns.stream()
            .map(json::comparable)
            .map(value -> neighbour + "(" + value + ")" + over + " IS DISTINCT FROM " + value)
            .collect(joining("\n  OR ", "(", ")"));
  }
}
