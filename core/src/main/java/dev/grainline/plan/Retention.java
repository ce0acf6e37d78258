package dev.grainline.plan;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.Optional;

/** Which partitions are old enough to be dropped. */
public final class Retention {
  private Retention() {}

  /** The built partitions that are further behind the newest than the model keeps. */
  static IntervalSet due(ModelNode model, NodeState state) {
    Optional<Span> retention = model.declared().find(ModelKeys.RETENTION);
    if (retention.isEmpty() || model.calendar().isEmpty() || state.built().isEmpty()) {
      return IntervalSet.EMPTY;
    }
    Calendar calendar = model.calendar().get();
    LocalDateTime newest = calendar.plus(state.built().end(), -1);
    return state
        .built()
        .intersect(
            Interval.until(calendar.ceiling(retention.get().before(newest, calendar.zone()))));
  }

  /**
   * The partitions to drop now. Rows that could not be computed again stay for as long as a reader
   * has yet to read them.
   */
  public static IntervalSet expiring(
      Project project, ModelNode model, States states, Availability availability) {
    NodeState state = states.get(model.ref());
    IntervalSet due = due(model, state);
    if (due.isEmpty()) {
      return due;
    }
    Calendar calendar = model.calendar().orElseThrow();
    IntervalSet unfinished = calendar.cover(state.stale()).intersect(state.expired());
    IntervalSet needed = calendar.cover(state.stale().union(state.failed()));
    if (model.recipe().isSequential() && !needed.minus(state.expired()).isEmpty()) {
      needed =
          IntervalSet.of(Interval.from(calendar.plus(needed.minus(state.expired()).start(), -1)));
    }
    if (availability.isReplayable(model.ref())) {
      unfinished = IntervalSet.EMPTY;
    } else {
      needed = needed.union(calendar.cover(unread(project, model.ref(), states)));
    }
    return due.minus(state.expired()).minus(needed).union(unfinished);
  }

  private static IntervalSet unread(Project project, Ref input, States states) {
    IntervalSet needed = IntervalSet.EMPTY;
    for (Ref child : project.graph().children(input)) {
      Node reader = project.node(child);
      NodeState state = states.get(child);
      IntervalSet pending =
          reader.calendar().isEmpty()
              ? unread(project, child, states)
              : IntervalSet.of(reader.timing().span())
                  .minus(state.built())
                  .union(state.stale())
                  .union(Availability.open(reader, state));
      for (Edge edge : reader.edges()) {
        if (edge.input().equals(input) && Availability.readsByTime(edge)) {
          needed =
              needed.union(
                  edge.needs(
                      reader.calendar().map(calendar -> calendar.cover(pending)).orElse(pending),
                      project.zone()));
        }
      }
    }
    return needed;
  }
}
