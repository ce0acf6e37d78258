package dev.grainline.additivity;

import dev.grainline.time.PartitionSize;
import java.util.Locale;
import java.util.Optional;

/** How long one entity holds exactly one value of a dimension. */
public enum Stay {
  NEVER,
  HOUR,
  DAY,
  WEEK,
  MONTH,
  YEAR,
  ALWAYS;

  /** As long as a partition of this size; with no size, all of time. */
  public static Stay of(Optional<PartitionSize> size) {
    return size.map(each -> valueOf(each.name())).orElse(ALWAYS);
  }

  Optional<PartitionSize> size() {
    return this == NEVER || this == ALWAYS
        ? Optional.empty()
        : Optional.of(PartitionSize.valueOf(name()));
  }

  /** Whether each window of the other lies within one of these. A week lies in no month. */
  boolean contains(Stay other) {
    return this == ALWAYS
        || other == NEVER
        || size().flatMap(own -> other.size().filter(each -> each.tiles(own))).isPresent();
  }

  /** The longest that both contain. */
  Stay and(Stay other) {
    if (contains(other)) {
      return other;
    }
    return other.contains(this) ? this : DAY;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
