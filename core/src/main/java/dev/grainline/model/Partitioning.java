package dev.grainline.model;

import dev.grainline.time.PartitionSize;
import java.util.Optional;

/** The values of {@code partition}. */
public enum Partitioning {
  HOUR,
  DAY,
  WEEK,
  MONTH,
  YEAR,
  NONE;

  public Optional<PartitionSize> size() {
    return this == NONE ? Optional.empty() : Optional.of(PartitionSize.valueOf(name()));
  }
}
