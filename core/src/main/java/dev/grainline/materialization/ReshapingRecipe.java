package dev.grainline.materialization;

import dev.grainline.additivity.Profile;

/** A recipe whose numbers add up otherwise than those of its one input do. */
interface ReshapingRecipe extends Recipe {
  /** How its computed columns add up. It reports the sums that are wrong. */
  Profile profile(Definition definition);
}
