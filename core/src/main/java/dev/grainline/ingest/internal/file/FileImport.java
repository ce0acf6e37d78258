package dev.grainline.ingest.internal.file;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.Stamps;
import dev.grainline.ingest.internal.bulk.BulkLoader;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.ingest.internal.table.BatchWriter;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Keys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One import of a source's files: what there is to do, and doing it. */
public final class FileImport implements AutoCloseable {
  /** Rows reach a warehouse that is not embedded as the text of statements. */
  private static final long MOST_BYTES_SENT = 1L << 30;

  private final Ingest ingest;
  private final Manifest manifest;
  private final Source source;
  private final Session session;
  private final ImportTable table;
  private final RecordReaders reading;
  private final Manifest.Page page;
  private final Optional<ManifestEntry> before;
  private final FileChanges changes;
  private final String declaration;
  private final String placement;

  /** What reading the files found. */
  record Result(
      List<Column> columns,
      IntervalSet changed,
      ChangedBuckets balance,
      ImportedRows rows,
      List<ManifestEntry> staying,
      Optional<TableName> scratch) {}

  public FileImport(
      Ingest ingest, Manifest manifest, Source source, Session session, List<DataFile> files) {
    this.ingest = ingest;
    this.manifest = manifest;
    this.source = source;
    this.session = session;
    this.table = ImportTable.of(ingest.places(), source);
    this.reading = new RecordReaders(ingest, source);
    this.page = manifest.page(session, source);
    this.placement = placement(ingest, source);
    this.declaration = digest(ingest, source);
    boolean hasTable = !page.entries().isEmpty() && manifest.has(session, table.name());
    this.before = page.source().filter(entry -> hasTable);
    this.changes =
        new FileChanges(
            source,
            reading,
            declaration,
            files,
            hasTable ? page.files() : List.of(),
            page.lastId());
  }

  /** A digest of the keys that the files are read with. */
  public static String digest(Ingest ingest, Source source) {
    return Hashes.of(placement(ingest, source) + ingest.zone() + declaration(source));
  }

  private static String placement(Ingest ingest, Source source) {
    return FileFeed.PLACEMENT
        + SourceKeys.time(source).map(time -> " " + time + " " + ingest.zone()).orElse("");
  }

  private static String declaration(Source source) {
    List<Object> parts = new ArrayList<>();
    parts.add(source.settings().get(SourceKeys.TIME_FROM_PATH));
    parts.add(source.settings().get(SourceKeys.ON_BAD_ROW));
    SourceKeys.csv(source).written().stream()
        .map(each -> each.key().name() + "=" + each.value())
        .sorted()
        .forEach(parts::add);
    if (!SourceKeys.csv(source).get(CsvKeys.HEADER)) {
      parts.add(source.columns().stream().map(column -> column.name()).toList());
    }
    source.columns().stream()
        .map(
            c ->
                c.name()
                    + List.of(
                        c.value().find(Keys.TYPE),
                        c.value().find(SourceKeys.FORMAT),
                        c.value().get(SourceKeys.ALIASES)))
        .sorted()
        .forEach(parts::add);
    source.settings().find(SourceKeys.SHEET).ifPresent(sheet -> parts.add("sheet=" + sheet));
    parts.addAll(Stamps.of(source));
    return parts.toString();
  }

  /** Whether any stored rows may change. */
  public boolean hasWork() {
    if (!changes.reads().isEmpty() || !changes.deleted().isEmpty()) {
      return true;
    }
    return before
        .filter(entry -> entry.isUnsure() || !entry.declaration().equals(declaration))
        .isPresent();
  }

  FileChanges changes() {
    return changes;
  }

  /** Reads the files, and changes nothing. */
  Result rehearse() {
    refuseTooMuch();
    Result result = read(false);
    result.scratch().ifPresent(session::drop);
    return result;
  }

  Refreshed run(boolean ownsRejects, Consumer<IntervalSet> changing, Consumer<IntervalSet> adding) {
    if (!hasWork()) {
      if (!changes.noted().isEmpty()) {
        manifest.settle(session, source, page, changes.noted());
      }
      return Refreshed.NOTHING;
    }
    refuseTooMuch();
    Result result = read(true);
    TableName scratch = result.scratch().orElseThrow();
    boolean onlyAdds = changes.replaced().isEmpty() && !result.changed().equals(IntervalSet.ALL);
    write(result, scratch, ownsRejects, onlyAdds ? adding : changing);
    session.drop(scratch);
    return result.rows().summary((ownsRejects ? "" : "source.") + table.rejects().name());
  }

  private List<Column> loaded(List<Column> columns) {
    return ImportTable.withOwn(columns, FileFeed.quarantines(source));
  }

  private void refuseTooMuch() {
    long bytes = changes.reads().stream().mapToLong(read -> read.file().size()).sum();
    if (!ingest.targetIsEmbedded() && bytes > MOST_BYTES_SENT) {
      throw GrainlineException.failed(
          source.settings().at(SourceKeys.PATH),
          "there are "
              + (bytes >> 20)
              + " MB of files to import, and this target takes at most "
              + (MOST_BYTES_SENT >> 20)
              + " MB in one run",
          "load them with the warehouse's own tools and read them with table:, or add fewer at a time");
    }
  }

  /** Reads the files; their rows are all in the result's table only if they are to be kept. */
  private Result read(boolean keepsRows) {
    FileVersions versions = new FileVersions();
    changes.reads().forEach(read -> versions.note(read.file()));
    try {
      return read(keepsRows, versions);
    } catch (GrainlineException fault) {
      changes.reads().forEach(read -> versions.confirm(read.file()));
      throw fault;
    }
  }

  private Result read(boolean keepsRows, FileVersions versions) {
    Optional<BulkLoader> loader =
        changes.reads().stream().anyMatch(read -> BulkLoader.isWorthTrying(read.file()))
            ? BulkLoader.of(ingest, source, reading, session)
            : Optional.empty();
    FileSurvey survey =
        new FileSurvey(
            source,
            reading,
            declaration,
            changes,
            before.map(entry -> entry.contents().columns()).orElse(List.of()),
            file -> loader.flatMap(bulk -> bulk.columns(file)));
    List<Column> columns = survey.columns();
    boolean changesAll =
        before
            .filter(entry -> !entry.isUnsure() && entry.placement().equals(placement))
            .filter(entry -> Set.copyOf(entry.contents().columns()).equals(Set.copyOf(columns)))
            .isEmpty();
    boolean compares = !changesAll && !changes.replaced().isEmpty();
    Optional<Column> time = SourceColumns.time(source, columns);
    Map<Long, DataFile> files =
        changes.reads().stream()
            .collect(Collectors.toMap(FileChanges.Read::id, FileChanges.Read::file));
    Map<String, String> entities = EntityKeys.declared(source);
    Map<Integer, HashedKeys> erased =
        entities.isEmpty() ? Map.of() : manifest.erased(session).within(columns, entities);
    Optional<BulkLoader> bulk = loader.filter(unused -> erased.isEmpty());
    ChangedBuckets balance =
        new ChangedBuckets(columns, time, ingest.zone(), compares && bulk.isEmpty());
    Optional<TableName> scratch =
        keepsRows || bulk.isPresent()
            ? Optional.of(session.scratch(loaded(columns)))
            : Optional.empty();
    Function<ManifestEntry, DataFile> fileOf = entry -> requireNonNull(files.get(entry.id()));
    Function<ManifestEntry, RowReader> open =
        entry ->
            new RowReader(
                source, reading, fileOf.apply(entry), entry.id(), columns, ingest.zone(), erased);
    Optional<BulkRows> inBulk =
        bulk.map(each -> new BulkRows(each, session, scratch.orElseThrow(), columns, time, ingest));
    try (ImportedRows rows =
        new ImportedRows(
            open,
            (entry, hash) -> versions.confirm(fileOf.apply(entry), hash),
            balance,
            ingest.start())) {
      Runnable flush =
          () ->
              scratch.ifPresentOrElse(
                  into -> session.load(into, loaded(columns), rows),
                  () -> rows.forEachRemaining(row -> {}));
      for (ManifestEntry entry : survey.toRead()) {
        DataFile file = fileOf.apply(entry);
        if (inBulk.isPresent() && BulkLoader.isWorthTrying(file)) {
          flush.run();
          Optional<BulkLoader.Loaded> loaded = inBulk.get().load(file, entry, open);
          if (loaded.isPresent()) {
            rows.addLoaded(entry, loaded.get());
            continue;
          }
        }
        rows.add(entry);
      }
      flush.run();
      inBulk.ifPresent(each -> each.count(rows));
      IntervalSet changed;
      if (compares && inBulk.isPresent()) {
        changed = inBulk.get().changed(table.name(), isReplaced(), FileFeed.quarantines(source));
      } else {
        if (compares) {
          subtractReplaced(columns, balance);
        }
        changed = changesAll ? IntervalSet.ALL : balance.changed();
      }
      return new Result(columns, changed, balance, rows, survey.staying(), scratch);
    }
  }

  private void subtractReplaced(List<Column> columns, ChangedBuckets balance) {
    List<String> items = new ArrayList<>(columns.stream().map(Column::sql).toList());
    items.add(ImportTable.IS_REJECTED);
    session.streamLarge(
        Sql.select(items, table.name().sql()) + Sql.where(isReplaced()),
        header -> {},
        row -> balance.subtract(row, Objects.equals(row.get(columns.size()), true)));
  }

  /** A condition on the stored rows that this import replaces or deletes. */
  String isReplaced() {
    return changes.replaced().isEmpty()
        ? "FALSE"
        : ImportTable.FILE.sql() + " IN (" + String.join(", ", ids(changes.replaced())) + ")";
  }

  private static List<String> ids(List<ManifestEntry> entries) {
    return entries.stream().map(entry -> Long.toString(entry.id())).distinct().toList();
  }

  /**
   * Without transactions, a kill can fall between any two steps. Entries are marked as unsure
   * before their rows change, so that the next import reads those files again and compares them
   * with the rows that are really there, whatever has happened to the files meanwhile.
   */
  private void write(
      Result result, TableName scratch, boolean ownsRejects, Consumer<IntervalSet> changing) {
    List<ManifestEntry> touched = new ArrayList<>(result.rows().finished());
    changes
        .deleted()
        .forEach(entry -> touched.add(entry.with(ManifestEntry.State.DELETED).unsure(false)));
    if (before.isEmpty()) {
      page.files()
          .forEach(entry -> touched.add(entry.with(ManifestEntry.State.DELETED).unsure(false)));
    }
    ManifestEntry whole =
        ManifestEntry.source(
            declaration, placement, ManifestEntry.Contents.NONE.with(result.columns()));
    Headers headers = new Headers(source);
    Optional<List<Column>> stored = session.columns(table.name());
    boolean reshapes = !before.equals(Optional.of(whole));
    boolean keepsRows = !result.staying().isEmpty() || !reshapes;
    BatchWriter intake =
        new BatchWriter(
            session.dialect(),
            table.name(),
            stored.filter(unused -> keepsRows).orElse(List.of()),
            ImportTable.withOwn(result.columns(), true),
            SourceColumns.time(source, result.columns()).map(Column::name),
            ImportTable.FILE,
            headers::column);
    boolean touchesRejects =
        reshapes
            || Stream.concat(touched.stream(), changes.replaced().stream())
                .anyMatch(entry -> entry.isUnsure() || entry.contents().rejected() > 0);

    manifest.prepare(session);
    try (Publication publication = session.begin()) {
      String select = Sql.select(intake.values(loaded(result.columns())), scratch.sql());
      Publication.Staged staged = intake.stage(publication, ids(touched), List.of(select));
      if (touchesRejects && ownsRejects && FileFeed.quarantines(source)) {
        publication.stage(table.rejectsOf(staged.table()));
      }
      if (!result.changed().isEmpty()) {
        changing.accept(result.changed());
      }
      List<ManifestEntry> intended = new ArrayList<>(touched);
      if (reshapes && result.changed().equals(IntervalSet.ALL)) {
        intended.add(whole);
      }
      manifest.intend(session, source, page, intended);
      publication.publish();
      if (reshapes
          && before.isPresent()
          && !FileFeed.quarantines(source)
          && table.hasRejects(session)) {
        session.drop(table.rejects());
      }
      List<ManifestEntry> settled = new ArrayList<>(touched);
      result.staying().stream()
          .filter(entry -> !entry.equals(page.entries().get(entry.id())))
          .forEach(settled::add);
      settled.addAll(reshapes ? List.of(whole) : List.of());
      manifest.settle(session, source, page, settled);
      publication.commit();
    }
  }

  @Override
  public void close() {
    reading.close();
  }
}
