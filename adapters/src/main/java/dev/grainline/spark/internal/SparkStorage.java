package dev.grainline.spark.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Storage;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** A table's versions are its Iceberg snapshots, and its tags are Iceberg's. */
record SparkStorage(SparkSession session, Link link) implements Storage {
  /** Iceberg takes no younger file for an orphan, since a write may still be making it. */
  private static final Duration YOUNGEST_ORPHAN = Duration.ofHours(25);

  @Override
  public boolean keepsVersions() {
    return true;
  }

  @Override
  public Optional<String> version(TableName table) {
    return session.isTable(table)
        ? session.tables().property(table, "current-snapshot-id").filter(id -> !id.equals("none"))
        : Optional.empty();
  }

  @Override
  public boolean hasVersion(TableName table, String version) {
    return session.isTable(table)
        && count(table, "snapshots WHERE snapshot_id = " + Long.parseLong(version)) > 0;
  }

  @Override
  public boolean tag(TableName table, String name, String version) {
    session.write(
        "ALTER TABLE %s CREATE OR REPLACE TAG %s AS OF VERSION %s"
            .formatted(table.sql(), quote(name), Long.parseLong(version)));
    return true;
  }

  @Override
  public void untag(TableName table, String name) {
    if (session.isTable(table)) {
      session.write("ALTER TABLE %s DROP TAG IF EXISTS %s".formatted(table.sql(), quote(name)));
    }
  }

  /** Going back to a snapshot keeps today's columns, so one that had others is copied instead. */
  @Override
  public void restore(TableName table, String version) {
    String earlier = relation(table, version);
    List<Column> columns = session.describe("SELECT * FROM " + earlier);
    if (columns.equals(session.describe("SELECT * FROM " + table.sql()))
        && isAncestor(table, version)) {
      session.call("set_current_snapshot", table, "snapshot_id => " + Long.parseLong(version));
    } else {
      List<Column> present = session.columns(table).orElse(List.of());
      List<Column> noted =
          columns.stream()
              .map(
                  column ->
                      Column.find(present, column.name())
                          .filter(
                              now ->
                                  Wire.hasJson(now.type())
                                      && Wire.withText(now.type(), Simple.JSON)
                                          .equals(column.type()))
                          .orElse(column))
              .toList();
      session.tables().replace(table, noted, session.tables().layout(table, noted), earlier);
    }
  }

  @Override
  public Compaction compact(TableName table, Duration keep) {
    if (!session.isTable(table)) {
      return new Compaction(0, 0, 0);
    }
    long filesBefore = count(table, "files");
    // Files of an earlier layout are rewritten whatever their size, so that all are in buckets.
    boolean isMixed =
        count(
                table,
                "files WHERE spec_id < (SELECT max(spec_id) FROM " + table.sql() + ".all_files)")
            > 0;
    if (filesBefore > 1 || isMixed) {
      session.call(
          "rewrite_data_files",
          table,
          "options => map('min-input-files', '2', 'rewrite-all', '" + isMixed + "')");
    }
    long versions = count(table, "snapshots");
    if (versions > 1) {
      session.call("expire_snapshots", table, olderThan(keep));
    }
    removeOrphans(table, keep);
    return new Compaction(filesBefore, count(table, "files"), versions - count(table, "snapshots"));
  }

  @Override
  public void removeOrphans(TableName table, Duration age) {
    if (session.isTable(table)) {
      session.call(
          "remove_orphan_files", table, olderThan(Collections.max(List.of(age, YOUNGEST_ORPHAN))));
    }
  }

  @Override
  public Optional<Sizes> reclaim() {
    return Optional.empty();
  }

  @Override
  public Optional<String> remains() {
    return Optional.of(
        "files that a failed write left in the last 25 hours, which Spark will not remove sooner; run grainline maintain again after that");
  }

  /** A table that was replaced since has other ids for its columns, whatever their names. */
  private boolean isAncestor(TableName table, String version) {
    return count(
            table, "history WHERE is_current_ancestor AND snapshot_id = " + Long.parseLong(version))
        > 0;
  }

  /** By the server's clock, which dated the snapshots. */
  private String olderThan(Duration age) {
    long now = link.query("SELECT unix_millis(current_timestamp())").get(0).number(0);
    return "older_than => " + session.dialect().instant(Instant.ofEpochMilli(now).minus(age));
  }

  private long count(TableName table, String part) {
    return link.query("SELECT count(*) FROM " + table.sql() + "." + part).get(0).number(0);
  }
}
