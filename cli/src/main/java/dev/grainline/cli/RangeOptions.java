package dev.grainline.cli;

import dev.grainline.api.BackfillOptions;
import dev.grainline.api.DayOrHour;
import dev.grainline.diagnostic.GrainlineException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name partitions from one through another. */
final class RangeOptions {
  @Option(
      names = "--from",
      paramLabel = "DATE",
      converter = Converters.Date.class,
      order = 10,
      description = "The first day (2024-01-31) or hour (2024-01-31T10).")
  private @Nullable DayOrHour from;

  @Option(
      names = "--to",
      paramLabel = "DATE",
      converter = Converters.Date.class,
      order = 11,
      description = "The last day or hour, inclusive.")
  private @Nullable DayOrHour to;

  boolean isGiven() {
    return from != null || to != null;
  }

  Optional<DayOrHour> from() {
    return Optional.ofNullable(from);
  }

  Optional<DayOrHour> to() {
    return Optional.ofNullable(to);
  }

  void requireBoth() {
    if (from == null || to == null) {
      throw GrainlineException.invalid(
          "a backfill needs both --from and --to, as in: --from 2024-01-01 --to 2024-01-31");
    }
  }

  BackfillOptions backfill() {
    requireBoth();
    return new BackfillOptions(from().orElseThrow(), to().orElseThrow());
  }
}
