package dev.grainline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Node;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Planning, with no database. */
class ForecastTest extends Conformance {
  private static final LocalDateTime START = LocalDateTime.of(2024, 1, 1, 0, 0);
  private static final Interval THREE_YEARS = new Interval(START, START.plusYears(3));

  @Test
  void twoThousandHourlyModelsArePlannedByTheirGaps() {
    TestProject files = project(TestEngine.DUCKDB).events("1,2024-01-01 09:00:00,1,web");
    for (int i = 0; i < 2_000; i++) {
      files.model(
          "m" + i,
          "materialization: incremental\npartition: hour\nfrom: "
              + (i < 10 ? "source.events" : "ref.m" + i / 10));
    }
    Project project = load(files);
    Interval late = new Interval(START.plusDays(400), START.plusDays(400).plusHours(1));

    assertThat(steps(project, new States(Map.of()), IntervalSet.EMPTY))
        .hasSize(2_000)
        .allSatisfy(step -> assertThat(step.ranges().intervals()).containsExactly(THREE_YEARS));
    assertThat(steps(project, built(project), IntervalSet.EMPTY)).isEmpty();
    assertThat(steps(project, built(project), IntervalSet.of(late)))
        .hasSize(2_000)
        .allSatisfy(step -> assertThat(step.ranges().intervals()).containsExactly(late));
  }

  @Test
  void aChangeReachesAsFarAsEachReaderLooks() {
    TestProject files = project(TestEngine.DUCKDB).events("1,2024-01-01 09:00:00,1,web");
    files.model(
        "a_month",
        "materialization: incremental\nreads: {source.events: {lookback: 1 month}}\nsql: select 1 as n from {{source.events}} e");
    files.model(
        "b_running",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\npartition: month");
    Project project = load(files);
    LocalDateTime changed = LocalDateTime.of(2024, 1, 30, 9, 0);

    List<Step> steps =
        steps(project, built(project), IntervalSet.of(new Interval(changed, changed.plusHours(1))));

    // 29 February looks back to 29 January.
    assertThat(
            steps
                .get(0)
                .ranges()
                .covers(
                    IntervalSet.of(
                        new Interval(changed.withHour(0), LocalDateTime.of(2024, 3, 1, 0, 0)))))
        .isTrue();
    assertThat(steps.get(0).partitions()).isLessThan(36);
    assertThat(steps.get(1).ranges().intervals()).containsExactly(THREE_YEARS);
  }

  private static Project load(TestProject files) {
    return Project.load(files.directory(), new LoadOptions(Optional.empty(), Map.of(), Map.of()));
  }

  private static States built(Project project) {
    States none = new States(Map.of());
    return new States(
        project.models().stream()
            .collect(
                Collectors.toMap(
                    Node::ref,
                    model ->
                        NodeState.unbuilt(model.name())
                            .with(Edit.published(model, project.table(model), "", none))
                            .cleaned(IntervalSet.of(THREE_YEARS), Optional.empty()))));
  }

  private static List<Step> steps(Project project, States states, IntervalSet changed) {
    Request all =
        new Request.CatchUp(
            project.models().stream().map(Node::ref).collect(Collectors.toSet()), Optional.empty());
    return new Forecast(
            project,
            states,
            new Demand(project, all, states),
            source -> changed,
            (source, size) -> IntervalSet.of(THREE_YEARS),
            THREE_YEARS.end().plusDays(1))
        .steps();
  }
}
