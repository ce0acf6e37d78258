package dev.grainline.run.internal.build;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Planner;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.session.SourceSensors;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A backfill marks a range stale, and is then a run like any other. */
public final class Backfills {
  private Backfills() {}

  /**
   * Marks the selected models, unless one of them could not be computed again; tells which it was.
   */
  public static boolean mark(
      Warehouse warehouse, RunRecorder recorder, Demand demand, Interval range) {
    Project project = warehouse.project();
    States states = warehouse.states();
    Planner planner =
        new Planner(
            project,
            new Availability(project, states, new SourceSensors(warehouse)),
            warehouse.now());
    warnIfOutside(project, recorder, demand, range);
    List<Update> updates = new ArrayList<>();
    Map<Ref, IntervalSet> marked = new HashMap<>();
    for (ModelNode model : project.models()) {
      NodeState state = states.get(model.ref());
      if (!demand.of(model.ref()).isSelected() || state.published().isEmpty()) {
        continue;
      }
      IntervalSet times =
          model
              .calendar()
              .map(calendar -> calendar.cover(range))
              .map(state.built()::intersect)
              .orElse(IntervalSet.of(range));
      IntervalSet lost =
          model.calendar().isEmpty()
              ? IntervalSet.EMPTY
              : planner.irreplaceable(new Unit(List.of(model)), List.of(state)).intersect(times);
      if (!lost.isEmpty()) {
        String problem =
            model.calendar().orElseThrow().describe(lost)
                + " cannot be computed again: it needs rows that have expired under a retention";
        recorder.fail(
            model,
            problem,
            model.declared().path()
                + ": "
                + model.name()
                + ": "
                + problem
                + "\n  nothing was changed; backfill a later range");
      }
      marked.put(model.ref(), model.calendar().isPresent() ? times : IntervalSet.ALL);
      IntervalSet stale = model.isRetimed() ? times.union(IntervalSet.UNDATED) : times;
      updates.add(new Update(model.ref(), current -> current.staleAt(stale)));
    }
    if (recorder.hasFailures()) {
      return false;
    }
    try (Bench bench = warehouse.bench("ledger")) {
      bench.record(updates, List.of());
    }
    if (project.sources().stream().anyMatch(source -> SourceKeys.isRemote(source.declared()))) {
      revisitSources(warehouse, marked);
    }
    return true;
  }

  /** Has the rows that the marked times read, also through views, fetched again where copied. */
  private static void revisitSources(Warehouse warehouse, Map<Ref, IntervalSet> marked) {
    Project project = warehouse.project();
    List<Ref> order = new ArrayList<>(project.graph().order());
    Collections.reverse(order);
    for (Ref ref : order) {
      IntervalSet times = marked.getOrDefault(ref, IntervalSet.EMPTY);
      if (times.isEmpty()) {
        continue;
      }
      if (ref.isSource()) {
        warehouse.sources().revisit(ref, times);
      }
      for (Edge edge : project.node(ref).edges()) {
        if (edge.input().isSource()
            || project.node(edge.input()).timing().form() == Timing.Form.VIEW) {
          marked.merge(edge.input(), edge.needs(times, project.zone()), IntervalSet::union);
        }
      }
    }
  }

  private static void warnIfOutside(
      Project project, RunRecorder recorder, Demand demand, Interval range) {
    List<Interval> spans =
        project.models().stream()
            .filter(model -> demand.of(model.ref()).isSelected() && model.calendar().isPresent())
            .map(model -> model.timing().span())
            .toList();
    if (!spans.isEmpty() && IntervalSet.of(spans).intersect(range).isEmpty()) {
      recorder.say(
          RunListener.Level.WARNING,
          "no selected model has a partition in this range; check --from and --to against start and end");
    }
  }
}
