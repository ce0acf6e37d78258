package dev.grainline.ingest.internal.table;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.Feed;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Places;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.run.Outlook;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A table whose rows are overwritten. Each refresh adds to a log the recently updated rows that the
 * log lacks; the log alone says what has been captured, so an interrupted capture leaves no doubt.
 */
public record MutableFeed(Ingest ingest, Manifest manifest, Source source, Session session)
    implements Feed {
  private static final Column CAPTURE = new Column("__capture", SqlType.Simple.BIGINT);

  /** How many columns the log had when the row was captured; later ones were not seen in it. */
  private static final Column WIDTH = new Column("__width", SqlType.Simple.INT);

  public static TableName log(Places places, Source source) {
    return places.internal("log", source.ref());
  }

  /** The next capture, and a query of its rows. */
  private record Capture(
      BatchWriter intake, long number, String rows, boolean changesAll, ManifestEntry entry) {}

  private TableName log() {
    return log(ingest.places(), source);
  }

  @Override
  public Optional<String> relation() {
    return session.columns(log()).map(this::visible).map(columns -> relation(columns, log().sql()));
  }

  private String relation(List<Column> stored, String from) {
    List<String> items = new ArrayList<>();
    for (Column own : stored) {
      Column column = typed(own);
      items.add(
          BatchWriter.named(
              BatchWriter.convert(session.dialect(), own, column, source.ref().toString()),
              column));
    }
    return Sql.subquery(Sql.select(items, from));
  }

  private Column typed(Column stored) {
    return Column.find(source.typedColumns(), stored.name()).orElse(stored);
  }

  private List<Column> visible(List<Column> stored) {
    return stored.stream()
        .filter(column -> !column.isAmong(List.of(CAPTURE.name(), WIDTH.name())))
        .toList();
  }

  @Override
  public Refreshed refresh(Consumer<IntervalSet> changing, Consumer<IntervalSet> adding) {
    try (LiveTable live = LiveTable.require(ingest, manifest, source, session)) {
      Refreshed refreshed = refresh(live, changing);
      live.discard();
      return refreshed;
    }
  }

  private Refreshed refresh(LiveTable live, Consumer<IntervalSet> changing) {
    Manifest.Page page = manifest.page(session, source);
    Capture capture = plan(live, page);
    TimeBuckets hours = hours(capture.intake().columns());
    if (!capture.changesAll() && counts(hours, Sql.subquery(capture.rows())).isEmpty()) {
      return Refreshed.NOTHING;
    }
    manifest.prepare(session);
    try (Publication publication = session.begin()) {
      String number = Long.toString(capture.number());
      Publication.Staged staged =
          capture.intake().stage(publication, List.of(number), List.of(capture.rows()));
      Map<Interval, Long> counts =
          counts(
              hours,
              Sql.subquery(
                  "SELECT * FROM "
                      + staged.rows()
                      + " AS t WHERE "
                      + CAPTURE.sql()
                      + " = "
                      + number));
      if (capture.changesAll() || !counts.isEmpty()) {
        changing.accept(capture.changesAll() ? IntervalSet.ALL : IntervalSet.of(counts.keySet()));
      }
      publication.publish();
      if (capture.changesAll()) {
        manifest.settle(session, source, page, List.of(capture.entry()));
      }
      publication.commit();
      return new Refreshed(
          0, counts.values().stream().mapToLong(Long::longValue).sum(), List.of(), List.of());
    }
  }

  private Map<Interval, Long> counts(TimeBuckets hours, String rows) {
    Map<Interval, Long> counts = new HashMap<>();
    for (Row row : session.query(hours.select("count(*)", rows, Interval.ALL))) {
      if (row.isNull(0)) {
        throw GrainlineException.failed(
            source.settings().at(SourceKeys.UPDATED_AT),
            "%s is NULL in %s of the rows of %s, which then have no time"
                .formatted(
                    hours.time().name(),
                    row.number(1),
                    source.settings().find(SourceKeys.TABLE).orElse("the query")),
            "fill it, or read a view that does, such as with coalesce(updated_at, created_at)");
      }
      counts.merge(
          TimeBuckets.group(TimeBuckets.time(row, 0), hours.time().type()),
          row.number(1),
          Long::sum);
    }
    return counts;
  }

  private TimeBuckets hours(List<Column> columns) {
    return new TimeBuckets(
        SourceColumns.time(source, columns).orElseThrow(), session.dialect(), ingest.zone());
  }

  private Capture plan(LiveTable origin, Manifest.Page page) {
    UserTable table = origin.table();
    List<Column> stored = session.columns(log()).orElse(List.of());
    Headers headers = new Headers(source);
    UnaryOperator<String> renamed = name -> headers.isDeclared(name) ? headers.column(name) : name;
    List<Column> before = new ArrayList<>();
    for (Column column : visible(stored)) {
      if (Column.find(before, renamed.apply(column.name())).isEmpty()) {
        before.add(column.named(renamed.apply(column.name())));
      }
    }
    List<Column> visible = BatchWriter.merge(session.dialect(), before, table.columns());
    Column time = table.hours().orElseThrow().time();
    // A time that was logged as text is no time to cut by.
    List<Column> columns =
        new ArrayList<>(
            visible.stream()
                .map(c -> c.isNamed(time.name()) && !c.type().isTemporal() ? time : c)
                .toList());
    columns.addAll(List.of(CAPTURE, WIDTH));
    BatchWriter intake =
        new BatchWriter(
            session.dialect(), log(), stored, columns, Optional.of(time.name()), CAPTURE, renamed);
    String declaration = origin.declaration();
    boolean changesAll =
        !intake.keepsColumns()
            || page.source().filter(entry -> entry.declaration().equals(declaration)).isEmpty();

    String live =
        Sql.subquery(Sql.select(intake.values(table.columns()), table.relation() + " AS t"));
    String logged = Sql.subquery(Sql.select(intake.values(stored), log().sql()));
    TimeBuckets hours = hours(columns);
    List<Row> widths =
        stored.isEmpty()
            ? List.of()
            : session.query(
                "SELECT %s, max(%s), max(%s) FROM %s AS t GROUP BY 1"
                    .formatted(WIDTH.sql(), time.sql(), CAPTURE.sql(), logged));
    long number = 1 + widths.stream().mapToLong(row -> row.number(2)).max().orElse(0);
    List<String> items = new ArrayList<>(visible.stream().map(Column::sql).toList());
    items.add(
        BatchWriter.named(session.dialect().cast(Long.toString(number), CAPTURE.type()), CAPTURE));
    items.add(BatchWriter.named(Integer.toString(visible.size()), WIDTH));
    // Of another table, or by another time, the log may lack rows of any age.
    String placement = "log of " + origin.identity() + " by " + time.name();
    Interval recent =
        page.source().filter(entry -> entry.placement().equals(placement)).isPresent()
            ? recent(widths)
            : Interval.ALL;
    origin.fetch(recent);
    String rows =
        widths.isEmpty()
            ? Sql.select(items, live + " AS t")
            : unlogged(
                items,
                live,
                logged,
                hours,
                keys(table, columns.subList(0, visible.size()), hours, widths),
                recent);
    return new Capture(
        intake,
        number,
        rows,
        changesAll,
        ManifestEntry.source(declaration, placement, ManifestEntry.Contents.NONE));
  }

  private Interval recent(List<Row> widths) {
    return newest(widths.stream())
        .map(
            newest ->
                source
                    .settings()
                    .get(SourceKeys.LATE)
                    .before(Interval.earlier(newest, ingest.now()), ingest.zone()))
        .map(Interval::from)
        .orElse(Interval.ALL);
  }

  /** The recent rows of which the table has more copies than the log. */
  private String unlogged(
      List<String> items,
      String live,
      String logged,
      TimeBuckets hours,
      String keys,
      Interval recent) {
    String isRecent = hours.sql().within(hours.time(), recent);
    return new With()
        .step(
            "recent",
            """
            SELECT t.*, 0 AS __logged FROM %s AS t WHERE %s OR %s IS NULL
            UNION ALL
            SELECT t.*, 1 AS __logged FROM %s AS t WHERE %s"""
                .formatted(live, isRecent, hours.time().sql(), logged, isRecent))
        .step(
            "counted",
            """
            SELECT
              recent.*,
              row_number() OVER (PARTITION BY %1$s, __logged ORDER BY __logged) AS __copy,
              sum(__logged) OVER (PARTITION BY %1$s) AS __copies_logged
            FROM recent"""
                .formatted(keys))
        .then(
            Sql.select(items, "counted") + Sql.where("__logged = 0 AND __copy > __copies_logged"));
  }

  /**
   * What tells rows apart: the table's columns, each only at times after those logged without it.
   */
  private String keys(UserTable table, List<Column> visible, TimeBuckets hours, List<Row> widths) {
    List<String> keys = new ArrayList<>();
    for (Column column : visible) {
      if (Column.find(table.columns(), column.name()).isPresent()) {
        String value = session.dialect().comparable(column.sql(), column.type());
        keys.add(
            widths.stream()
                .filter(row -> row.number(0) <= visible.indexOf(column) && !row.isNull(1))
                .max(Comparator.comparing(row -> row.time(1)))
                .map(
                    row ->
                        "CASE WHEN %s > %s THEN %s END"
                            .formatted(hours.time().sql(), literal(row, hours), value))
                .orElse(value));
      }
    }
    return String.join(", ", keys);
  }

  private String literal(Row width, TimeBuckets hours) {
    return width.get(1) instanceof OffsetDateTime zoned
        ? session.dialect().instant(zoned.toInstant())
        : hours.sql().boundary(width.time(1), hours.time().type());
  }

  private static Optional<LocalDateTime> newest(Stream<Row> widths) {
    return widths.flatMap(row -> TimeBuckets.time(row, 1).stream()).max(Comparator.naturalOrder());
  }

  @Override
  public Outlook outlook() {
    Optional<LiveTable> found = LiveTable.find(ingest, manifest, source, session);
    if (found.isEmpty()) {
      return new Outlook(IntervalSet.EMPTY, holdings());
    }
    Capture capture;
    try (LiveTable live = found.get()) {
      capture = plan(live, manifest.page(session, source));
    }
    BatchWriter intake = capture.intake();
    TimeBuckets hours = hours(intake.columns());
    List<String> parts =
        new ArrayList<>(List.of("SELECT * FROM " + Sql.subquery(capture.rows()) + " AS t"));
    if (!intake.stored().isEmpty()) {
      parts.add(Sql.select(intake.values(intake.stored()), log().sql()));
    }
    return new Outlook(
        capture.changesAll()
            ? IntervalSet.ALL
            : IntervalSet.of(counts(hours, Sql.subquery(capture.rows())).keySet()),
        new QueriedHoldings(
            session, Optional.of(Sql.subquery(Sql.unionAll(parts))), Optional.of(hours)));
  }

  @Override
  public Holdings holdings() {
    Optional<List<Column>> stored = session.columns(log()).map(this::visible);
    return new QueriedHoldings(
        session,
        stored.map(columns -> relation(columns, log().sql())),
        stored
            .flatMap(
                columns -> SourceColumns.time(source, columns.stream().map(this::typed).toList()))
            .map(time -> new TimeBuckets(time, session.dialect(), ingest.zone())));
  }
}
