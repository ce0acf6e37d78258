package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Digests;
import dev.grainline.ingest.Observations;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Want;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.internal.ZoneClock;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looks at the inputs whose changes no edge can place in time: re-timed ones, and observed ones.
 */
public final class InputChanges {
  public static final String OBSERVATIONS = "observed";
  static final String DIGESTS = "digests";

  private InputChanges() {}

  /** Marks stale the partitions in which a re-timed model's input differs from what it was. */
  static void compare(BuildContext build, ModelNode model, boolean isForced) {
    Bench bench = build.bench();
    boolean isDue = isForced || build.state(model).stale().overlaps(IntervalSet.UNDATED);
    if (!model.isRetimed() || !isDue) {
      return;
    }
    List<Ref> keys =
        Stream.of(model.ref(), States.rebuildOf(model.ref()))
            .filter(key -> build.states().get(key).published().isPresent())
            .toList();
    List<Input> inputs = model.recipe().inputs();
    for (int i = 0; i < inputs.size(); i++) {
      Input input = inputs.get(i);
      TableName digests = bench.internal(DIGESTS + (i == 0 ? "" : i + 1), model.ref());
      input
          .retimed(bench.context())
          .ifPresent(
              rows ->
                  Digests.compare(
                      bench.session(),
                      digests,
                      Sql.subquery(rows.select()),
                      input.timeColumn(rows).orElseThrow(),
                      build.project().zone(),
                      changed ->
                          bench.record(
                              keys.stream().map(key -> stale(key, model, changed)).toList(),
                              List.of())));
    }
    bench.record(
        keys.stream()
            .map(key -> new Update(key, state -> state.settled(IntervalSet.UNDATED)))
            .toList(),
        List.of());
  }

  /**
   * Marks stale what was built from the times at which a re-timed view or table differs.
   *
   * @param isPassedOn whether its readers are marked already, so that only its digests are renewed
   */
  static void compareWhole(BuildContext build, ModelNode model, boolean isPassedOn) {
    Bench bench = build.bench();
    Digests.compare(
        bench.session(),
        bench.internal(DIGESTS, model.ref()),
        bench.relation(model),
        bench.context().timeColumn(model),
        build.project().zone(),
        changed -> bench.changing(model.ref(), isPassedOn ? IntervalSet.EMPTY : changed));
  }

  /** Records what an observed input holds now, as the extract of the latest closed partition. */
  static void observe(BuildContext build, ModelNode model, Want want) {
    Optional<Input> input = model.observed();
    if (input.isEmpty()) {
      return;
    }
    Calendar calendar = model.calendar().orElseThrow();
    LocalDateTime now = ZoneClock.of(calendar.zone()).reached(build.warehouse().clock().instant());
    Interval latest = calendar.partitionAt(calendar.floor(now).minusSeconds(1));
    IntervalSet partition = IntervalSet.of(latest).intersect(model.timing().span());
    if (!want.missing().overlaps(partition)) {
      return;
    }
    Bench bench = build.bench();
    refuseThePast(build, model, now);
    // Its identity, which names the table of observations, is settled before that table is.
    bench.record(new Update(model.ref(), state -> state));
    Rows seen = bench.context().describe(input.get().observable(bench.context()));
    Observations.record(
        bench.session(),
        bench.internal(OBSERVATIONS, model.ref()),
        Sql.subquery(bench.unerased(seen, EntityKeys.beforeSelect(model.declared())).select()),
        latest,
        calendar.size(),
        calendar.zone(),
        () ->
            bench.record(
                Stream.of(model.ref(), States.rebuildOf(model.ref()))
                    .filter(key -> build.states().get(key).published().isPresent())
                    .map(
                        key ->
                            new Update(
                                key, state -> state.staleAt(partition.intersect(state.built()))))
                    .toList(),
                List.of()));
    bench.forgetColumns();
    MissingExtracts.tell(build, model, partition);
  }

  /**
   * A partition is observed only once it has closed, so one that ends after now shows that the
   * clock went back. An observation of no rows is known only by its built partition.
   */
  private static void refuseThePast(BuildContext build, ModelNode model, LocalDateTime now) {
    Bench bench = build.bench();
    Calendar calendar = model.calendar().orElseThrow();
    NodeState state = build.state(model);
    IntervalSet closed =
        state
            .built()
            .minus(state.open().map(open -> Interval.from(open.start())).orElse(Interval.UNDATED));
    TableName table = bench.internal(OBSERVATIONS, model.ref());
    Optional<LocalDateTime> end =
        Stream.concat(
                Observations.end(bench.session(), table, calendar.zone()).stream(),
                closed.intervals().stream()
                    .filter(
                        built -> built.hasStart() && Edit.of(model, build.states()) == Edit.NONE)
                    .map(Interval::end))
            .filter(now::isBefore)
            .max(Comparator.naturalOrder());
    if (end.isPresent()) {
      throw GrainlineException.failed(
          model.declared().origin(),
          "the clock says %s, but %s has observed its input for %s: observing now would rewrite its past"
              .formatted(
                  Sql.clockText(now.withNano(0)),
                  model.name(),
                  calendar.name(end.get().minusSeconds(1))),
          "set the clock right. If it was ahead then, wait until that partition has closed, or delete the later rows of %s and drop the model's table"
              .formatted(table));
    }
  }

  private static Update stale(Ref key, ModelNode model, IntervalSet changed) {
    IntervalSet reached = model.recipe().reachOfRetimed(changed);
    boolean isChained = model.recipe() instanceof ChainedRecipe;
    return new Update(
        key,
        state ->
            state.staleAt(
                isChained ? Edge.noted(reached, state.built()) : reached.intersect(state.built())));
  }
}
