package dev.grainline.run.internal.table;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Forecast;
import dev.grainline.plan.Obstacle;
import dev.grainline.plan.Step;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.run.internal.build.UnitBuild;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a run would do that its forecast does not list.
 *
 * @param states the ledger as the run finds it
 * @param gone the models whose tables someone has dropped
 */
public record HousekeepingPlan(
    Project project, States states, Demand demand, Forecast forecast, Set<Ref> gone) {
  /**
   * Lists them.
   *
   * @param forecaster forecasts the same request from another ledger
   */
  public List<Step> steps(Function<States, Forecast> forecaster) {
    Map<Ref, IntervalSet> planned = new HashMap<>();
    forecast
        .steps()
        .forEach(step -> planned.merge(step.model(), step.ranges(), IntervalSet::union));
    List<Step> moves = project.models().stream().flatMap(model -> move(model).stream()).toList();
    List<Step> steps = new ArrayList<>(moves);
    for (Step step : afterMoves(moves, forecaster)) {
      if (!planned.containsKey(step.model())) {
        planned.put(step.model(), step.ranges());
        steps.add(
            new Step(
                step.model(),
                step.calendar(),
                step.ranges(),
                step.partitions(),
                "stale: an input moves"));
      }
    }
    for (Ref ref : project.graph().order()) {
      retest(project.node(ref), planned.getOrDefault(ref, IntervalSet.EMPTY)).ifPresent(steps::add);
    }
    for (Unit unit : project.units()) {
      failure(unit)
          .ifPresentOrElse(
              steps::add,
              () -> unit.members().forEach(model -> blocked(model).ifPresent(steps::add)));
    }
    return steps;
  }

  private Optional<Step> move(ModelNode model) {
    return TableNames.misplaced(project, states, model)
        .filter(unused -> forecast.reaches(model.ref()))
        .map(old -> step(model, "moves from " + old.table() + " to " + project.table(model)));
  }

  /** A move makes stale what reads the whole of the table. */
  private List<Step> afterMoves(List<Step> moves, Function<States, Forecast> forecaster) {
    if (moves.isEmpty()) {
      return List.of();
    }
    States moved = states.copy();
    moves.forEach(
        move -> moved.apply(moved.changing(move.model(), IntervalSet.UNDATED, project.zone())));
    return forecaster.apply(moved).steps();
  }

  /** What is computed is tested anyway, so only rows that stay make a step. */
  private Optional<Step> retest(Node node, IntervalSet planned) {
    NodeState state = states.get(node.ref());
    if (node.checks().isEmpty() || state.tests().equals(Audits.fingerprint(node))) {
      return Optional.empty();
    }
    boolean keepsRows;
    if (node instanceof ModelNode model) {
      Edit edit = Edit.of(model, states);
      IntervalSet rows =
          model.calendar().map(calendar -> calendar.within(state.clean())).orElse(IntervalSet.ALL);
      keepsRows =
          forecast.reaches(model.ref())
              && (edit == Edit.NONE || edit == Edit.FORWARD)
              && !planned.covers(rows);
    } else {
      keepsRows =
          demand.involves(node.ref()) && !(state.tests().isEmpty() && state.failed().isEmpty());
    }
    String why = state.tests().isEmpty() ? "it has yet to pass" : "its tests changed";
    return keepsRows
        ? Optional.of(step(node, "tests what is there again: " + why))
        : Optional.empty();
  }

  private Optional<Step> failure(Unit unit) {
    return UnitBuild.unbuiltParent(unit, demand, states)
        .map(
            parent ->
                gone.contains(parent)
                    ? "the table of " + parent + " was dropped, and it is not selected"
                    : parent + " has not been built, and is not selected")
        .map(
            why ->
                step(
                    unit.first(), "fails: " + why + "; select it too: -s +" + unit.first().name()));
  }

  private Optional<Step> blocked(ModelNode model) {
    String from =
        forecast
            .work(model.ref())
            .flatMap(work -> work.obstacle(Obstacle.Cause.TROUBLED))
            .map(
                obstacle -> " for " + model.calendar().orElseThrow().describe(obstacle.partition()))
            .orElse("");
    return forecast
        .blocker(model.ref())
        .map(
            input ->
                step(
                    model,
                    "blocked: "
                        + FailureMessages.troubled(input)
                        + (input.isSource() ? "" : from)));
  }

  private static Step step(Node node, String reason) {
    return new Step(node.ref(), node.calendar(), IntervalSet.EMPTY, 0, reason);
  }
}
