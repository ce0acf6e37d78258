package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Storage;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A table's versions are its Iceberg snapshots. */
record IcebergStorage(TrinoSession session, RetryingClient client, String catalog)
    implements Storage {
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
    if (!isTable(table)) {
      return new Compaction(0, 0, 0);
    }
    long filesBefore = count(table, "$files", "TRUE");
    session
        .tables()
        .change(table, () -> session.write("ALTER TABLE " + table.sql() + " EXECUTE optimize"));
    long versions = count(table, "$snapshots", "TRUE");
    String age = Sql.text(keep.toSeconds() + "s");
    client.execute("SET SESSION " + quote(catalog) + ".expire_snapshots_min_retention = " + age);
    session.write(
        "ALTER TABLE "
            + table.sql()
            + " EXECUTE expire_snapshots(retention_threshold => "
            + age
            + ")");
    return new Compaction(
        filesBefore, count(table, "$files", "TRUE"), versions - count(table, "$snapshots", "TRUE"));
  }

  @Override
  public Optional<Sizes> reclaim() {
    return Optional.empty();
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
