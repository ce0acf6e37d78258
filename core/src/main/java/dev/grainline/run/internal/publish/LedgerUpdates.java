package dev.grainline.run.internal.publish;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.sql.Column;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the ledger is told around one publish.
 *
 * @param before what may be believed early: which times are about to change
 * @param after what is true only once the rows are published
 */
record LedgerUpdates(List<Update> before, List<Update> after) {
  /**
   * The marks for a range of partitions.
   *
   * @param open the range's last partition, if it is not ready
   * @param readers gives the marks of what was built from the times that are written
   */
  static LedgerUpdates ofPartitions(
      States states,
      Destination to,
      IntervalSet times,
      Optional<Interval> open,
      Function<IntervalSet, List<Update>> readers) {
    NodeState state = states.get(to.key());
    Calendar calendar = to.model().calendar().orElseThrow();

    // A partition that only expired comes back as it was.
    IntervalSet changed = times.minus(state.expired().minus(calendar.cover(state.stale())));
    List<Update> before = new ArrayList<>();
    if (!to.isReplacement()) {
      before.addAll(readers.apply(changed));
    }
    IntervalSet following =
        changed.isEmpty()
            ? changed
            : leaning(to.model(), state).intersect(Interval.from(times.start())).minus(times);
    // An open partition is noted as such now, or a kill would leave it looking closed.
    before.add(
        to.update(
            current ->
                current.touched(changed).staleAt(following).withOpen(open.or(current::open))));
    return new LedgerUpdates(before, List.of(to.update(current -> current.cleaned(times, open))));
  }

  /**
   * The partitions that depend on what earlier ones do. An open one reads {@code as_of} the state
   * that the closed one before it read, if there is no later.
   */
  private static IntervalSet leaning(ModelNode model, NodeState state) {
    if (model.recipe().isSequential()) {
      return state.built();
    }
    return model.readsAsOf() ? Availability.open(model, state.open()) : IntervalSet.EMPTY;
  }

  /** A table passes on the times at which its inputs changed; a re-timed one is compared later. */
  static LedgerUpdates ofWhole(
      States states,
      Destination to,
      List<Column> columns,
      Function<IntervalSet, List<Update>> readers) {
    ModelNode model = to.model();
    NodeState state = states.get(model.ref());
    String shape = columns.toString();
    boolean isSame =
        Edit.of(model, states) == Edit.NONE
            && state.published().orElseThrow().shape().equals(shape);
    IntervalSet changed = isSame ? state.stale().union(IntervalSet.UNDATED) : IntervalSet.ALL;
    List<Update> before = new ArrayList<>(readers.apply(changed));
    before.add(
        to.update(
            current ->
                current.staleAt(changed).change(old -> isSame ? old : old.withDefinition(""))));
    Published made = Edit.published(model, to.table(), shape, states);
    Published published =
        made.with(
            made.imprint()
                .with(
                    state
                        .published()
                        .filter(old -> isSame)
                        .flatMap(old -> old.imprint().columns())));
    Update after =
        to.update(
            current ->
                current
                    .cleaned(IntervalSet.ALL, Optional.empty())
                    .with(published)
                    .withTests(Audits.fingerprint(model))
                    .staleAt(model.isRetimed() ? IntervalSet.UNDATED : IntervalSet.EMPTY));
    return new LedgerUpdates(before, List.of(after));
  }
}
