package dev.grainline.ingest.internal.file;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.Feed;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.run.Outlook;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.internal.ZoneClock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Files, which are imported into a table.
 *
 * @param markers by source, the marked folders as they were when its files were last imported
 * @param ownsRejects false if the name of its table of rejects is a model's
 */
public record FileFeed(
    Ingest ingest,
    Manifest manifest,
    Map<Ref, Set<String>> markers,
    Source source,
    boolean ownsRejects,
    Session session)
    implements Feed {
  /** Starts the placement of a source that was last read from files. */
  static final String PLACEMENT = "files";

  public static boolean quarantines(Source source) {
    return source.settings().get(SourceKeys.ON_BAD_ROW) == SourceKeys.OnBadRow.QUARANTINE;
  }

  private ImportTable table() {
    return ImportTable.of(ingest.places(), source);
  }

  /** The source's columns as they are stored, if it has been imported. */
  private Optional<List<Column>> columns() {
    return manifest
        .page(session, source)
        .source()
        .filter(
            entry ->
                entry.placement().startsWith(PLACEMENT) && manifest.has(session, table().name()))
        .flatMap(
            entry ->
                entry.isUnsure()
                    ? session.columns(table().name()).map(ImportTable::withoutOwn)
                    : Optional.of(entry.contents().columns()));
  }

  @Override
  public Optional<String> relation() {
    return columns().map(columns -> table().relation(columns, ImportTable.IS_GOOD));
  }

  @Override
  public Optional<String> quarantined() {
    return columns()
        .filter(unused -> quarantines(source))
        .map(columns -> table().relation(columns, ImportTable.IS_REJECTED));
  }

  /** The table of rejects; a source that does not quarantine has no rows in it. */
  @Override
  public Optional<String> rejects() {
    return table().hasRejects(session)
        ? Optional.of(table().rejects().sql())
        : columns()
            .map(unused -> Sql.subquery(table().rejectsOf(table().name().sql()).selects().get(0)));
  }

  private Set<String> marked() {
    try (FileListing listing = FileListing.of(ingest, source)) {
      return listing.marked();
    }
  }

  /**
   * Lists the files. A timed source may wait for its first; an untimed one would be silently empty.
   */
  private FileListing listRequired() {
    FileListing listing = FileListing.of(ingest, source);
    if (listing.files().isEmpty()
        && SourceKeys.time(source).isEmpty()
        && !(source.settings().has(SourceKeys.ON_REMOVED) && columns().isPresent())) {
      listing.close();
      throw GrainlineException.failed(
          source.settings().at(SourceKeys.PATH),
          noMatch(),
          "add the file, or correct the path"
              + (SourceKeys.isRemote(source) ? "" : "; it is relative to the project"));
    }
    return listing;
  }

  private String noMatch() {
    return "no file matches " + source.settings().get(SourceKeys.PATH);
  }

  @Override
  public Refreshed refresh(Consumer<IntervalSet> changing, Consumer<IntervalSet> adding) {
    if (!ownsRejects && table().hasRejects(session)) {
      // The rows stay in the import, where readers of the source's rejects find them.
      session.drop(table().rejects());
    }
    try (FileListing listing = listRequired();
        FileImport work = new FileImport(ingest, manifest, source, session, listing.files())) {
      Refreshed done =
          work.run(
              ownsRejects
                  && (!quarantines(source) || !work.hasWork() || table().mayWriteRejects(session)),
              changing,
              adding);
      markers.put(source.ref(), listing.marked());
      return listing.files().isEmpty() && columns().isEmpty()
          ? new Refreshed(0, 0, List.of(), List.of(noMatch()))
          : done;
    }
  }

  @Override
  public Outlook outlook() {
    try (FileListing listing = listRequired();
        FileImport work = new FileImport(ingest, manifest, source, session, listing.files())) {
      if (!work.hasWork()) {
        return new Outlook(
            IntervalSet.EMPTY,
            new FileHoldings(
                work.changes().staying(), listing.marked(), range -> counts("TRUE", range)));
      }
      FileImport.Result result = work.rehearse();
      String stays = "NOT (" + work.isReplaced() + ")";
      return new Outlook(
          result.changed(),
          new FileHoldings(
              Stream.concat(result.staying().stream(), result.rows().finished().stream()).toList(),
              listing.marked(),
              range -> {
                Map<Interval, Long> counts = result.balance().added();
                counts(stays, range)
                    .forEach((group, count) -> counts.merge(group, count, Long::sum));
                return counts;
              }));
    }
  }

  @Override
  public Holdings holdings() {
    Set<String> marked =
        SourceKeys.sensor(source).has(SourceKeys.MARKER)
            ? Optional.ofNullable(markers.get(source.ref())).orElseGet(this::marked)
            : Set.of();
    return new FileHoldings(files(), marked, range -> counts("TRUE", range));
  }

  /** For a lookup, when the newest of the imported files was written. */
  @Override
  public Optional<LocalDateTime> freshAsOf() {
    if (SourceKeys.time(source).isPresent()) {
      return holdings().newest();
    }
    return files().stream()
        .map(file -> ZoneClock.of(ingest.zone()).wall(Instant.ofEpochMilli(file.seen().modified())))
        .max(Comparator.naturalOrder());
  }

  private List<ManifestEntry> files() {
    return columns().isEmpty()
        ? List.of()
        : manifest.page(session, source).files().stream()
            .filter(file -> file.state() != ManifestEntry.State.DELETED)
            .toList();
  }

  private Map<Interval, Long> counts(String condition, Interval range) {
    return columns()
        .flatMap(columns -> SourceKeys.time(source).flatMap(name -> Column.find(columns, name)))
        .filter(time -> time.type().isTemporal())
        .map(
            time ->
                new TimeBuckets(time, session.dialect(), ingest.zone())
                    .counts(
                        session,
                        table()
                            .relation(
                                List.of(time), Sql.and(List.of(ImportTable.IS_GOOD, condition))),
                        range))
        .orElse(Map.of());
  }
}
