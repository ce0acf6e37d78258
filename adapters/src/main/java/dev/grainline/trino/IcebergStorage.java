package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Storage;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** A table's versions are its Iceberg snapshots. */
record IcebergStorage(TrinoSession session, RetryingClient client, String catalog)
    implements Storage {
  /** No write is taken to last longer than this. */
  private static final Duration LONGEST_WRITE = Duration.ofDays(1);

  @Override
  public boolean keepsVersions() {
    return true;
  }

  @Override
  public Optional<String> version(TableName table) {
    return isTable(table)
        ? client
            .query(
                "SELECT snapshot_id FROM "
                    + table.withSuffix("$refs").sql()
                    + " WHERE name = 'main'")
            .stream()
            .map(row -> row.text(0))
            .findFirst()
        : Optional.empty();
  }

  @Override
  public boolean hasVersion(TableName table, String version) {
    return isTable(table)
        && count(table, "$snapshots", "CAST(snapshot_id AS varchar) = " + Sql.text(version)) > 0;
  }

  /** Going back to a snapshot keeps today's columns, so one that had others is copied instead. */
  @Override
  public void restore(TableName table, String version) {
    long snapshot = Long.parseLong(version);
    String earlier = "SELECT * FROM " + table.sql() + " FOR VERSION AS OF " + snapshot;
    List<Column> columns = session.describe(earlier);
    if (columns.equals(session.describe("SELECT * FROM " + table.sql()))) {
      session.write(
          "ALTER TABLE " + table.sql() + " EXECUTE rollback_to_snapshot(" + snapshot + ")");
    } else {
      session
          .tables()
          .replace(table, columns, session.tables().arrangement(table).within(columns), earlier);
    }
  }

  @Override
  public Compaction compact(TableName table, Duration keep) {
    return compact(table, keep, Set.of());
  }

  /** Trino expires snapshots by age alone, so all from the oldest pinned one on stay. */
  @Override
  public Compaction compact(TableName table, Duration keep, Set<String> pinned) {
    if (!isTable(table)) {
      return new Compaction(0, 0, 0);
    }
    long filesBefore = count(table, "$files", "TRUE");
    session
        .tables()
        .change(table, () -> session.write("ALTER TABLE " + table.sql() + " EXECUTE optimize"));
    long versions = count(table, "$snapshots", "TRUE");
    String age = Sql.text(Math.max(keep.toSeconds(), secondsToKeep(table, pinned)) + "s");
    client.execute("SET SESSION " + quote(catalog) + ".expire_snapshots_min_retention = " + age);
    session.write(
        "ALTER TABLE "
            + table.sql()
            + " EXECUTE expire_snapshots(retention_threshold => "
            + age
            + ")");
    removeOrphans(table, keep);
    return new Compaction(
        filesBefore, count(table, "$files", "TRUE"), versions - count(table, "$snapshots", "TRUE"));
  }

  @Override
  public void removeOrphans(TableName table, Duration age) {
    if (!isTable(table)) {
      return;
    }
    if (age.compareTo(LONGEST_WRITE) < 0) {
      requireNoOtherWriter(table);
    }
    String threshold = Sql.text(age.toSeconds() + "s");
    String remove =
        "ALTER TABLE %s EXECUTE remove_orphan_files(retention_threshold => %s)"
            .formatted(table.sql(), threshold);
    try {
      session.write(remove);
    } catch (EngineException e) {
      // Lowering the catalog's minimum takes a privilege, so it is done only where it is needed.
      if (!String.valueOf(e.getMessage()).contains("shorter than the minimum retention")) {
        throw e;
      }
      client.execute(
          "SET SESSION " + quote(catalog) + ".remove_orphan_files_min_retention = " + threshold);
      session.write(remove);
    }
  }

  /** The lease keeps other runs off the table, but not other clients. */
  private void requireNoOtherWriter(TableName table) {
    String writes =
        "(?is)\\b(insert\\s+into|merge\\s+into|update|delete\\s+from|(alter|replace)\\s+table)\\s+(\\S+\\.)?\"?\\Q%s\\E\"?(\\s|\\(|$)"
            .formatted(table.name());
    Pattern pattern = Pattern.compile(writes);
    for (Row running :
        client.query(
            "SELECT query_id, query FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED') AND coalesce(source, '') NOT LIKE 'grainline-%'")) {
      if (pattern.matcher(running.text(1)).find()) {
        throw GrainlineException.failed(
            "the query %s may be writing to %s, and its files would be taken for orphans\n  let it finish, and repeat the command"
                .formatted(running.text(0), table));
      }
    }
  }

  @Override
  public Optional<Sizes> reclaim() {
    return Optional.empty();
  }

  /** The age is taken again when the statement starts, which may be after a wait in a queue. */
  private long secondsToKeep(TableName table, Set<String> pinned) {
    return pinned.isEmpty()
        ? 0
        : client
            .query(
                "SELECT date_diff('second', min(committed_at), current_timestamp) + %s FROM %s WHERE CAST(snapshot_id AS varchar) IN (%s)"
                    .formatted(
                        LONGEST_WRITE.toSeconds(),
                        table.withSuffix("$snapshots").sql(),
                        pinned.stream().map(Sql::text).collect(joining(", "))))
            .get(0)
            .number(0);
  }

  private boolean isTable(TableName table) {
    return session.kind(table).equals(Optional.of(CatalogCache.Kind.TABLE));
  }

  private long count(TableName table, String part, String condition) {
    return client
        .query("SELECT count(*) FROM " + table.withSuffix(part).sql() + Sql.where(condition))
        .get(0)
        .number(0);
  }
}
