package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.plan.Request;
import dev.grainline.run.Warehouse;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.Locale;

/** Refuses, before anything is built, a command that would compute absurdly many partitions. */
public final class PartitionLimit {
  /** Twenty-two years of hours. A start in the wrong century is the usual way past it. */
  private static final long MOST_PARTITIONS = 200_000;

  private PartitionLimit() {}

  public static void check(Warehouse warehouse, Request request) {
    if (request instanceof Request.Restate) {
      return;
    }
    LocalDateTime end =
        request instanceof Request.Backfill backfill
            ? backfill.range().end()
            : ((Request.CatchUp) request).through().map(Interval::end).orElse(Interval.END);
    Interval past = Interval.until(Interval.earlier(end, warehouse.now()));
    for (ModelNode model : warehouse.project().models()) {
      if (request.models().contains(model.ref()) && model.calendar().isPresent()) {
        Calendar calendar = model.calendar().get();
        long count =
            calendar.count(
                calendar.within(
                    IntervalSet.of(model.timing().span().intersect(past))
                        .minus(warehouse.states().get(model.ref()).built())));
        if (count > MOST_PARTITIONS) {
          throw GrainlineException.invalid(
              String.format(
                  Locale.ROOT,
                  "%s: %s has %,d partitions to build since its start, and the limit for one model in one command is %,d\n"
                      + "  check start, use longer partitions, or build in steps with --date",
                  model.declared().path(),
                  model.name(),
                  count,
                  MOST_PARTITIONS));
        }
      }
    }
  }
}
