package dev.grainline.run.internal.publish;

import dev.grainline.engine.EngineException;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.Additions;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.materialization.internal.MatchingRecipe;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Want;
import dev.grainline.plan.Work;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.build.Scatter;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Narrows what late events make stale. An edge knows only their times, and so reaches every
 * partition within range of them, while their keys belong to few. Where events were only added,
 * their keys show which partitions they cannot have changed. Of the rest, one query finds those
 * whose stored rows are still right. Neither are written or tested again, and their readers stay as
 * they are. Nothing is remembered between runs, so a kill can only leave a partition stale.
 */
public final class LateEventNarrowing {
  private final Bench bench;
  private final ModelNode model;
  private final Calendar calendar;
  private final Scatter scatter;

  private LateEventNarrowing(Bench bench, ModelNode model) {
    this.bench = bench;
    this.model = model;
    this.calendar = model.calendar().orElseThrow();
    this.scatter = new Scatter(model, bench.dialect());
  }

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

    LateEventNarrowing narrowing = new LateEventNarrowing(build.bench(), model);
    Additions.Cause cause = build.states().additions(model.ref());
    IntervalSet unmatched =
        mayDrift(build.project(), model)
            ? IntervalSet.EMPTY
            : narrowing.unmatched(
                stale.minus(calendar.cover(state.stale().minus(cause.stale()))), cause.added());
    IntervalSet same =
        unmatched.union(narrowing.leftOut(stale.minus(unmatched), narrowing::differing));
    if (!same.isEmpty()) {
      build.bench().record(new Update(model.ref(), current -> current.settled(same)));
    }
    return !same.isEmpty();
  }

  /** Whether a partition may come out otherwise than it did, though nothing has marked it. */
  private static boolean mayDrift(Project project, ModelNode model) {
    return Edit.goesForward(model)
        || project.outsideReads().isLive(model.ref())
        || model.edges().stream().anyMatch(edge -> edge.mode() == Edge.Mode.WHOLE);
  }

  /** Of some partitions that are stale only for added rows, those in which no row matches one. */
  private IntervalSet unmatched(IntervalSet partitions, Map<Ref, IntervalSet> added) {
    if (!(model.recipe() instanceof MatchingRecipe recipe)
        || !added.keySet().stream().allMatch(recipe::onlyMatches)) {
      return IntervalSet.EMPTY;
    }
    IntervalSet unmatched = partitions;
    for (Map.Entry<Ref, IntervalSet> events : added.entrySet()) {
      Context context = bench.context();

      unmatched =
          leftOut(
              unmatched,
              times ->
                  scatter
                      .rows(
                          context,
                          times,
                          range ->
                              recipe.matched(context, range, events.getKey(), events.getValue()))
                      .select());
    }
    return unmatched;
  }

  /**
   * A query for those of some partitions whose stored rows are not the ones that they should have.
   */
  private String differing(IntervalSet times) {
    Context context = bench.context();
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
    return "SELECT ds FROM "
        + Sql.subquery(Sql.unionAll(sides))
        + " AS digests\nGROUP BY ds\nHAVING count(*) = 1 OR min(digest) <> max(digest)";
  }

  /**
   * The partitions that a query does not name, when it is asked about as many at a time as it can
   * take.
   */
  private IntervalSet leftOut(IntervalSet partitions, Function<IntervalSet, String> query) {
    IntervalSet leftOut = IntervalSet.EMPTY;
    IntervalSet unasked = partitions;
    while (!unasked.isEmpty()) {
      IntervalSet next =
          model.recipe().isSequential()
              ? IntervalSet.of(unasked.intervals().get(0))
              : scatter.first(unasked, Long.MAX_VALUE);
      leftOut = leftOut.union(next.minus(named(next, query)));
      unasked = unasked.minus(next);
    }
    return leftOut;
  }

  private IntervalSet named(IntervalSet times, Function<IntervalSet, String> query) {
    try {
      return IntervalSet.of(
          bench.session().query(query.apply(times)).stream()
              .map(row -> calendar.partitionAt(row.time(0)))
              .toList());
    } catch (EngineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      // Building the range finds the partition at fault, and reports it.
      return times;
    }
  }
}
