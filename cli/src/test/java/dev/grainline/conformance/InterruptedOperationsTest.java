package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.erase.Eraser;
import dev.grainline.erase.KeyList;
import dev.grainline.maintenance.Rollback;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A kill at any statement of {@code erase} or {@code rollback} is made good by going on. */
class InterruptedOperationsTest extends Conformance {
  private static final String HEADER = "who,seen_at,amount";
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";

  /** Longer than DuckDB's padding, which only the launcher clears: .ci/install-check holds that. */
  private static final String GONE = "bob-4711";

  private static TestProject events(TestProject p) {
    return p.source(
        "events",
        """
        path: data/*.csv
        time: seen_at
        on_bad_row: quarantine
        columns: {who: {type: varchar, entity: user}, seen_at: timestamp, amount: int}
        """);
  }

  /** Has rejects, totals with and without the key, and history of an earlier definition. */
  private TestProject shop() {
    TestProject p = events(project(TestEngine.DUCKDB));
    p.csv(
        "a.csv",
        HEADER,
        "ann,2024-01-01 10:00:00,1",
        GONE + ",2024-01-01 11:00:00,10",
        GONE + ",2024-01-02 11:00:00,oops",
        "ann,2024-01-02 11:00:00,2");
    p.model("clean", COPY);
    p.model(
        "totals",
        "materialization: cumulative\nfrom: ref.clean\ngrain: [who]\ncolumns: {spend: {agg: sum, of: amount}}");
    p.model(
        "daily",
        "materialization: rollup\nfrom: ref.clean\ngrain: []\ncolumns: {spend: {agg: sum, of: amount}, people: {agg: set, of: who}}");
    String kept = "materialization: incremental\nfrom: ref.clean\non_change: forward\n";
    p.model("kept", kept).call("run");
    p.model("kept", kept + "select: {who: who, amount: amount * 100}").call("run");
    return p;
  }

  private static boolean erases(Driver driver, int killAt) {
    KeyList keys = new KeyList();
    keys.add(GONE);
    return driver.finishes(
        killAt,
        (warehouse, listener) ->
            assertThat(new Eraser(warehouse, "user").erase(keys, false, listener).stale())
                .isEmpty());
  }

  @Test
  void repeatingAnErasureEndsAsOneThatWasNotKilled() throws IOException {
    TestProject p = shop();
    Path file = p.directory().resolve(".grainline/warehouse.duckdb");
    byte[] before = Files.readAllBytes(file);
    Map<String, List<String>> expected;
    try (Driver driver = new Driver(p, Faults.Mode.UNGUARDED)) {
      erases(driver, Driver.NEVER);
      expected = driver.visible(model -> true);
    }
    assertThat(expected.toString()).doesNotContain("bob", "amount=100");

    boolean isKilled = true;
    for (int killAt = 0; isKilled; killAt++) {
      Files.write(file, before);
      try (Driver driver = new Driver(p, Faults.Mode.UNGUARDED)) {
        isKilled = !erases(driver, killAt);
        erases(driver, Driver.NEVER);
        assertThat(driver.visible(model -> true)).as("killed at %d", killAt).isEqualTo(expected);
      }
      assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(GONE))
          .as("killed at %d", killAt)
          .isFalse();
      assertThat(isKilled || killAt > 15).isTrue();
    }
  }

  @Test
  void aRunAfterAKilledRollbackEndsAsIfThereHadBeenNone() {
    assume(Capability.TABLE_VERSIONS);
    TestProject p = events(project()).csv("a.csv", HEADER, "ann,2024-01-01 10:00:00,1");
    p.model("clean", COPY).call("run");
    String first = firstRun(p, "clean");
    p.csv("b.csv", HEADER, "ann,2024-01-01 11:00:00,2", "ann,2024-01-02 11:00:00,4").call("run");

    try (Driver driver = new Driver(p, Faults.Mode.NATIVE)) {
      Map<String, List<String>> latest = driver.visible(model -> true);
      int killAt = 0;
      for (; !rollsBack(driver, first, killAt); killAt++) {
        driver.catchUp();
        assertThat(driver.visible(model -> true)).as("killed at %d", killAt).isEqualTo(latest);
      }
      assertThat(killAt).isGreaterThan(2);
      driver.catchUp();

      // This one dies with the table restored, and the ledger not yet told.
      assertThat(rollsBack(driver, first, killAt - 1)).isFalse();
      rollsBack(driver, first, Driver.NEVER);
      assertThat(p.table("clean", "ds, amount")).containsExactly(row(jan(1), 1));
      driver.catchUp();
      assertThat(driver.visible(model -> true)).isEqualTo(latest);
    }
  }

  @Test
  void expiredRowsThatAKilledRollbackBroughtBackExpireAgain() {
    assume(Capability.TABLE_VERSIONS);
    TestProject p = events(project()).csv("a.csv", HEADER, "ann,2024-01-01 10:00:00,1");
    p.model("clean", COPY + "retention: 1 day").call("run");
    String first = firstRun(p, "clean");
    p.csv("b.csv", HEADER, "ann,2024-01-03 11:00:00,4").call("run").says("expired " + jan(1));

    try (Driver driver = new Driver(p, Faults.Mode.NATIVE)) {
      for (int killAt = 0; !p.table("clean", "ds").contains(row(jan(1))); killAt++) {
        assertThat(rollsBack(driver, first, killAt)).isFalse();
      }
      driver.catchUp();
    }
    assertThat(p.table("clean", "ds, amount")).containsExactly(row(jan(3), 4));
  }

  @Test
  void repeatingARollbackRestoresTheViewOfAnScd1ThatGoesForward() {
    assume(Capability.TABLE_VERSIONS);
    String latest =
        "materialization: scd1\nfrom: source.events\ngrain: [who]\nfeed: changes\non_change: forward\n";
    TestProject p = events(project()).csv("a.csv", HEADER, "ann,2024-01-01 10:00:00,1");
    p.model("latest", latest + "select: {who: who, amount: amount}").call("run");
    String first = firstRun(p, "latest");
    p.csv("b.csv", HEADER, "ann,2024-01-02 11:00:00,4");
    p.model("latest", latest + "select: {who: who, amount: amount, twice: amount * 2}").call("run");

    try (Driver driver = new Driver(p, Faults.Mode.NATIVE)) {
      int killAt = 0;
      while (!rollsBack(driver, first, killAt)) {
        killAt++;
      }
      assertThat(killAt).isGreaterThan(2);
    }
    assertThat(p.rows("select * from {{ref.latest}} t")).containsExactly(row("ann", 1));
  }

  private static String firstRun(TestProject p, String model) {
    return Rows.parse(p.call("history", model, "--format", "json").out()).get(0).get(0).toString();
  }

  private static boolean rollsBack(Driver driver, String runId, int killAt) {
    return driver.finishes(
        killAt,
        (warehouse, listener) ->
            Rollback.to(warehouse, warehouse.project().models().get(0), runId));
  }
}
