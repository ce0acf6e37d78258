package dev.grainline.query;

import dev.grainline.additivity.Combination;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.time.PartitionSize;
import java.util.Optional;

/** What is said beside an answer. */
final class QueryNotes {
  private QueryNotes() {}

  static String ofDoubt(Diagnostic doubt) {
    return "warning: " + doubt.message() + "\n" + doubt.fix().indent(2).stripTrailing();
  }

  /** Which partitions stand for a period, if not all of them count. */
  static Optional<String> ofPick(
      Combination.Merged merged, String rollup, Optional<PartitionSize> per) {
    String start =
        merged.column()
            + " does not add across time, so "
            + per.map(size -> "each " + size).orElse("the answer")
            + " has the ";
    return merged
        .pick()
        .map(
            pick ->
                switch (pick) {
                  case CLOSING ->
                      start
                          + "value of its last partition. If it counts events, declare in %s: additivity: {measures: {%s: {over_time: sum}}}"
                              .formatted(rollup, merged.column());
                  case LAST -> start + "value of its last partition";
                  case FIRST -> start + "value of its first partition";
                  case AVG -> start + "average of its partitions";
                });
  }
}
