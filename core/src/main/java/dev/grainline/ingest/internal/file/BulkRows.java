package dev.grainline.ingest.internal.file;

import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.bulk.BulkLoader;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that the engine reads for an import. None passes through Java, so it counts them too.
 */
final class BulkRows {
  private static final Column REJECTED =
      new Column(ImportTable.REASON.name(), SqlType.Simple.BOOLEAN);

  private final BulkLoader loader;
  private final Session session;
  private final TableName scratch;
  private final List<Column> columns;
  private final Optional<TimeBuckets> buckets;
  private final Ingest ingest;
  private final List<String> ids = new ArrayList<>();

  BulkRows(
      BulkLoader loader,
      Session session,
      TableName scratch,
      List<Column> columns,
      Optional<Column> time,
      Ingest ingest) {
    this.loader = loader;
    this.session = session;
    this.scratch = scratch;
    this.columns = columns;
    this.buckets = time.map(column -> new TimeBuckets(column, session.dialect(), ingest.zone()));
    this.ingest = ingest;
  }

  /** Loads a file if it is plain. Its path and its header are read as they always are. */
  Optional<BulkLoader.Loaded> load(
      DataFile file, ManifestEntry entry, Function<ManifestEntry, RowReader> open) {
    List<@Nullable String> fromPath;
    try (RowReader reader = open.apply(entry)) {
      fromPath = reader.fromPath();
    }
    Optional<BulkLoader.Loaded> loaded =
        loader.load(file, entry.id(), columns, buckets.map(TimeBuckets::time), fromPath, scratch);
    loaded.ifPresent(unused -> ids.add(Long.toString(entry.id())));
    return loaded;
  }

  /** Tells how many rows each loaded file has, and when. */
  void count(ImportedRows rows) {
    if (ids.isEmpty()) {
      return;
    }
    String file = ImportTable.FILE.sql();
    String wall =
        buckets
            .map(each -> each.sql().wallClock(each.time().sql(), each.time().type()))
            .orElse(session.dialect().cast("NULL", SqlType.Simple.DATE));
    String timed =
        Sql.select(List.of(file, wall + " AS wall"), scratch.sql())
            + Sql.where(file + " IN (" + String.join(", ", ids) + ")");
    List<String> items =
        List.of(
            file,
            "date_trunc('hour', wall)",
            "count(*)",
            "count(*) FILTER (WHERE wall < " + Sql.timestamp(ingest.start()) + ")",
            "min(wall)",
            "max(wall)");
    session.streamLarge(
        Sql.select(items, Sql.subquery(timed) + " AS timed") + Sql.groupByFirst(2),
        header -> {},
        row ->
            rows.countLoaded(
                row.number(0),
                row.number(2),
                row.number(3),
                TimeBuckets.time(row, 4),
                TimeBuckets.time(row, 5)));
  }

  /**
   * The times at which all the new rows, however they were read, differ from those they replace.
   */
  IntervalSet changed(TableName stored, String isReplaced, boolean quarantines) {
    Map<Interval, List<String>> before = digests(stored, isReplaced, ImportTable.IS_REJECTED);
    Map<Interval, List<String>> after =
        digests(scratch, "TRUE", quarantines ? ImportTable.IS_REJECTED : "FALSE");
    return IntervalSet.of(
        Stream.concat(before.keySet().stream(), after.keySet().stream())
            .filter(group -> !sorted(before, group).equals(sorted(after, group)))
            .toList());
  }

  private static List<String> sorted(Map<Interval, List<String>> digests, Interval group) {
    return digests.getOrDefault(group, List.of()).stream().sorted().toList();
  }

  private Map<Interval, List<String>> digests(
      TableName table, String condition, String isRejected) {
    List<String> items = new ArrayList<>(columns.stream().map(Column::sql).toList());
    items.add(Sql.group(isRejected) + " AS " + REJECTED.sql());
    String rows = Sql.subquery(Sql.select(items, table.sql()) + Sql.where(condition)) + " AS t";
    String digest =
        session
            .dialect()
            .digestOfValues(Stream.concat(columns.stream(), Stream.of(REJECTED)).toList());
    String start =
        buckets.map(TimeBuckets::start).orElse(session.dialect().cast("NULL", SqlType.Simple.DATE));
    Map<Interval, List<String>> digests = new HashMap<>();
    for (Row row : session.query(Sql.select(List.of(start, digest), rows) + Sql.groupByFirst(1))) {
      Interval group =
          buckets
              .map(each -> TimeBuckets.group(TimeBuckets.time(row, 0), each.time().type()))
              .orElse(Interval.ALL);
      digests.computeIfAbsent(group, unused -> new ArrayList<>()).add(row.text(1));
    }
    return digests;
  }
}
