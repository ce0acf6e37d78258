package dev.grainline.ingest;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.ingest.internal.Feed;
import dev.grainline.ingest.internal.Sensor;
import dev.grainline.ingest.internal.ShiftedRows;
import dev.grainline.ingest.internal.file.FileColumns;
import dev.grainline.ingest.internal.file.FileFeed;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.file.PathValues;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.SourceDrift;
import dev.grainline.ingest.internal.table.CopiedFeed;
import dev.grainline.ingest.internal.table.MutableFeed;
import dev.grainline.ingest.internal.table.TableFeed;
import dev.grainline.ingest.internal.table.UserTable;
import dev.grainline.internal.Internal;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The sources of one open target. It remembers what it has read of the target, so it is not kept
 * after the target is closed. Threads may work on different sources, each with its own session.
 */
public final class Sources {
  private final Ingest ingest;
  private final Manifest manifest;
  private final Set<TableName> modelsRejects;
  private final Map<Ref, Set<String>> markers = new ConcurrentHashMap<>();
  private final Map<Ref, LocalDateTime> newest = new ConcurrentHashMap<>();
  private final Map<Ref, IntervalSet> revisited = new ConcurrentHashMap<>();
  private final Map<Ref, Sources> lenders = new ConcurrentHashMap<>();

  private volatile Optional<EntitySample> sample = Optional.empty();

  public Sources(Ingest ingest) {
    this(ingest, Set.of());
  }

  /** A source whose table of rejects is among {@code modelsRejects} leaves that to the model. */
  public Sources(Ingest ingest, Set<TableName> modelsRejects) {
    this.ingest = ingest;
    this.modelsRejects = modelsRejects;
    this.manifest = new Manifest(ingest.places());
  }

  /** The same project's sources, as other places of the target have them. */
  public Sources at(Places places) {
    return new Sources(
        new Ingest(
            ingest.projectDirectory(),
            places,
            ingest.zone(),
            ingest.start(),
            ingest.clock(),
            ingest.embedded(),
            ingest.targetIsEmbedded(),
            ingest.connections()));
  }

  /** From now on these sources are read as the lender has them, and are never refreshed. */
  public void borrow(Sources lender, Set<Ref> borrowed) {
    borrowed.forEach(ref -> lenders.put(ref, lender));
  }

  /** From now on, a source that declares the entity has only the rows of the sample. */
  @Internal
  public void sample(EntitySample chosen) {
    sample = Optional.of(chosen);
  }

  @Internal
  public Optional<EntitySample> sample() {
    return sample;
  }

  /** Has a source's list of imports read again when it is next needed. */
  @Internal
  public void forget(Ref source) {
    manifest.forget(source.name());
  }

  /**
   * The imported files whose rows would be lost if another target's import took this one's place.
   */
  @Internal
  public List<String> filesLostTo(Sources other, Source source, Session session) {
    Optional<SourceKeys.OnRemoved> rule = source.settings().find(SourceKeys.ON_REMOVED);
    if (!SourceKeys.isFiles(source)
        || rule.map(SourceKeys.OnRemoved.DELETE::equals)
            .orElse(SourceKeys.time(source).isEmpty())) {
      return List.of();
    }
    Set<String> lost = new TreeSet<>();
    manifest.page(session, source).files().forEach(file -> lost.add(file.name()));
    other.manifest.page(session, source).files().forEach(file -> lost.remove(file.name()));
    // One that is kept may be taken away before a run has read it again.
    if (!lost.isEmpty() && rule.isEmpty()) {
      try (FileListing listing = FileListing.of(ingest, source)) {
        listing.files().forEach(file -> lost.remove(file.name()));
      }
    }
    return List.copyOf(lost);
  }

  /** Whether the source is missing here, or was read otherwise than it is now declared. */
  public boolean differs(Source source, Session session) {
    return SourceDrift.differs(ingest, manifest, source, session);
  }

  /**
   * SQL that can stand after FROM with an alias: all the source's rows, also those before {@code
   * start}, typed by declaration. Nothing if it has not been imported, or its table is missing.
   */
  public Optional<String> relation(Source source, Session session) {
    return feed(source, session).relation().map(rows -> sampled(source, rows, session));
  }

  /** The same, with every entity even in a sample. */
  @Internal
  public Optional<String> unsampled(Source source, Session session) {
    return feed(source, session).relation();
  }

  /** What stands for {@link #relation} in SQL that is compiled with no warehouse. */
  public String placeholder(Source source, Dialect dialect) {
    return SourceKeys.isReplayable(source) || SourceKeys.isRemote(source)
        ? tables(source).get(0).sql()
        : UserTable.sql(ingest, source);
  }

  /**
   * {@code NAME__rejects}: the file, line, column, value, reason and raw text of quarantined rows.
   */
  public Optional<String> rejects(Source source, Session session) {
    return feed(source, session).rejects();
  }

  /** The columns that come from the {@code key=value} folders of the imported files. */
  public List<String> pathColumns(Source source, Session session) {
    if (!SourceKeys.isFiles(source)) {
      return List.of();
    }
    Headers headers = new Headers(source);
    return lenders.getOrDefault(source.ref(), this).manifest.page(session, source).files().stream()
        .flatMap(file -> PathValues.folders(file.name(), headers).keySet().stream())
        .distinct()
        .toList();
  }

  /** The quarantined rows with the source's own columns, NULL where a cell could not be read. */
  public Optional<String> quarantined(Source source, Session session) {
    return feed(source, session).quarantined().map(rows -> sampled(source, rows, session));
  }

  /**
   * Imports changed files, checks a table's {@code late} window, or captures a mutable table.
   *
   * @param changing is given the times whose rows differ, if any, before the change is visible
   * @throws GrainlineException if the source cannot be read; nothing has then changed
   */
  public Refreshed refresh(Source source, Session session, Consumer<IntervalSet> changing) {
    return refresh(source, session, changing, changing);
  }

  /** The same, but times that are known only to gain rows are given to {@code adding}. */
  @Internal
  public Refreshed refresh(
      Source source,
      Session session,
      Consumer<IntervalSet> changing,
      Consumer<IntervalSet> adding) {
    return lenders.containsKey(source.ref())
        ? Refreshed.NOTHING
        : feed(source, session).refresh(changing, adding);
  }

  /**
   * The times that {@link #refresh} would report. It fails where that would, and changes nothing.
   */
  public IntervalSet pending(Source source, Session session) {
    return preview(source, session).changed();
  }

  /**
   * The source as {@link #refresh} would leave it. It fails where that would, and changes nothing.
   */
  public Preview preview(Source source, Session session) {
    Feed feed = feed(source, session);
    Feed.Outlook outlook =
        lenders.containsKey(source.ref())
            ? new Feed.Outlook(IntervalSet.EMPTY, feed.holdings())
            : feed.outlook();
    return new Preview() {
      @Override
      public IntervalSet changed() {
        return outlook.changed();
      }

      @Override
      public IntervalSet ready(PartitionSize readerSize, Function<Interval, String> readySql) {
        return ready(readerSize, readySql, () -> IntervalSet.ALL);
      }

      @Override
      public IntervalSet ready(
          PartitionSize readerSize,
          Function<Interval, String> readySql,
          Supplier<IntervalSet> among) {
        try {
          return new Sensor(ingest, source, session, outlook.holdings())
              .ready(readerSize, readySql, among);
        } catch (EngineException e) {
          // The user's query cannot be asked of a source that has yet to be imported.
          if (e.fault() == EngineException.Fault.STATEMENT && feed.relation().isEmpty()) {
            return IntervalSet.EMPTY;
          }
          throw e;
        }
      }
    };
  }

  /**
   * The windows, from the one that holds {@code start} on, that the source's sensor passes.
   *
   * @param readySql renders the source's ready query for one window
   */
  public IntervalSet ready(
      Source source,
      PartitionSize readerSize,
      Session session,
      Function<Interval, String> readySql) {
    return ready(source, readerSize, session, readySql, () -> IntervalSet.ALL);
  }

  /** The same, but a ready query is asked about, and can pass, only the windows at some times. */
  public IntervalSet ready(
      Source source,
      PartitionSize readerSize,
      Session session,
      Function<Interval, String> readySql,
      Supplier<IntervalSet> among) {
    return SourceKeys.time(source).isEmpty()
        ? IntervalSet.ALL
        : new Sensor(ingest, source, session, feed(source, session).holdings())
            .ready(readerSize, readySql, among);
  }

  /** Completes "waiting for ...". */
  public String waitingFor(Source source) {
    return Sensor.waitingFor(source);
  }

  /** Whether the newest row, or an untimed source's newest file, is older than it may be. */
  public Optional<Staleness> freshness(Source source, Session session) {
    Optional<Settings> limits = source.settings().find(SourceKeys.FRESHNESS);
    if (limits.isEmpty()) {
      return Optional.empty();
    }
    Optional<String> time = SourceKeys.time(source);
    Optional<LocalDateTime> newest = feed(source, session).freshAsOf();
    for (Key<Span> key : List.of(SourceKeys.ERROR_AFTER, SourceKeys.WARN_AFTER)) {
      Optional<Span> limit = limits.get().find(key);
      if (limit.isPresent()
          && newest
              .filter(at -> !at.isBefore(limit.get().before(ingest.now(), ingest.zone())))
              .isEmpty()) {
        String found =
            newest
                .map(
                    at ->
                        "its newest "
                            + (time.isPresent() ? "row" : "file")
                            + " is of "
                            + Sql.clockText(at.withNano(0)))
                .orElse("it has no rows");
        return Optional.of(
            new Staleness(
                key.equals(SourceKeys.ERROR_AFTER),
                "%s is stale: %s, and its freshness says %s: %s"
                    .formatted(source.ref(), found, key.name(), limit.get())));
      }
    }
    return Optional.empty();
  }

  /** The tables that Grainline keeps for the source; some may not exist yet. */
  public List<TableName> tables(Source source) {
    if (SourceKeys.isFiles(source)) {
      ImportTable table = ImportTable.of(ingest.places(), source);
      return FileFeed.quarantines(source) && ownsRejects(source)
          ? List.of(table.name(), table.rejects())
          : List.of(table.name());
    }
    if (SourceKeys.isReplayable(source)) {
      return List.of(MutableFeed.log(ingest.places(), source));
    }
    return List.of(
        SourceKeys.isRemote(source)
            ? CopiedFeed.copy(ingest.places(), source)
            : TableFeed.digests(ingest.places(), source));
  }

  /** Has refreshes fetch these times of another database's table too, however old they are. */
  @Internal
  public void revisit(Ref source, IntervalSet times) {
    revisited.merge(source, times, IntervalSet::union);
  }

  /** The table of a source's rejects, if there is one; the source may have left the project. */
  public static Optional<TableName> rejectsTable(Places places, Ref source, Session session) {
    ImportTable table = ImportTable.of(places, source);
    return Optional.of(table.rejects()).filter(unused -> table.hasRejects(session));
  }

  /** The columns that some of a source's files have, with no import; none for a table. */
  public List<Column> glance(Source source) {
    return SourceKeys.isFiles(source) ? FileColumns.of(ingest, source) : List.of();
  }

  /** Has the next import read again the files with a time that the zone's rules may have placed. */
  @Internal
  public void reread(Source source, Session session, ShiftedRows shifted) {
    Manifest.Page page = manifest.page(session, source);
    if (!SourceKeys.isFiles(source) || page.source().isEmpty() || shifted.shifts().isEmpty()) {
      return;
    }
    List<String> epochs =
        source.columns().stream()
            .filter(each -> each.value().find(SourceKeys.FORMAT).orElse("").startsWith("epoch"))
            .map(Named::name)
            .toList();
    List<Column> placed =
        page.source().get().contents().columns().stream()
            .filter(column -> ShiftedRows.isZoned(column.type()) || column.isAmong(epochs))
            .toList();
    Set<Long> ids = new HashSet<>();
    session
        .query(
            Sql.select(
                    List.of("DISTINCT " + ImportTable.FILE.sql()),
                    ImportTable.of(ingest.places(), source).name().sql())
                + Sql.where(shifted.condition(placed)))
        .forEach(row -> ids.add(row.number(0)));
    if (!ids.isEmpty()) {
      manifest.intend(
          session,
          source,
          page,
          page.files().stream().filter(file -> ids.contains(file.id())).toList());
    }
  }

  /** The entities that were erased from the target. */
  public Erased erased(Session session) {
    return manifest.erased(session);
  }

  public SourceCopies copies(Source source, Session session) {
    return new SourceCopies(ingest, source, session);
  }

  private String sampled(Source source, String rows, Session session) {
    List<String> keys = sample.map(chosen -> chosen.columnsOf(source)).orElse(List.of());
    if (keys.isEmpty()) {
      return rows;
    }
    List<Column> columns =
        keys.stream().allMatch(key -> Column.find(source.typedColumns(), key).isPresent())
            ? source.typedColumns()
            : session.describe("SELECT * FROM " + rows + " AS source");
    return sample
        .orElseThrow()
        .of(
            rows,
            keys.stream()
                .map(
                    key ->
                        Column.find(columns, key)
                            .orElseThrow(
                                () ->
                                    GrainlineException.failed(
                                        source.path()
                                            + ": "
                                            + source.ref()
                                            + " has no column \""
                                            + key
                                            + "\" to sample by")))
                .toList(),
            session.dialect());
  }

  private boolean ownsRejects(Source source) {
    String own = ImportTable.of(ingest.places(), source).rejects().toString();
    return modelsRejects.stream().map(TableName::toString).noneMatch(own::equalsIgnoreCase);
  }

  private Feed feed(Source source, Session session) {
    Sources lender = lenders.get(source.ref());
    if (lender != null) {
      return lender.feed(source, session);
    }
    if (SourceKeys.isFiles(source)) {
      return new FileFeed(ingest, manifest, markers, source, ownsRejects(source), session);
    }
    if (SourceKeys.isReplayable(source)) {
      return new MutableFeed(ingest, manifest, source, session);
    }
    return SourceKeys.isRemote(source)
        ? new CopiedFeed(
            ingest,
            manifest,
            source,
            revisited.getOrDefault(source.ref(), IntervalSet.EMPTY),
            session)
        : new TableFeed(ingest, manifest, newest, source, session);
  }
}
