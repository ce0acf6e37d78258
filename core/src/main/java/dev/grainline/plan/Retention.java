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
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which partitions are old enough to be dropped. */
public final class Retention {
  private Retention() {}

  /** The built partitions that are further behind the newest than the model keeps. */
  static IntervalSet due(Project project, ModelNode model, NodeState state) {
    Optional<Span> retention = model.declared().find(ModelKeys.RETENTION);
    if (retention.isEmpty()
        || model.calendar().isEmpty()
        || state.built().isEmpty()
        || comparingReader(project, model).isPresent()) {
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
    IntervalSet due = due(project, model, state);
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

  /** The partitions to drop because the model now ends before them, if they can be built again. */
  public static IntervalSet pastEnd(ModelNode model, NodeState state, Availability availability) {
    IntervalSet past = state.built().intersect(Interval.from(model.timing().span().end()));
    if (past.isEmpty() || model.timing().keepsVersions()) {
      return IntervalSet.EMPTY;
    }
    Calendar calendar = model.calendar().orElseThrow();
    // What has expired for good stays known as such, so that readers keep what they made of it.
    IntervalSet lost = availability.isReplayable(model.ref()) ? IntervalSet.EMPTY : state.expired();
    for (Edge edge : model.edges()) {
      if (Availability.readsByTime(edge)) {
        lost =
            lost.union(
                calendar.cover(edge.reach(availability.lost(edge.input()), calendar.zone())));
      }
    }
    lost = lost.intersect(past);
    // In a sequence, those before a partition that stays lead up to it.
    return past.minus(
        model.recipe().isSequential() && !lost.isEmpty()
            ? IntervalSet.of(Interval.until(lost.end()))
            : lost);
  }

  /**
   * For a model with a retention, a partitioned reader that is re-timed from it, directly or
   * through views and tables. Any of the reader's partitions may need any row, so none can expire.
   */
  public static Optional<Ref> comparingReader(Project project, ModelNode model) {
    if (model.declared().find(ModelKeys.RETENTION).isEmpty()) {
      return Optional.empty();
    }
    record Reached(Ref ref, boolean isCompared) {}
    Deque<Reached> open = new ArrayDeque<>(List.of(new Reached(model.ref(), false)));
    Set<Reached> seen = new HashSet<>();
    while (!open.isEmpty()) {
      Reached input = open.remove();
      for (Ref child : project.graph().children(input.ref())) {
        Node reader = project.node(child);
        for (Edge edge : reader.edges()) {
          boolean compares = edge.mode() == Edge.Mode.COMPARED;
          if (!edge.input().equals(input.ref()) || !(compares || Availability.readsByTime(edge))) {
            continue;
          }
          Reached next = new Reached(child, input.isCompared() || compares);
          if (reader.calendar().isEmpty() && seen.add(next)) {
            open.add(next);
          } else if (reader.calendar().isPresent() && next.isCompared()) {
            return Optional.of(child);
          }
        }
      }
    }
    return Optional.empty();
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
                  .union(Availability.open(reader, state.open()));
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
