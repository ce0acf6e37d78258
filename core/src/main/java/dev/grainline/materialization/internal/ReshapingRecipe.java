package dev.grainline.materialization.internal;

import dev.grainline.additivity.Profile;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Recipe;

/** A recipe that says what it does to its input's rows. No sum over any other is proved right. */
public interface ReshapingRecipe extends Recipe {
  /** How its computed columns add up. It reports the sums that are wrong. */
  Profile profile(Definition definition);
}
