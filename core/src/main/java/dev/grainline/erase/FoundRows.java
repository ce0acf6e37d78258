package dev.grainline.erase;

import dev.grainline.materialization.Node;
import dev.grainline.time.IntervalSet;
import java.util.List;

/**
 * Rows that hold an erased key, in one place.
 *
 * @param node the source or model whose rows they are
 * @param times where they lie in its time
 * @param statements what removes them
 */
record FoundRows(
    Node node, String place, Kind kind, long rows, IntervalSet times, List<String> statements) {

  /** What is done about them. */
  enum Kind {
    DELETED("delete rows"),
    CLEARED("clear the key"),
    /** They are in a view, or in a table of the user's. */
    HIDDEN("leave rows out"),
    /** They are deleted from what the model itself is computed from. */
    OBSERVED("delete rows");

    final String action;

    Kind(String action) {
      this.action = action;
    }
  }
}
