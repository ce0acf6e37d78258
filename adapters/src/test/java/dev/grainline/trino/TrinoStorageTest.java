package dev.grainline.trino;

import static dev.grainline.jdbc.Warehouse.columns;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.engine.Write;
import dev.grainline.jdbc.EngineSuite;
import dev.grainline.jdbc.Warehouse;
import dev.grainline.sql.TableName;
import dev.grainline.time.PartitionSize;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TrinoStorageTest extends EngineSuite {
  private static final Layout DAILY =
      new Layout(Optional.of("ds"), PartitionSize.DAY, List.of(Layout.Order.parse("V desc")));

  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.trino(directory);
  }

  private void publish(TableName table, Write.Scope scope, String columns, String select) {
    try (Publication publication = session.begin()) {
      publication.stage(new Write(table, columns(columns), DAILY, scope, List.of(select)));
      publication.publish();
      publication.commit();
    }
  }

  @Test
  void restoresCompactsAndExpires() {
    TableName table = warehouse.table("versions");
    Storage storage = session.storage();
    Write.Slice day = new Write.Slice("ds", "ds = DATE '2024-01-01'", false);
    String total = "SELECT sum(v) FROM " + table.sql();
    assertThat(storage.version(table)).isEmpty();
    publish(table, day, "ds date, V int", "SELECT DATE '2024-01-01', 1");
    String first = storage.version(table).orElseThrow();
    publish(table, new Write.Whole(), "ds date, V int", "SELECT DATE '2024-01-01', 2");
    storage.restore(table, first);
    assertThat(value(total)).isEqualTo(1L);
    publish(
        table,
        new Write.Whole(),
        "other varchar, ds date, V bigint",
        "SELECT 'x', DATE '2024-01-01', 3");
    storage.restore(table, first);
    assertThat(session.query("SELECT * FROM " + table.sql()))
        .containsExactly(Row.of(LocalDate.of(2024, 1, 1), 1L));
    assertThat((String) value("SHOW CREATE TABLE " + table.sql()))
        .contains("month(ds)", "v DESC NULLS LAST");

    publish(table, day, "ds date, V int", "SELECT DATE '2024-01-01', 4");
    assertThat(storage.compact(table, Duration.ofDays(1)))
        .isEqualTo(new Storage.Compaction(3, 1, 0));
    assertThat(storage.hasVersion(table, first)).isTrue();
    assertThat(storage.compact(table, Duration.ZERO).versionsExpired()).isPositive();
    assertThat(storage.hasVersion(table, first)).isFalse();
    assertThat(value(total)).isEqualTo(4L);
  }

  @Test
  void removesOrphanFilesOnceTheyAreOldEnough() throws IOException {
    TableName table = warehouse.table("littered");
    publish(table, new Write.Whole(), "ds date, v int", "SELECT DATE '2024-01-01', 1");
    Path data = file(value("SELECT \"$path\" FROM " + table.sql()));
    Path young = Files.copy(data, data.resolveSibling("young.parquet"));
    Path old = Files.copy(data, data.resolveSibling("old.parquet"));
    Files.setLastModifiedTime(old, FileTime.from(Instant.now().minus(Duration.ofDays(2))));

    session.storage().removeOrphans(table, Duration.ofDays(1));
    assertThat(old).doesNotExist();
    assertThat(young).exists();
    session.storage().compact(table, Duration.ZERO);
    assertThat(young).doesNotExist();
    assertThat(value("SELECT sum(v) FROM " + table.sql())).isEqualTo(1L);
  }

  @Test
  void aTableWhoseMetadataCannotBeReadIsNotMissing() throws IOException {
    TableName table = warehouse.table("damaged");
    publish(table, new Write.Whole(), "ds date, v int", "SELECT DATE '2024-01-01', 1");
    Path metadata =
        file(value("SELECT max(file) FROM " + table.withSuffix("$metadata_log_entries").sql()))
            .getParent();
    session.execute("COMMENT ON TABLE " + table.sql() + " IS 'so that nothing has it cached'");
    Path aside = Files.move(metadata, metadata.resolveSibling("aside"));
    try {
      assertThatThrownBy(() -> session.columns(table)).hasMessageContaining("cannot read " + table);
    } finally {
      Files.move(aside, metadata);
    }
    assertThat(session.columns(table)).contains(columns("ds date, v int"));
    assertThat(session.columns(warehouse.table("never"))).isEmpty();
  }

  @Test
  void aWriteThatLosesARaceIsAppliedOnce() {
    TableName table = warehouse.table("raced");
    publish(table, new Write.Whole(), "ds date, v int", "SELECT DATE '2024-01-01', 0");
    Runnable increment =
        () -> {
          try (Session own = engine.session("raced", statement -> {})) {
            own.execute("UPDATE " + table.sql() + " SET v = v + 1");
          }
        };
    CompletableFuture<Void> other = CompletableFuture.runAsync(increment);
    increment.run();
    other.join();
    assertThat(value("SELECT sum(v) FROM " + table.sql())).isEqualTo(2L);
  }

  /** The test server keeps its warehouse beside its {@code etc} folder. */
  private static Path file(Object location) {
    return Path.of(Warehouse.property("grainline.trino.tls.keys"))
        .resolveSibling("../warehouse/" + location.toString().replaceFirst("^local:/+", ""))
        .normalize();
  }

  /** Without its hash join, this compares ten thousand million pairs of rows. */
  @Test
  void restatesOneLargeDayWithAHashJoin() {
    TableName table = warehouse.table("large");
    Write.Slice day = new Write.Slice("ds", "ds = DATE '2024-01-01'", false);
    publish(table, day, "ds date, v int", "SELECT DATE '2024-01-01', 1");
    List<String> plans = new ArrayList<>();
    try (Session observed =
            engine.session(
                "large",
                statement -> {
                  if (statement.startsWith("MERGE")) {
                    plans.add((String) value("EXPLAIN " + statement));
                  }
                });
        Publication publication = observed.begin()) {
      String rows =
          "SELECT DATE '2024-01-01', n FROM UNNEST(" + sql.sequence(1, 100_000) + ") t (n)";
      publication.stage(new Write(table, columns("ds date, v int"), DAILY, day, List.of(rows)));
      publication.publish();
    }
    assertThat(plans).singleElement().asString().containsPattern("Join\\[criteria = ");
    assertThat(value("SELECT count(*) FROM " + table.sql())).isEqualTo(100_000L);
  }

  @Test
  void storesWhatIcebergHasNoTypeFor() {
    String select =
        "SELECT NULL AS n, INTERVAL '1' DAY AS i, ARRAY[JSON '{\"a\":1}'] AS j, CAST('x' AS char(1)) AS c";
    TableName table = warehouse.table("odd");
    session.createView(table, select);
    assertThat(session.query("SELECT n, c FROM " + table.sql())).containsExactly(Row.of(null, "x"));
    try (Publication publication = session.begin()) {
      publication.stage(
          new Write(
              table, session.describe(select), Layout.PLAIN, new Write.Whole(), List.of(select)));
      publication.publish();
    }
    session.execute(
        "COMMENT ON TABLE " + table.sql() + " IS 'so that the columns are looked up again'");
    assertThat(session.columns(table))
        .contains(columns("n varchar, i varchar, j array(json), c varchar"));
    assertThat(session.query("SELECT * FROM " + table.sql()))
        .containsExactly(Row.of(null, "1 00:00:00.000", List.of("{\"a\":1}"), "x"));
  }
}
