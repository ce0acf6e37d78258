package dev.grainline.materialization.internal;

import dev.grainline.materialization.Context;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;

/** A recipe in which an event can change only the rows that it matches. */
public interface MatchingRecipe extends Recipe {
  /** Whether it reads an input as such events, and in no other way. */
  boolean onlyMatches(Ref input);

  /**
   * The {@code ds} of each partition of a range with a row that matches an input's events of some
   * times.
   */
  Rows matched(Context context, Interval range, Ref input, IntervalSet times);
}
