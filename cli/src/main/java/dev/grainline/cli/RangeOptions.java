package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.time.Interval;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name partitions from one through another. */
final class RangeOptions {
  @Option(
      names = "--from",
      paramLabel = "DATE",
      converter = Converters.DayOrHour.class,
      order = 10,
      description = "The first day (2024-01-31) or hour (2024-01-31T10).")
  private @Nullable Interval from;

  @Option(
      names = "--to",
      paramLabel = "DATE",
      converter = Converters.DayOrHour.class,
      order = 11,
      description = "The last day or hour, inclusive.")
  private @Nullable Interval to;

  boolean isGiven() {
    return from != null || to != null;
  }

  /** The start, if it was given with no end. */
  Optional<Interval> onlyFrom() {
    return Optional.ofNullable(to == null ? from : null);
  }

  /** The range, which is open at an end that was not given. */
  Interval open() {
    Interval range =
        new Interval(
            from == null ? Interval.BEGINNING : from.start(), to == null ? Interval.END : to.end());
    if (range.isEmpty()) {
      throw GrainlineException.invalid("--from is after --to: swap them");
    }
    return range;
  }

  Interval closed() {
    if (from == null || to == null) {
      throw GrainlineException.invalid(
          "a backfill needs both --from and --to, as in: --from 2024-01-01 --to 2024-01-31");
    }
    return open();
  }
}
