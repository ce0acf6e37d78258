package dev.grainline.plan;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The replacement of a partitioned model's table by one that is built beside it.
 *
 * @param owed the partitions that the new table must have before it takes the old one's place
 * @param unsensed those of them that wait for no sensor, because their inputs are the same
 * @param initial the state in which the new table starts
 */
public record Rebuild(IntervalSet owed, IntervalSet unsensed, NodeState initial) {
  public static Rebuild of(
      ModelNode model, States states, Availability availability, TableName table, String shape) {
    NodeState old = states.get(model.ref());
    Calendar calendar = model.calendar().orElseThrow();
    Published next = Edit.published(model, table, shape, states);
    Optional<Published> before = old.published().filter(Published::hasPartitions);
    IntervalSet closed =
        old.open().map(open -> old.built().minus(Interval.from(open.start()))).orElse(old.built());
    if (!closed.isEmpty() && model.recipe().isSequential()) {
      closed = IntervalSet.of(Interval.until(closed.end()));
    }
    IntervalSet owed =
        before.isEmpty()
            ? IntervalSet.EMPTY
            : calendar.within(closed).intersect(model.timing().span());
    boolean hasSameInputs =
        before.filter(published -> inputs(published).equals(inputs(next))).isPresent();
    NodeState initial = NodeState.unbuilt(States.rebuildOf(model.ref()).name()).with(next);
    if (!old.expired().isEmpty() && !availability.isReplayable(model.ref())) {
      initial = initial.expiredAt(calendar.cover(old.expired()).intersect(model.timing().span()));
    }
    return new Rebuild(owed, hasSameInputs ? owed : IntervalSet.EMPTY, initial);
  }

  private static Set<Ref> inputs(Published published) {
    return published.edges().stream()
        .filter(Edge::gates)
        .map(Edge::input)
        .collect(Collectors.toSet());
  }
}
