package dev.grainline.run.internal.build;

import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.plan.Want;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;

/**
 * Marks stale the partitions whose chains of rows reach a stale time. It comes before anything that
 * clears a mark, so a kill loses none.
 */
final class ChainStarts {
  private final BuildContext build;
  private final Destination to;
  private final ModelNode model;
  private final ChainedRecipe recipe;
  private final Calendar calendar;
  private final NodeState state;

  private ChainStarts(BuildContext build, Destination to, ChainedRecipe recipe) {
    this.build = build;
    this.to = to;
    this.model = to.model();
    this.recipe = recipe;
    this.calendar = model.calendar().orElseThrow();
    this.state = build.states().get(to.key());
  }

  /** Marks them, and gives those that follow from what is wanted. */
  static IntervalSet mark(BuildContext build, Destination to, Want want) {
    return to.model().recipe() instanceof ChainedRecipe recipe
        ? new ChainStarts(build, to, recipe).mark(want)
        : IntervalSet.EMPTY;
  }

  private IntervalSet mark(Want want) {
    IntervalSet stale = state.stale().intersect(state.built());
    IntervalSet others = state.built().minus(calendar.cover(stale));
    if (stale.isEmpty() || others.isEmpty() || others.start().isAfter(stale.end())) {
      return IntervalSet.EMPTY;
    }
    List<Row> ends = lastLinks(before(stale.start()));
    IntervalSet all = IntervalSet.EMPTY;
    IntervalSet wanted = IntervalSet.EMPTY;
    for (Interval change : stale.intervals()) {
      LocalDateTime time = change.start();
      IntervalSet earlier = others.intersect(Interval.until(time));
      IntervalSet reached =
          IntervalSet.of(
                  ends.stream()
                      .filter(row -> !row.time(1).isBefore(before(time)))
                      .map(row -> calendar.partitionAt(row.time(0)))
                      .toList())
              .union(unseen(time, earlier))
              .intersect(earlier);
      all = all.union(reached);
      wanted = want.stale().overlaps(IntervalSet.of(change)) ? wanted.union(reached) : wanted;
    }
    // Marked at its end, a partition leads further back only by a chain that spans all of it.
    IntervalSet marks =
        IntervalSet.of(
            all.intervals().stream()
                .flatMap(range -> calendar.partitions(range).stream())
                .map(partition -> new Interval(partition.end().minusSeconds(1), partition.end()))
                .toList());
    if (!marks.isEmpty()) {
      build.bench().record(to.update(current -> current.staleAt(marks)));
    }
    return wanted;
  }

  /** Each partition with a chain that lasts until a time, and the time of its latest link. */
  private List<Row> lastLinks(LocalDateTime from) {
    TimeSql time = build.bench().context().time();
    String table = to.storage().sql();
    Column last =
        new Rows("", build.bench().describe("SELECT * FROM " + table + " AS chains"))
            .require(recipe.lastLink(), model.declared().origin());
    return build
        .bench()
        .session()
        .query(
            Sql.select(
                    List.of(TimeSql.DS, "max(" + time.wallClock(last.sql(), last.type()) + ")"),
                    table + " AS chains")
                + Sql.where(time.within(last, Interval.from(from)))
                + Sql.groupByFirst(1));
  }

  /** The table lacks the chains that expired or were set aside, so the input is asked for them. */
  private IntervalSet unseen(LocalDateTime time, IntervalSet earlier) {
    IntervalSet expired = state.expired().intersect(earlier);
    if (earlier.isEmpty() || (expired.isEmpty() && !model.quarantines())) {
      return IntervalSet.EMPTY;
    }
    Context context = build.bench().context();
    IntervalSet starts = recipe.reaching(context, time);
    LocalDateTime first = starts.isEmpty() ? time : Interval.earlier(time, starts.start());
    IntervalSet read = IntervalSet.of(new Interval(before(first), time));
    // A chain that leads into expired input may start anywhere before.
    boolean isCut =
        build.project().graph().ancestors(List.of(model.ref())).stream()
            .filter(input -> !input.equals(model.ref()))
            .anyMatch(input -> build.states().get(input).expired().overlaps(read));
    return calendar.cover(isCut ? starts.union(model.quarantines() ? earlier : expired) : starts);
  }

  private LocalDateTime before(LocalDateTime time) {
    return recipe.link().before(time, calendar.zone());
  }
}
