package dev.grainline.jdbc;

import static dev.grainline.jdbc.Warehouse.columns;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access.Mode;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opening, holding, cancelling and closing a target. */
public abstract class AccessSuite {
  protected Warehouse warehouse;

  protected abstract Warehouse warehouse(Path directory);

  @BeforeEach
  void choose(@TempDir Path directory) {
    warehouse = warehouse(directory);
  }

  /** A query that takes hours, with a column named endless. */
  protected String endless(Dialect dialect) {
    return "SELECT sum((a + b + c + d) %% 7) AS endless FROM %1$s w (a), %1$s x (b), %1$s y (c), %1$s z (d)"
        .formatted("UNNEST(" + dialect.sequence(1, 5000) + ")");
  }

  protected static Session session(Engine engine) {
    return engine.session("test", statement -> {});
  }

  protected static GrainlineException ending(Outcome outcome, Runnable work) {
    GrainlineException thrown =
        org.junit.jupiter.api.Assertions.assertThrows(GrainlineException.class, work::run);
    assertThat(thrown.outcome()).as(thrown.getMessage()).isEqualTo(outcome);
    assertThat(thrown.getMessage()).doesNotContain("Exception", "java.");
    return thrown;
  }

  @Test
  void readingCreatesNothing() {
    try (Engine engine = warehouse.open(Mode.READ);
        Session session = session(engine)) {
      assertThat(session.tables(warehouse.places().internalSchema())).isEmpty();
      assertThat(session.columns(warehouse.table("t"))).isEmpty();
    }
    assertThat(warehouse.directory()).isEmptyDirectory();
  }

  @Test
  void aSecondWriterIsRefusedOrWaits() {
    CompletableFuture<Engine> waiting;
    try (Engine first = warehouse.open(Mode.WRITE);
        Session session = session(first)) {
      waiting =
          CompletableFuture.supplyAsync(() -> warehouse.open(Mode.WRITE, Duration.ofMinutes(2)));
      assertThat(ending(Outcome.LOCKED, () -> warehouse.open(Mode.WRITE)))
          .hasMessageContaining("--wait");
      session.create(warehouse.table("t"), columns("a int"), Layout.PLAIN);
      assertThat(waiting).isNotDone();
    }
    try (Engine second = waiting.join();
        Session session = session(second)) {
      assertThat(session.columns(warehouse.table("t"))).isPresent();
    }
  }

  @Test
  void aScratchWarehouseIsGoneAfterClosing() {
    try (Engine engine = warehouse.open(Mode.SCRATCH);
        Session session = session(engine)) {
      session.create(warehouse.table("t"), columns("a int"), Layout.PLAIN);
    }
    try (Engine engine = warehouse.open(Mode.READ);
        Session session = session(engine)) {
      assertThat(session.tables(warehouse.places().schema())).isEmpty();
    }
  }

  @Test
  void cancellingStopsAWriteAndFreesTheTarget() throws InterruptedException {
    CountDownLatch started = new CountDownLatch(1);
    try (Engine engine = warehouse.open(Mode.WRITE);
        Session session =
            engine.session(
                "slow",
                statement -> {
                  if (statement.contains("endless")) {
                    started.countDown();
                  }
                })) {
      String endless = endless(engine.dialect());
      CompletableFuture<?> writing =
          CompletableFuture.runAsync(
              () ->
                  ending(
                      Outcome.CANCELLED,
                      () -> {
                        try (Publication publication = session.begin()) {
                          publication.stage(
                              new Write(
                                  warehouse.table("t"),
                                  columns("a bigint"),
                                  Layout.PLAIN,
                                  new Write.Whole(),
                                  List.of(endless)));
                        }
                      }));
      started.await();
      Thread.sleep(300);
      engine.cancel();
      writing.join();
      ending(Outcome.CANCELLED, () -> session.query("SELECT 1"));
    }
    try (Engine engine = warehouse.open(Mode.WRITE);
        Session session = session(engine)) {
      assertThat(session.columns(warehouse.table("t"))).isEmpty();
    }
  }
}
