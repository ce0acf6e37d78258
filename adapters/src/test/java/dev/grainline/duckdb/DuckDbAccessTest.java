package dev.grainline.duckdb;

import static dev.grainline.jdbc.Warehouse.columns;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access.Mode;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.jdbc.AccessSuite;
import dev.grainline.jdbc.Warehouse;
import dev.grainline.sql.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

class DuckDbAccessTest extends AccessSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }

  /** Holds the warehouse of the given project until its input ends. */
  public static void main(String[] arguments) throws IOException {
    try (Engine engine = Warehouse.duckDb(Path.of(arguments[0])).open(Mode.WRITE)) {
      System.out.println(engine.dialect().name());
      System.in.readAllBytes();
    }
  }

  @Test
  void cancellingStopsAStatementThatOthersFollow() throws InterruptedException {
    for (boolean isRead : List.of(false, true)) {
      CountDownLatch started = new CountDownLatch(1);
      try (Engine engine = warehouse.open(Mode.WRITE);
          Session session = engine.session("slow", statement -> started.countDown())) {
        String both = endless(engine.dialect()) + "; SELECT 1";
        Runnable send =
            isRead
                ? () -> session.streamLarge(both, columns -> {}, row -> {})
                : () -> session.execute(both);
        CompletableFuture<?> running =
            CompletableFuture.runAsync(() -> ending(Outcome.CANCELLED, send));
        started.await();
        Thread.sleep(300);
        engine.cancel();
        running.join();
      }
    }
  }

  private Process writer() throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Xmx256m",
            "-cp",
            System.getProperty("java.class.path"),
            getClass().getName(),
            warehouse.directory().toString())
        .start();
  }

  @Test
  void aReaderKeepsOtherProcessesOutAfterOtherReadersHaveLeft() throws IOException {
    warehouse.open(Mode.WRITE).close();
    try (Engine engine = warehouse.open(Mode.READ);
        Session session = session(engine)) {
      for (int i = 0; i < 3; i++) {
        warehouse.open(Mode.READ).close();
      }
      Process writer = writer();
      writer.getOutputStream().close();
      assertThat(new String(writer.getErrorStream().readAllBytes(), UTF_8))
          .contains("holds the lock");
      assertThat(session.query("SELECT 1")).containsExactly(Row.of(1L));
    }
    warehouse.open(Mode.WRITE).close();
  }

  @Test
  void aFileIsHeldUnderEachOfItsPaths() throws IOException {
    Path folder = Files.createDirectory(warehouse.directory().resolve("real"));
    Files.createSymbolicLink(folder.resolveSibling("link"), folder);
    Files.createSymbolicLink(folder.resolve("alias.duckdb"), folder.resolve("w.duckdb"));
    try (Engine unused = warehouse.with("path", "real/w.duckdb").open(Mode.WRITE)) {
      for (String path : List.of("link/w.duckdb", "real/alias.duckdb")) {
        ending(Outcome.LOCKED, () -> warehouse.with("path", path).open(Mode.WRITE).close());
        ending(Outcome.LOCKED, () -> warehouse.with("path", path).open(Mode.READ).close());
      }
    }
  }

  @Test
  void anotherProcessHoldsTheFileUntilItDies() throws IOException {
    Process holder = writer();
    try {
      assertThat(holder.inputReader(UTF_8).readLine()).isEqualTo("duckdb");
      ending(Outcome.LOCKED, () -> warehouse.open(Mode.WRITE));
      ending(Outcome.LOCKED, () -> warehouse.open(Mode.READ));
    } finally {
      holder.destroyForcibly();
    }
    warehouse.open(Mode.WRITE, Duration.ofMinutes(1)).close();
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.ValueSource(strings = {"main", "analytics", "memory"})
  void theFileMayBeNamedLikeASchema(String name) {
    Warehouse named = warehouse.with("path", "it's here/" + name + ".duckdb");
    TableName table = new TableName(name, "t");
    try (Engine engine = named.open(Mode.WRITE);
        Session session = session(engine)) {
      session.create(table, columns("a int"), Layout.PLAIN);
      session.load(table, columns("a int"), List.of(Row.of(1L)).iterator());
      session.storage().reclaim();
    }
    try (Engine engine = named.open(Mode.READ);
        Session session = session(engine)) {
      assertThat(session.query("SELECT a FROM " + table.sql())).containsExactly(Row.of(1L));
      ending(Outcome.FAILED, () -> session.drop(table));
    }
  }

  @Test
  void aLoadJoinsThePublication() {
    TableName log = warehouse.table("log");
    try (Engine engine = warehouse.open(Mode.WRITE);
        Session session = session(engine)) {
      session.create(log, columns("a int"), Layout.PLAIN);
      Publication publication = session.begin();
      session.load(log, columns("a int"), List.of(Row.of(1L)).iterator());
      publication.close();
      assertThat(session.query("SELECT * FROM " + log.sql())).isEmpty();
    }
  }

  @Test
  void spillsWhatMemoryCannotHold() {
    try (Engine engine =
            warehouse.with("memory_limit", "64MB").with("threads", 1L).open(Mode.READ);
        Session session = session(engine)) {
      assertThat(
              session.query(
                  "SELECT count(*) FROM (SELECT DISTINCT i, i + 1, i + 2 FROM range(3000000) t (i))"))
          .containsExactly(Row.of(3_000_000L));
    }
  }

  @Test
  void explainsBadSettingsAndFiles() throws IOException {
    assertThat(
            ending(
                Outcome.INVALID, () -> warehouse.with("memory_limit", "plenty").open(Mode.WRITE)))
        .hasMessageContaining("memory_limit");
    Files.writeString(warehouse.directory().resolve("notes.csv"), "a\n1\n");
    assertThat(ending(Outcome.FAILED, () -> warehouse.with("path", "notes.csv").open(Mode.WRITE)))
        .hasMessageContaining("notes.csv");
    assertThat(warehouse.directory().resolve("notes.csv")).hasContent("a\n1\n");
  }
}
