package dev.grainline.ingest.internal.table;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.Feed;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Places;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.run.Outlook;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table or query of another database, of which the target keeps a copy. Each refresh fetches the
 * recent rows, and puts them in place of the copy's if they differ.
 *
 * @param revisited older times to fetch too
 */
public record CopiedFeed(
    Ingest ingest, Manifest manifest, Source source, IntervalSet revisited, Session session)
    implements Feed {
  private static final String PLACEMENT = "copy";

  public static TableName copy(Places places, Source source) {
    return places.internal("copy", source.ref());
  }

  /**
   * What a fetch found, and the manifest's entry afterwards.
   *
   * @param replaced a condition on the copy's rows that were fetched again; nothing for all
   */
  private record Check(
      IntervalSet changed, Optional<String> replaced, long rows, ManifestEntry entry) {}

  private TableName copy() {
    return copy(ingest.places(), source);
  }

  private Optional<ManifestEntry> entry() {
    return manifest
        .page(session, source)
        .source()
        .filter(entry -> entry.placement().equals(PLACEMENT) && manifest.has(session, copy()));
  }

  private Optional<List<Column>> columns() {
    return entry()
        .flatMap(
            entry ->
                entry.isUnsure()
                    ? session.columns(copy()).map(all -> all.subList(0, all.size() - 1))
                    : Optional.of(entry.contents().columns()));
  }

  private String rows(List<Column> columns, String condition) {
    return Sql.select(columns.stream().map(Column::sql).toList(), copy().sql())
        + Sql.where(condition);
  }

  @Override
  public Optional<String> relation() {
    return columns().map(columns -> Sql.subquery(rows(columns, "TRUE")));
  }

  @Override
  public Refreshed refresh(Consumer<IntervalSet> changing, Consumer<IntervalSet> adding) {
    Manifest.Page page = manifest.page(session, source);
    try (RemoteTable remote = RemoteTable.open(ingest, manifest, source, session)) {
      Check check = check(remote);
      if (!check.changed().isEmpty()) {
        write(remote, check, page, changing);
      } else if (!page.source().equals(Optional.of(check.entry()))) {
        manifest.settle(session, source, page, List.of(check.entry()));
      }
      remote.discard();
      return check.changed().isEmpty()
          ? Refreshed.NOTHING
          : new Refreshed(0, check.rows(), List.of(), List.of());
    }
  }

  /** A kill between two steps leaves a copy that the next refresh compares, or fetches whole. */
  private void write(
      RemoteTable remote, Check check, Manifest.Page page, Consumer<IntervalSet> changing) {
    manifest.prepare(session);
    try (Publication publication = session.begin()) {
      publication.stage(
          new Write(
              copy(),
              remote.stored(),
              new Layout(
                  SourceColumns.time(source, remote.columns()).map(Column::name),
                  PartitionSize.MONTH,
                  List.of()),
              check
                  .replaced()
                  .<Write.Scope>map(
                      rows -> new Write.Slice(RemoteTable.POSITION.name(), rows, false))
                  .orElse(new Write.Whole()),
              List.of("SELECT * FROM " + remote.scratch().sql())));
      changing.accept(check.changed());
      if (check.changed().equals(IntervalSet.ALL)) {
        manifest.intend(session, source, page, List.of(check.entry()));
      }
      publication.publish();
      manifest.settle(session, source, page, List.of(check.entry()));
      publication.commit();
    }
  }

  private Check check(RemoteTable remote) {
    String declaration = remote.declaration();
    Optional<ManifestEntry> last =
        entry().filter(entry -> !entry.isUnsure() && entry.declaration().equals(declaration));
    Optional<LocalDateTime> before = last.flatMap(entry -> entry.contents().latest());
    LateWindow late = new LateWindow(ingest, source);
    IntervalSet times = revisited.union(late.after(before));
    long rows = remote.fetch(times);
    UserTable fetched = remote.table();
    Optional<String> replaced =
        Optional.of(times).filter(some -> !some.equals(IntervalSet.ALL)).map(remote::within);
    Optional<LocalDateTime> newest =
        fetched.hours().flatMap(hours -> hours.newest(session, fetched.relation()));
    return new Check(
        last.isEmpty()
            ? IntervalSet.ALL
            : differences(fetched, Sql.subquery(rows(remote.columns(), replaced.orElse("TRUE")))),
        replaced,
        rows,
        ManifestEntry.source(
            declaration,
            PLACEMENT,
            new ManifestEntry.Contents(
                remote.columns(), 0, Optional.empty(), late.reached(before, newest))));
  }

  /** The hours or days whose rows differ; a change in a lookup is undated. */
  private IntervalSet differences(UserTable fetched, String kept) {
    String digest = session.dialect().digestOfValues(fetched.columns());
    Function<String, Set<Row>> digests =
        rows ->
            new HashSet<>(
                session.query(
                    fetched
                        .hours()
                        .map(hours -> hours.select(digest, rows, Interval.ALL))
                        .orElse("SELECT " + digest + " FROM " + rows + " AS t")));
    Set<Row> now = digests.apply(fetched.relation());
    Set<Row> before = digests.apply(kept);
    return IntervalSet.of(
        Stream.concat(now.stream(), before.stream())
            .filter(group -> !now.contains(group) || !before.contains(group))
            .map(
                group ->
                    fetched
                        .hours()
                        .map(by -> TimeBuckets.group(TimeBuckets.time(group, 0), by.time().type()))
                        .orElse(Interval.UNDATED))
            .toList());
  }

  @Override
  public Outlook outlook() {
    try (RemoteTable remote = RemoteTable.open(ingest, manifest, source, session)) {
      Check check = check(remote);
      UserTable fetched = remote.table();
      List<String> parts =
          new ArrayList<>(List.of("SELECT * FROM " + fetched.relation() + " AS t"));
      check.replaced().ifPresent(rows -> parts.add(rows(remote.columns(), "NOT " + rows)));
      return new Outlook(
          check.changed(),
          new QueriedHoldings(
              session, Optional.of(Sql.subquery(Sql.unionAll(parts))), fetched.hours()));
    }
  }

  @Override
  public Holdings holdings() {
    return new QueriedHoldings(
        session,
        relation(),
        columns()
            .flatMap(columns -> SourceKeys.time(source).flatMap(name -> Column.find(columns, name)))
            .filter(time -> time.type().isTemporal())
            .map(time -> new TimeBuckets(time, session.dialect(), ingest.zone())));
  }
}
