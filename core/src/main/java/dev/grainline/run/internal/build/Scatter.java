package dev.grainline.run.internal.build;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Computes partitions that are not neighbours in one query. A few ranges, or some that lie far
 * apart, are each a branch of a union. Many that lie close are picked from the range around them.
 */
public record Scatter(ModelNode model, Dialect dialect) {
  /** So many literals make a statement of about 130 KB. */
  private static final int MOST_PARTITIONS = 4096;

  private static final int FEW_RANGES = 8;

  /** How many partitions may be read for each that is wanted. */
  private static final int MOST_READ = 24;

  /** Whether no partition of the model, and no test of one, depends on another of them. */
  boolean isPossible() {
    return !model.recipe().isSequential()
        && !model.timing().keepsVersions()
        && model.checks().stream()
            .noneMatch(
                check -> check.needsPartitions() || check.needsHistory() || check.spansTable());
  }

  /** The first of these partitions, as many as one query can take, and at most {@code most}. */
  public IntervalSet first(IntervalSet times, long most) {
    List<Interval> ranges = new ArrayList<>();
    long room = Math.min(Math.min(most, MOST_PARTITIONS), model.recipe().mostPartitions(dialect));
    for (int i = 0; i < times.intervals().size() && room > 0; i++) {
      Interval range = times.intervals().get(i);
      long length = calendar().count(range);
      ranges.add(
          length <= room
              ? range
              : new Interval(range.start(), calendar().plus(range.start(), room)));
      room -= length;
    }
    IntervalSet taken = IntervalSet.of(ranges);
    return isPicked(taken)
        ? taken
        : IntervalSet.of(ranges.stream().limit(dialect.mostBranches()).toList());
  }

  /** The rows of partitions that {@link #first} gave, or of any one range. */
  public Rows rows(Context context, IntervalSet times) {
    return rows(context, times, range -> model.rows(context, range));
  }

  /** The same, of any query that gives the {@code ds} of a range's partitions. */
  public Rows rows(Context context, IntervalSet times, Function<Interval, Rows> ofRange) {
    if (times.intervals().size() == 1) {
      return ofRange.apply(around(times));
    }
    if (isPicked(times)) {
      Rows all = ofRange.apply(around(times));
      return new Rows(
          "SELECT * FROM " + all.as("around") + Sql.where(holds(context.time(), calendar(), times)),
          all.columns());
    }
    List<Rows> branches = times.intervals().stream().map(ofRange).toList();
    List<Column> columns = branches.get(0).columns();
    if (!branches.stream().allMatch(branch -> branch.columns().equals(columns))) {
      throw GrainlineException.failed(model.name() + " has other columns in some partitions");
    }
    return new Rows(
        Sql.unionAll(
            branches.stream().map(branch -> "SELECT * FROM " + branch.as("part")).toList()),
        columns);
  }

  /** A condition that {@code ds} is one of these partitions. Its outer bounds prune. */
  public static String holds(TimeSql time, Calendar calendar, IntervalSet times) {
    Column ds = TimeSql.dsColumn(calendar.size());
    String bounds = time.within(ds, around(times));
    if (times.intervals().size() == 1) {
      return bounds;
    }
    return bounds
        + " AND "
        + (times.intervals().size() <= FEW_RANGES
            ? time.withinAny(ds, times.intervals())
            : times.intervals().stream()
                .flatMap(range -> calendar.partitions(range).stream())
                .map(partition -> time.ds(partition.start(), calendar.size()))
                .collect(joining(", ", ds.sql() + " IN (", ")")));
  }

  public static Interval around(IntervalSet times) {
    return times.intervals().size() == 1
        ? times.intervals().get(0)
        : new Interval(times.start(), times.end());
  }

  private boolean isPicked(IntervalSet times) {
    return times.intervals().size() > FEW_RANGES
        && model.recipe().mostPartitions(dialect) == Integer.MAX_VALUE
        && calendar().count(around(times)) <= MOST_READ * calendar().count(times);
  }

  private Calendar calendar() {
    return model.calendar().orElseThrow();
  }
}
