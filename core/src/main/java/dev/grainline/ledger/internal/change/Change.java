package dev.grainline.ledger.internal.change;

import dev.grainline.time.IntervalSet;
import java.util.function.Function;

/**
 * A change of a model, as readers of different columns see it.
 *
 * @param times what is written; all of time for an edit
 * @param differing those of them at which the rows may differ in some columns
 */
public record Change(IntervalSet times, Function<ColumnSet, IntervalSet> differing) {
  /** A change of some columns at all times, and of any at a few. */
  public static Change of(IntervalSet times, ColumnSet columns, IntervalSet others) {
    return new Change(times, read -> columns.reaches(read) ? times : others);
  }
}
