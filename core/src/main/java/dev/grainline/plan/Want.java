package dev.grainline.plan;

import dev.grainline.internal.Internal;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;

/**
 * What a request asks of one model.
 *
 * @param missing the partitions to build if they are ready
 * @param stale the partitions to compute again if they are stale
 * @param required the partitions that were asked for by date, and so must be ready
 * @param revived the expired partitions that a reader needs
 * @param isSelected whether the model may be built for the first time, or take on an edit
 */
public record Want(
    IntervalSet missing,
    IntervalSet stale,
    IntervalSet required,
    IntervalSet revived,
    boolean isSelected) {
  static final Want NOTHING =
      new Want(IntervalSet.EMPTY, IntervalSet.EMPTY, IntervalSet.EMPTY, IntervalSet.EMPTY, false);

  Want and(Want other) {
    return new Want(
        missing.union(other.missing),
        stale.union(other.stale),
        required.union(other.required),
        revived.union(other.revived),
        isSelected || other.isSelected);
  }

  /** The same, and these partitions too, whether they are missing or stale. */
  public Want also(IntervalSet partitions) {
    return and(new Want(partitions, partitions, IntervalSet.EMPTY, IntervalSet.EMPTY, false));
  }

  /**
   * Whether it is of a run. A backfill asks for no more than a range, and redoes all it reaches.
   */
  @Internal
  public boolean isCatchUp() {
    return !missing.isEmpty() && missing.start().equals(Interval.BEGINNING);
  }
}
