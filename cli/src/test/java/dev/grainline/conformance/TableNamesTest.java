package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that change their names, or that someone drops. */
class TableNamesTest extends Conformance {
  private static final String[] EVENTS = {
    "1,2024-01-01 09:00:00,10,web", "1,2024-01-02 09:00:00,5,ios"
  };
  private static final Map<String, String> KINDS =
      Map.of(
          "view", "",
          "table", "",
          "incremental", "tests: [{expression: n > 0, severity: quarantine}]\n",
          "scd1", "feed: changes\ngrain: [user_id]\n");

  private static void model(TestProject p, String name, String kind, int n, String alias) {
    p.model(
        name,
        "materialization: %s\nfrom: source.events\nselect: {user_id: user_id, n: '%d'}\nalias: %s\n%s"
            .formatted(kind, n, alias, KINDS.get(kind)));
  }

  private static TestProject pair(TestProject p, String first, String second, String x, String y) {
    model(p, "one", first, 1, x);
    model(p, "two", second, 2, y);
    return p;
  }

  private static Object shownAs(TestProject p, String table) {
    return p.value("SELECT DISTINCT n FROM " + p.schema() + "." + table);
  }

  @ParameterizedTest
  @CsvSource({"incremental,scd1", "view,view", "view,table", "table,incremental"})
  void twoModelsSwapTheirNames(String first, String second) {
    TestProject p =
        project(second.equals("scd1") ? TestEngine.current() : TestEngine.DUCKDB).events(EVENTS);
    pair(p, first, second, "x", "y").model("reader", "from: ref.one").call("run");

    pair(p, first, second, "y", "x").fails(1, "run", "-s", "one").says("-s one two");
    assertThat(shownAs(p, "y")).isEqualTo(2L);
    p.call("run");

    assertThat(List.of(shownAs(p, "x"), shownAs(p, "y"), shownAs(p, "reader")))
        .containsExactly(2L, 1L, 1L);
    assertThat(p.lastRun("two").rows()).isZero();
    assertThat(p.tablesIn(p.schema()).toString()).doesNotContain("moving");
  }

  @Test
  void aNewModelTakesTheNameThatAnotherLeaves() {
    TestProject p = project(TestEngine.DUCKDB).events(EVENTS);
    model(p, "two", "incremental", 2, "live");
    p.call("run");

    pair(p, "incremental", "incremental", "live", "retired").call("run", "--threads", "1");

    assertThat(List.of(shownAs(p, "live"), shownAs(p, "retired"))).containsExactly(1L, 2L);
    assertThat(p.lastRun("two").partitions()).isZero();
  }

  @ParameterizedTest(name = "{0} threads")
  @ValueSource(ints = {1, 4})
  void aKillDuringASwapLosesNoRows(int threads) {
    boolean isKilled = true;
    for (int killAt = 0; isKilled; killAt++) {
      TestProject p = project(TestEngine.DUCKDB).events(EVENTS);
      try (Driver driver =
          new Driver(pair(p, "scd1", "incremental", "x", "y"), Faults.Mode.UNGUARDED, threads)) {
        driver.catchUp();
        pair(p, "scd1", "incremental", "y", "x");
        isKilled = driver.run(Driver::everything, killAt).outcome().isEmpty();
        driver.catchUp();
      }
      assertThat(p.lastRun("one").partitions() + p.lastRun("two").partitions())
          .as("killed at %d", killAt)
          .isZero();
      assertThat(p.rows("SELECT DISTINCT x.n, y.n AS m FROM x, y LEFT JOIN x__rejects ON true"))
          .containsExactly(row(2, 1));
    }
  }

  @Test
  void planAndStatusSeeWhatWasDropped() {
    TestProject p = pair(project().events(EVENTS), "incremental", "scd1", "one", "two");
    p.model("total", "materialization: table\nsql: select count(*) as n from {{ref.one}} t")
        .call("run");
    p.execute("DROP TABLE one", "DROP VIEW two");

    assertThat(Rows.parse(p.call("plan", "--format", "json").out()).toString())
        .contains(
            "2024-01-01..2024-01-02",
            "its table was dropped",
            "its view was dropped",
            "ref.one changed");
    assertThat(
            Rows.parse(p.call("status", "--format", "json").out()).stream()
                .map(status -> row(status.get(0), status.get(2))))
        .containsExactly(row("one", "missing"), row("total", "stale"), row("two", "done"));

    p.call("run");
    assertThat(p.lastRun("one").partitions()).isEqualTo(2);
    assertThat(p.lastRun("total").partitions()).isEqualTo(1);
    assertThat(Rows.parse(p.call("plan", "--format", "json").out())).isEmpty();
  }

  @Test
  void theRejectsOfADroppedTableGoWithIt() {
    TestProject p = project(TestEngine.DUCKDB).events(EVENTS);
    String copy =
        "materialization: incremental\nfrom: source.events\ntests: [{expression: amount > 5, severity: quarantine}]\n";
    p.model("copy", copy).call("run");

    p.execute("DROP TABLE copy")
        .model("copy", copy + "select: {amount: amount, made_on: device}")
        .call("run");

    assertThat(p.table("copy__rejects", "made_on")).containsExactly(row("ios"));
  }
}
