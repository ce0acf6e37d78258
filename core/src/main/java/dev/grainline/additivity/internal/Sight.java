package dev.grainline.additivity.internal;

import dev.grainline.additivity.Profile;
import java.util.List;

/**
 * How one partition of hand-written SQL sees a relation.
 *
 * @param time the column that places the relation's rows
 * @param otherNames what may qualify its columns, beside the name in its tag
 */
public record Sight(Profile profile, Window window, String time, List<String> otherNames) {
  /** Which of the relation's rows a partition reads. */
  public enum Window {
    /** Those of one of the relation's partitions, which no other reads. */
    OWN,
    /** Those of several of the relation's partitions, which no other reads. */
    LONGER,
    /** Its own and earlier ones. */
    LOOKBACK,
    /** Its state at the partition's end. */
    AS_OF,
    WHOLE
  }
}
