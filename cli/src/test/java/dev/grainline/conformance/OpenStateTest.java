package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What depends on the time of a run: the open partition, and observations. */
class OpenStateTest extends Conformance {
  @Test
  void anOpenPartitionReadsAsOfTheLatestState() {
    TestProject p = project().at("2024-01-02T12:00:00Z");
    p.events("1,2024-01-01 10:00:00,5,web", "1,2024-01-02 10:00:00,7,web");
    p.source(
        "events", p.read("sources/events.yml").replaceAll("(?m)^ready:.*$", "") + "\nready: clock");
    p.model(
        "totals",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}}");
    p.model(
        "seen",
        "materialization: incremental\npartial: true\nsql: select spend from {{as_of.totals}}");
    p.call("run");
    assertThat(p.table("seen", "ds, spend")).containsExactly(row(jan(1), 5), row(jan(2), 5));

    p.write("data/events/a.csv", p.read("data/events/a.csv").replace(",5,", ",6,")).call("run");
    assertThat(p.table("seen", "ds, spend")).containsExactly(row(jan(1), 6), row(jan(2), 6));
    p.call("run");
    assertThat(p.lastRun("seen").partitions()).isZero();

    p.at("2024-01-03T12:00:00Z").call("run");
    assertThat(p.table("seen", "ds, spend"))
        .containsExactly(row(jan(1), 6), row(jan(2), 13), row(jan(3), 13));
  }

  @Test
  void aClockThatIsSetBackCannotRewriteAnObservedHistory() {
    TestProject p =
        project().source("plans", "path: data/plans.csv\ncolumns: {id: int, plan: varchar}");
    p.model("history", "materialization: scd2\nfrom: source.plans\ngrain: [id]");
    p.csv("plans.csv", "id,plan", "1,free").at("2024-01-02T12:00:00Z").call("run");
    p.csv("plans.csv", "id,plan", "1,paid").at("2024-01-04T12:00:00Z").call("run");
    p.csv("plans.csv", "id,plan", "1,gold").at("2024-01-02T13:00:00Z");
    p.fails(1, "run").says("the clock says 2024-01-02 13:00:00", "2024-01-03");
    p.at("2024-01-04T01:00:00Z").call("run");
    assertThat(p.table("history", "plan, valid_from"))
        .containsExactly(row("free", jan(1)), row("gold", jan(3)));
  }
}
