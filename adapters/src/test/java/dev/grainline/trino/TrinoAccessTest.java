package dev.grainline.trino;

import static dev.grainline.jdbc.Warehouse.columns;
import static dev.grainline.sql.Sql.quote;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access.Mode;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.iceberg.internal.LeaseOwner;
import dev.grainline.jdbc.AccessSuite;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Warehouse;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TrinoAccessTest extends AccessSuite {
  private static final String ENDLESS =
      "SELECT sum((a + b + c) % 7) AS a FROM UNNEST(sequence(1, 9999)) x (a), UNNEST(sequence(1, 9999)) y (b), UNNEST(sequence(1, 9999)) z (c)";

  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.trino(directory);
  }

  private Write one(String select) {
    return new Write(
        warehouse.table("t"),
        columns("a bigint"),
        Layout.PLAIN,
        new Write.Whole(),
        List.of(select));
  }

  private String marker(LeaseOwner holder, Instant until) {
    return "CREATE VIEW %s COMMENT 'run old until %s' AS SELECT 1 AS held"
        .formatted(
            warehouse.places().internal(holder.name(Lease.MARKER)).sql(), until.toEpochMilli());
  }

  @Test
  void takingOverAnExpiredLeaseEndsItsStatementsAndDropsItsTables() throws InterruptedException {
    LeaseOwner old = new LeaseOwner("0123456789ab", 1, LeaseOwner.fresh().token());
    TableName staged = warehouse.places().internal(old.name(Lease.STAGED) + "_1");
    TableName ledger = warehouse.places().internal("staged_model_orders");
    Cluster cluster =
        new Cluster(warehouse.target(), warehouse.access(Mode.WRITE, Duration.ZERO), old);
    Cancellation cancellation = new Cancellation();
    try (RetryingClient client = cluster.connect("old", cancellation);
        RetryingClient busy = cluster.connect("old", cancellation)) {
      client.execute("CREATE SCHEMA " + quote(staged.schema()));
      client.execute("CREATE TABLE " + staged.sql() + " (a int)");
      client.execute("CREATE TABLE " + ledger.sql() + " (a int)");
      client.execute(marker(old, Instant.now().minusSeconds(1)));
      CompletableFuture<?> statement = CompletableFuture.runAsync(() -> busy.query(ENDLESS));
      while (client
          .query(
              "SELECT 1 FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE '%999_)) z%' AND source = "
                  + Sql.text(old.source())
                  + " AND query_id <> '' AND query NOT LIKE '%runtime%'")
          .isEmpty()) {
        Thread.sleep(50);
      }
      try (Engine engine = warehouse.open(Mode.WRITE);
          Session session = session(engine)) {
        assertThatThrownBy(statement::join).hasMessageContaining("no longer holds the target");
        assertThat(session.tables(staged.schema())).containsExactly(ledger);
      }
      assertThat(client.query("SHOW TABLES FROM " + quote(staged.schema())))
          .containsExactly(Row.of(ledger.name()));
    } finally {
      cancellation.cancel();
    }
  }

  @Test
  void onlyADeathOnThisMachineEndsALeaseEarly() throws IOException, InterruptedException {
    Process process = new ProcessBuilder("true").start();
    process.waitFor();
    LeaseOwner here = LeaseOwner.fresh();
    Instant later = Instant.now().plusSeconds(600);
    try (Engine engine = warehouse.open(Mode.SCRATCH);
        Session session = session(engine)) {
      session.scratch(columns("a int"));
      session.execute(marker(new LeaseOwner(here.machine(), process.pid(), here.token()), later));
      warehouse.open(Mode.WRITE).close();
      session.execute(marker(new LeaseOwner("0123456789ab", process.pid(), here.token()), later));
      assertThat(ending(Outcome.LOCKED, () -> warehouse.open(Mode.WRITE)))
          .hasMessageContaining("run old");
    }
  }

  @Test
  void aLeaseIsRenewedAndOnceLostPublishesNothing() throws InterruptedException {
    try (Engine engine = warehouse.with("lease_seconds", 6L).open(Mode.WRITE);
        Session session = session(engine);
        Publication publication = session.begin()) {
      publication.stage(one("SELECT 1"));
      Thread.sleep(6000);
      ending(Outcome.LOCKED, () -> warehouse.open(Mode.WRITE));
      String internal = quote(warehouse.places().internalSchema());
      String marker =
          session.query("SHOW TABLES FROM " + internal + " LIKE 'lease%'").get(0).text(0);
      session.execute("DROP VIEW " + internal + "." + marker);
      Thread.sleep(3000);
      assertThat(ending(Outcome.FAILED, publication::publish)).hasMessageContaining("lease");
      assertThat(session.columns(warehouse.table("t"))).isEmpty();
    }
  }

  /** The holder has not noticed yet, so only the statement itself can refuse. */
  @Test
  void aWriteThatStagesNothingCannotStartAfterATakeOver() {
    try (Engine engine = warehouse.open(Mode.WRITE);
        Session session = session(engine);
        Publication publication = session.begin()) {
      publication.stageUnread(one("SELECT 1"));
      String internal = quote(warehouse.places().internalSchema());
      List<Row> relations = session.query("SHOW TABLES FROM " + internal);
      assertThat(relations).hasSize(1);
      session.execute("DROP VIEW " + internal + "." + relations.get(0).text(0));
      assertThat(ending(Outcome.FAILED, publication::publish)).hasMessageContaining("lease_");
      assertThat(session.columns(warehouse.table("t"))).isEmpty();
    }
  }

  @Test
  void aScratchWarehouseLeavesARealSchemaAlone() {
    try (Engine engine = warehouse.open(Mode.SCRATCH);
        Session owner = session(engine)) {
      owner.create(warehouse.table("t"), columns("a int"), Layout.PLAIN);
      try (Engine other = warehouse.open(Mode.SCRATCH);
          Session session = session(other)) {
        ending(
            Outcome.FAILED,
            () -> session.create(warehouse.table("u"), columns("a int"), Layout.PLAIN));
      }
      assertThat(owner.query("SELECT * FROM " + warehouse.table("t").sql())).isEmpty();
    }
  }
}
