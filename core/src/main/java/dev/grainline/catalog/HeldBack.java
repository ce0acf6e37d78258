package dev.grainline.catalog;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.time.IntervalSet;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Finds the models that cannot go on because of a failure upstream, and the failures behind each.
 */
final class HeldBack {
  private final Project project;
  private final States states;
  private final Availability availability;

  /**
   * For each source and model, the times that it cannot give, by the failure that they are owed to.
   */
  private final Map<Ref, Map<Ref, IntervalSet>> lacking = new HashMap<>();

  HeldBack(Project project, States states) {
    this.project = project;
    this.states = states;
    this.availability = new Availability(project, states, (source, size) -> IntervalSet.ALL);
    project.sources().forEach(source -> lacking.put(source.ref(), own(source.ref(), false)));
    project.units().forEach(this::add);
  }

  /** The times at which a source or a model has failed, also in a rebuild that is under way. */
  static IntervalSet failed(States states, Ref ref) {
    IntervalSet own = states.get(ref).failed();
    return ref.isSource() ? own : own.union(states.get(States.rebuildOf(ref)).failed());
  }

  /** The others whose failure holds a model back, and its times that wait for each. */
  Map<Ref, IntervalSet> causes(Ref model) {
    Map<Ref, IntervalSet> causes = new TreeMap<>(lacking.getOrDefault(model, Map.of()));
    causes.remove(model);
    return causes;
  }

  private Map<Ref, IntervalSet> own(Ref ref, boolean isSequential) {
    IntervalSet failed = failed(states, ref);
    return new HashMap<>(
        failed.isEmpty() ? Map.of() : Map.of(ref, isSequential ? failed.onward() : failed));
  }

  /** Models that are published together wait for the inputs of each. */
  private void add(Unit unit) {
    for (ModelNode model : unit.members()) {
      Map<Ref, IntervalSet> lacks =
          own(model.ref(), model.calendar().isPresent() && unit.isSequential());
      for (Edge edge : unit.edges()) {
        Map<Ref, IntervalSet> upstream =
            lacking.getOrDefault(RejectsNode.owner(edge.input()), Map.of());
        if (!upstream.isEmpty() && availability.holdsBack(edge)) {
          upstream.forEach(
              (cause, times) -> {
                IntervalSet waiting = waiting(unit, model, edge.reach(times, project.zone()));
                if (!waiting.isEmpty()) {
                  lacks.merge(cause, waiting, IntervalSet::union);
                }
              });
        }
      }
      lacking.put(model.ref(), lacks);
    }
  }

  /** A partition that is built and right waits for nothing. */
  private IntervalSet waiting(Unit unit, ModelNode model, IntervalSet reached) {
    NodeState state = states.get(model.ref());
    return model
        .calendar()
        .map(
            calendar -> {
              IntervalSet done =
                  Edit.of(model, states) == Edit.REBUILD
                      ? IntervalSet.EMPTY
                      : state
                          .clean()
                          .union(state.expired())
                          .minus(Availability.open(model, state.open()));
              IntervalSet span = IntervalSet.of(model.timing().span());
              IntervalSet waiting = calendar.cover(reached.intersect(span)).minus(done);
              return unit.isSequential() ? waiting.onward().intersect(span) : waiting;
            })
        .orElse(reached);
  }
}
