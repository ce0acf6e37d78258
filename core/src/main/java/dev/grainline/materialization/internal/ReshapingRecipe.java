package dev.grainline.materialization.internal;

import dev.grainline.additivity.Profile;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Recipe;

/** A recipe whose numbers add up otherwise than those of its one input do. */
public interface ReshapingRecipe extends Recipe {
  /** How its computed columns add up. It reports the sums that are wrong. */
  Profile profile(Definition definition);
}
