package dev.grainline.additivity;

import java.util.List;
import java.util.Set;

/**
 * The groups that rows are merged into.
 *
 * @param name the model that merges them, or the one that a query reads
 * @param time what becomes of the input's partitions
 * @param span how much time the rows of one group come from
 * @param hasDs whether the groups are by partition
 */
public record Groups(
    String name, List<String> grain, Time time, Stay span, boolean hasDs, Asker asker) {
  /** What becomes of the input's partitions. */
  public enum Time {
    /** No group has rows of two. */
    KEPT,
    /** Only the last of each period is read. */
    SAMPLED,
    MERGED
  }

  /** Who merges, which decides what a fix can be. */
  public enum Asker {
    ROLLUP,
    OTHER_KIND,
    QUERY
  }

  /** The input's columns that have one value in each group. */
  Set<String> kept() {
    return time == Time.MERGED ? dimensions() : ColumnSets.plus(dimensions(), ColumnSets.DS);
  }

  Set<String> dimensions() {
    return ColumnSets.minus(ColumnSets.of(grain), ColumnSets.DS);
  }
}
