package dev.grainline.run.internal.publish;

import dev.grainline.engine.EngineException;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.plan.Want;
import dev.grainline.plan.Work;
import dev.grainline.project.Unit;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.build.Scatter;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Narrows what late events make stale. An edge knows only their times, and so reaches every
 * partition within range of them, while their keys belong to few. One query finds the partitions
 * whose stored rows are still right; those are not written or tested again, and their readers stay
 * as they are. Nothing is remembered between runs, so a kill can only leave a partition stale.
 */
public final class LateEventNarrowing {
  private LateEventNarrowing() {}

  /** Takes such partitions out of the stale ones, and tells whether there were any. */
  public static boolean settle(BuildContext build, Unit unit, Want want, Work work) {
    ModelNode model = unit.first();
    if (!want.isCatchUp()
        || unit.members().size() > 1
        || model.quarantines()
        || !(model.recipe() instanceof ChainedRecipe
            || model.edges().stream().anyMatch(Edge::bringsEvents))) {
      return false;
    }
    NodeState state = build.state(model);
    Calendar calendar = model.calendar().orElseThrow();
    IntervalSet open =
        calendar.cover(
            IntervalSet.of(
                Stream.concat(state.open().stream(), work.open().stream())
                    .map(each -> calendar.partitionAt(each.start()))
                    .toList()));
    IntervalSet stale =
        work.ranges()
            .intersect(calendar.cover(state.stale()))
            .intersect(state.built())
            .minus(state.expired())
            .minus(open);
    IntervalSet same = same(build.bench(), model, stale);
    if (!same.isEmpty()) {
      build.bench().record(new Update(model.ref(), current -> current.settled(same)));
    }
    return !same.isEmpty();
  }

  private static IntervalSet same(Bench bench, ModelNode model, IntervalSet stale) {
    Scatter scatter = new Scatter(model, bench.dialect());
    IntervalSet same = IntervalSet.EMPTY;
    IntervalSet left = stale;
    while (!left.isEmpty()) {
      IntervalSet next =
          model.recipe().isSequential()
              ? IntervalSet.of(left.intervals().get(0))
              : scatter.first(left, Long.MAX_VALUE);
      same = same.union(same(bench, scatter, next));
      left = left.minus(next);
    }
    return same;
  }

  private static IntervalSet same(Bench bench, Scatter scatter, IntervalSet times) {
    ModelNode model = scatter.model();
    Calendar calendar = model.calendar().orElseThrow();
    Context context = bench.context();
    try {
      Rows rows = scatter.rows(context, times);
      String digests =
          "SELECT ds, " + bench.dialect().digestOfValues(rows.columns()) + " AS digest FROM ";
      List<String> sides =
          Stream.of(
                  rows.as("computed"),
                  context.cut(model, Scatter.around(times))
                      + " AS published"
                      + Sql.where(Scatter.holds(context.time(), calendar, times)))
              .map(side -> digests + side + " GROUP BY ds")
              .toList();
      String differing =
          "SELECT ds FROM "
              + Sql.subquery(Sql.unionAll(sides))
              + " AS digests\nGROUP BY ds\nHAVING count(*) = 1 OR min(digest) <> max(digest)";
      return times.minus(
          IntervalSet.of(
              bench.session().query(differing).stream()
                  .map(row -> calendar.partitionAt(row.time(0)))
                  .toList()));
    } catch (EngineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      // Building the range finds the partition at fault, and reports it.
      return IntervalSet.EMPTY;
    }
  }
}
