package dev.grainline.materialization.internal;

import dev.grainline.materialization.Context;
import dev.grainline.materialization.Recipe;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.Span;
import java.time.LocalDateTime;

/**
 * A recipe whose row is a chain of input rows, of any length, kept in the partition where it
 * starts. No edge can tell how far back a change reaches, so the ledger marks where the change was,
 * and a run follows the chains from there before it plans.
 */
public interface ChainedRecipe extends Recipe {
  /** The longest time between two links of a chain. */
  Span link();

  /** The output column that holds the time of a chain's last link. */
  String lastLink();

  /**
   * When the chains start that an input row at a time could join, going by the input alone: the
   * first such second of each partition.
   */
  IntervalSet reaching(Context context, LocalDateTime time);

  /** A context for a query that is wanted only for its columns, and so follows no chain. */
  static Context forColumns(Context context) {
    return context.readyThrough(Interval.BEGINNING);
  }

  static boolean isForColumns(Context context) {
    return context.readyThrough().equals(Interval.BEGINNING);
  }
}
