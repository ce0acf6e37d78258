package dev.grainline.ingest;

import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.function.Function;
import java.util.function.Supplier;

/** A source as it would be after a refresh. */
public interface Preview {
  /** The times that the refresh would report. */
  IntervalSet changed();

  /** What {@link Sources#ready} would then give. */
  IntervalSet ready(PartitionSize readerSize, Function<Interval, String> readySql);

  /** The same, where only the windows at some times matter; others may be left out. */
  default IntervalSet ready(
      PartitionSize readerSize, Function<Interval, String> readySql, Supplier<IntervalSet> among) {
    return ready(readerSize, readySql);
  }
}
