package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Tests that are applied by the write itself, or left out, refuse what an audit refuses. */
class GuardTest extends Conformance {
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";
  private static final String GROUPED = "from: source.events\ngrain: [user_id]\nmaterialization: ";

  /** Each is broken by the second day alone. */
  private static final Map<String, String> MODELS =
      Map.of(
          "filled", COPY + "columns: {user_id: {tests: [not_null]}}",
          "listed", COPY + "columns: {device: {enum: [web]}}",
          "bounded", COPY + "columns: {amount: {tests: [{range: {min: 0}}]}}",
          "matching", COPY + "columns: {device: {tests: [{pattern: w.b}]}}",
          "holding", COPY + "tests: [{expression: amount > 0}]",
          "focused", COPY + "tests: [{expression: user_id is null, where: \"device = 'tv'\"}]",
          "summed",
              GROUPED + "rollup\ncolumns: {n: {agg: sum, of: amount, tests: [{range: {min: 0}}]}}",
          "keyed", GROUPED + "cumulative\ncolumns: {n: {agg: count}}");

  private TestProject threeDays() {
    TestProject p =
        project(TestEngine.DUCKDB)
            .events(
                "1," + jan(1) + " 09:00:00,1,web",
                "1," + jan(2) + " 09:00:00,-1,tv",
                "," + jan(2) + " 09:00:00,1,web",
                "1," + jan(3) + " 09:00:00,,");
    MODELS.forEach(p::model);
    return p;
  }

  @Test
  void eachRowTestRefusesItsPartitionAsAnAuditDoes() {
    TestProject audited = threeDays();
    audited.fails(1, "run");
    TestProject guarded = threeDays();
    try (Driver driver = new Driver(guarded, Faults.Mode.UNGUARDED)) {
      Driver.Ending ending = driver.run(Driver::everything, Driver.NEVER);
      assertThat(ending.outcome()).contains(Outcome.FAILED);
      assertThat(ending.errors()).noneMatch(error -> error.contains("a row fails"));
      Set<String> passing = new TreeSet<>();
      MODELS
          .keySet()
          .forEach(name -> passing.addAll(List.of(name + "/" + jan(1), name + "/" + jan(3))));
      passing.remove("keyed/" + jan(3));
      assertThat(driver.visible(model -> true).keySet()).isEqualTo(passing);
    }
    assertThat(guarded.call("status", "--format", "json").out())
        .isEqualTo(audited.call("status", "--format", "json").out());
  }

  @Test
  void anExprThatRepeatsRowsFailsTheGrain() {
    TestProject p = project(TestEngine.DUCKDB).events("1," + jan(1) + " 09:00:00,1,web");
    for (String kind : List.of("rollup", "cumulative")) {
      p.model(
          kind, GROUPED + kind + "\ncolumns: {n: {agg: count}, side: {expr: \"unnest([1, 2])\"}}");
      p.fails(1, "run", "-s", kind).says("duplicate user_id");
    }
  }

  /** As a real, 0.1 equals 0.1; as the double that is stored, it is more. */
  @Test
  void valuesAreJudgedAsStoredAndInTheProjectsZone() {
    TestProject p =
        project()
            .settings("time_zone: America/New_York")
            .execute(
                "CREATE TABLE seen AS SELECT CAST(0.1 AS real) AS share, CAST('2024-01-01 09:00:00-05:00' AS timestamp with time zone) AS seen_at");
    p.source("seen", "table: " + p.schema() + ".seen\ntime: seen_at");
    String copy = "materialization: incremental\nfrom: source.seen\n";
    p.model("zoned", copy + "tests: [{expression: extract(hour from seen_at) = 9}]");
    p.model(
        "widened",
        copy
            + "select: {part: cast(share as real)}\ncolumns: {part: {type: double, tests: [{range: {max: 0.1}}]}}");
    p.fails(1, "run").says("part is above 0.1");
    assertThat(p.lastRun("zoned").rows()).isEqualTo(1);
    p.call("test", "-s", "zoned");
  }
}
