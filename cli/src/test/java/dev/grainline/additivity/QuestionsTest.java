package dev.grainline.additivity;

import static dev.grainline.conformance.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.CommandResult;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.Rows;
import dev.grainline.conformance.TestProject;
import org.junit.jupiter.api.Test;

/** What {@code query} makes of counts over a cumulative, and which rollup it finds. */
class QuestionsTest extends Conformance {
  private TestProject visits() {
    return project()
        .events(
            "1,2024-01-01 10:00:00,4,ios",
            "2,2024-01-01 11:00:00,6,web",
            "1,2024-01-02 10:00:00,7,web",
            "3,2024-01-31 10:00:00,1,web");
  }

  private static CommandResult ask(TestProject p, int status, String question) {
    return p.fails(status, ("query " + question + " --format json").split(" "));
  }

  @Test
  void eventsOfACumulativeAddOverTime() {
    TestProject p = visits();
    p.model(
        "users",
        """
        materialization: cumulative
        from: source.events
        grain: [user_id]
        columns:
          cohort: {agg: min, of: ds}
          bits: {agg: bits, window: 7 days}
          state: {agg: growth}
          age: {expr: "date_diff('day', cohort, ds)"}
        """);
    String counts =
        """
        materialization: rollup
        from: ref.users
        grain: [age]
        columns:
          known: {agg: count}
          fresh: {agg: count, where: "state = 'new'"}
          active: {agg: count, where: bits % 2 = 1}
        """;
    p.model("counts", counts).call("run");
    assertThat(Rows.parse(ask(p, 0, "counts --measure fresh").neverSays("last partition").out()))
        .containsExactly(row(3));
    assertThat(Rows.parse(ask(p, 0, "counts --measure known").says("last partition").out()))
        .containsExactly(row(3));
    ask(p, 2, "counts --measure active --by age")
        .says("age is computed from ds", "{active: {over_time: sum}}");
    ask(p, 2, "counts --measure active --where age=1").says("age is computed from ds");

    p.model(
        "counts",
        counts + "additivity: {measures: {active: {over_time: sum}, known: {adds: it is so}}}");
    assertThat(Rows.parse(ask(p, 0, "counts --measure active --by age").out()))
        .startsWith(row(0, 3), row(1, 1));
    p.write("grainline.yml", p.read("grainline.yml") + "\nadditivity: strict\n").call("run");
    assertThat(p.lastRun("counts").partitions()).isZero();
  }

  @Test
  void aQuestionFindsTheSmallestRollupThatAnswersIt() {
    TestProject p = visits();
    String fine =
        "materialization: rollup\nfrom: source.events\ngrain: [device]\ncolumns: {spend: {agg: sum, of: amount}, users: {agg: count_distinct, of: user_id%s}}\n";
    p.model("plain", fine.formatted("")).model("sets", fine.formatted(", store: set"));
    String coarse =
        "materialization: rollup\nfrom: ref.sets\ngrain: []\ncolumns: {spend: {agg: combine, of: spend}}\n";
    p.model("monthly", coarse + "partition: month").model("late", coarse + "start: 2024-01-20");
    ask(p, 2, "--measure spend").says("is published");
    p.call("run");
    assertThat(Rows.parse(ask(p, 0, "--measure spend").says("reading monthly").out()))
        .containsExactly(row(18));
    assertThat(Rows.parse(ask(p, 0, "--measure users").says("reading sets").out()))
        .containsExactly(row(3));
    ask(p, 0, "--measure spend --per day").says("reading plain");
    ask(p, 0, "--measure spend --where device='web'").says("reading plain");
    ask(p, 2, "--measure spent").says("did you mean");
    ask(p, 2, "--measure spend --by user_id").says("no rollup can answer", "monthly");

    p.model("late", coarse + "where: device = 'web'");
    ask(p, 2, "--measure spend")
        .says("different ways", "late: sum(amount) of source.events where device = 'web'", "plain");
  }
}
