package dev.grainline.ingest;

import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.function.Function;

/** A source as it would be after a refresh. */
public interface Preview {
  /** The times that the refresh would report. */
  IntervalSet changed();

  /** What {@link Sources#ready} would then give. */
  IntervalSet ready(PartitionSize readerSize, Function<Interval, String> readySql);
}
