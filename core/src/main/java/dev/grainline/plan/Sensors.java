package dev.grainline.plan;

import dev.grainline.materialization.SourceNode;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;

/** Tells how far sources are ready. */
public interface Sensors {
  /** The windows of this size for which a timed source's sensor passes. */
  IntervalSet ready(SourceNode source, PartitionSize size);
}
