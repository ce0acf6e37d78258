package dev.grainline.run.internal.compare;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.Session;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Want;
import dev.grainline.plan.Work;
import dev.grainline.project.Unit;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;

/**
 * A sequential model is a reader of its own partitions, so a stale one restates all that follow.
 * This computes the stale ones aside first, from the earliest on, and takes those that come out as
 * they are for clean. It writes no row, so a kill can only leave a partition stale.
 */
public final class SequenceNarrowing {
  private static final int MOST_PARTITIONS = 32;

  private SequenceNarrowing() {}

  /** Takes such partitions out of the stale ones, and tells whether there were any. */
  public static boolean settle(BuildContext build, Unit unit, Want want, Work work) {
    ModelNode model = unit.first();
    if (!want.isCatchUp() || unit.members().size() > 1 || !goesByItsEdges(build, model)) {
      return false;
    }
    NodeState state = build.state(model);
    Calendar calendar = model.calendar().orElseThrow();
    IntervalSet whole =
        work.ranges()
            .intersect(state.built())
            .minus(state.expired())
            .minus(Availability.open(model, state.open()));
    // What follows an expired partition starts from rows that are not there.
    IntervalSet stale =
        whole
            .intersect(calendar.cover(state.stale()))
            .minus(work.ranges().intersect(state.expired()).onward());
    // With all of them stale, there is none to spare.
    if (stale.isEmpty() || !stale.start().equals(work.ranges().start()) || stale.equals(whole)) {
      return false;
    }
    IntervalSet same = stale.intersect(Interval.until(firstChange(build, model, stale)));
    if (!same.isEmpty()) {
      build.bench().record(new Update(model.ref(), current -> current.settled(same)));
    }
    return !same.isEmpty();
  }

  /** Whether a partition depends on only the one before it and its edges, and so do its tests. */
  private static boolean goesByItsEdges(BuildContext build, ModelNode model) {
    return model.recipe().isSequential()
        && (model.recipe().isGrid()
            || model.recipe().inputs().stream().anyMatch(Input::readsPrevious))
        && !model.quarantines()
        && !build.states().loan().floors().containsKey(model.ref())
        && model.edges().stream().noneMatch(edge -> edge.mode() == Edge.Mode.TESTED);
  }

  /** A change mostly shows in the first partition, so that one is tried alone. */
  private static LocalDateTime firstChange(BuildContext build, ModelNode model, IntervalSet stale) {
    Calendar calendar = model.calendar().orElseThrow();
    int step = 1;
    for (Interval range : stale.intervals()) {
      for (LocalDateTime from = range.start(); from.isBefore(range.end()); ) {
        Interval next =
            new Interval(from, Interval.earlier(range.end(), calendar.plus(from, step)));
        IntervalSet differing = IntervalSet.of(next).minus(same(build, model, next));
        if (!differing.isEmpty()) {
          return differing.start();
        }
        from = next.end();
        step = Math.min(MOST_PARTITIONS, model.recipe().mostPartitions(build.bench().dialect()));
      }
    }
    return Interval.END;
  }

  private static IntervalSet same(BuildContext build, ModelNode model, Interval range) {
    Session session = build.bench().session();
    String table = build.bench().table(model).sql();
    Context context = build.bench().context().withSelf(table);
    try {
      Rows rows = model.rows(context, range);
      return new RelationPair(session, table, session, Sql.subquery(rows.select()))
          .same(
              List.of(rows.columns()),
              new RowGroups.Partitions(model.calendar().orElseThrow(), context.time()),
              IntervalSet.of(range))
          .get(0);
    } catch (EngineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      // Building the range finds the partition at fault, and reports it.
      return IntervalSet.EMPTY;
    }
  }
}
