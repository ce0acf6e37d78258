package dev.grainline.plan;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The times at which a source's sensor can decide anything: those that are read by partitions which
 * a request may build for the first time, or close. What is stale waits for no sensor.
 */
public final class Undecided {
  /** As far as {@link Edge#reach} may go beyond what is needed, when it counts in months. */
  private static final int SLACK_DAYS = 4;

  private Undecided() {}

  /** A run only narrows these, so they may be asked for at any time during it. */
  public static IntervalSet of(Project project, Demand demand, States states, Ref source) {
    Set<Ref> downstream = project.graph().descendants(List.of(source));
    Map<Ref, IntervalSet> needed = new HashMap<>();
    List<Unit> units = project.units();
    for (int i = units.size() - 1; i >= 0; i--) {
      Unit unit = units.get(i);
      if (unit.members().stream().noneMatch(member -> downstream.contains(member.ref()))) {
        continue;
      }
      IntervalSet pending = pending(unit, demand, states);
      for (int j = unit.members().size() - 1; j >= 0; j--) {
        ModelNode model = unit.members().get(j);
        IntervalSet own =
            model.calendar().isPresent()
                ? pending
                : needed.getOrDefault(model.ref(), IntervalSet.EMPTY);
        model.edges().stream()
            .filter(Edge::gates)
            .forEach(
                edge -> needed.merge(edge.input(), needs(edge, own, project), IntervalSet::union));
      }
    }
    return needed.getOrDefault(source, IntervalSet.EMPTY);
  }

  private static IntervalSet pending(Unit unit, Demand demand, States states) {
    Optional<Calendar> calendar = unit.first().calendar();
    if (calendar.isEmpty()
        || unit.members().stream().noneMatch(member -> demand.involves(member.ref()))) {
      return IntervalSet.EMPTY;
    }
    IntervalSet span = IntervalSet.of(unit.first().timing().span());
    IntervalSet closed = span;
    IntervalSet reached = demand.of(unit).missing();
    for (ModelNode model : unit.members()) {
      NodeState state = states.get(model.ref());
      reached = reached.union(state.built());
      // A replacement starts empty, and one that was begun may be continued.
      boolean isKept =
          Edit.of(model, states) == Edit.NONE
              && states.get(States.rebuildOf(model.ref())).published().isEmpty();
      closed =
          isKept
              ? closed.intersect(state.built().minus(Availability.open(model, state.open())))
              : IntervalSet.EMPTY;
    }
    return reached.isEmpty()
        ? reached
        : calendar.get().cover(span.minus(closed).intersect(Interval.until(reached.end())));
  }

  private static IntervalSet needs(Edge edge, IntervalSet reader, Project project) {
    IntervalSet needed = edge.needs(reader, project.zone());
    ChronoUnit unit = edge.back().unit();
    return unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS
        ? needed.map(
            each -> new Interval(Interval.clamp(each.start().minusDays(SLACK_DAYS)), each.end()))
        : needed;
  }
}
