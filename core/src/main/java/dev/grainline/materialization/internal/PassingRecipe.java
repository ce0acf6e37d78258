package dev.grainline.materialization.internal;

import dev.grainline.additivity.Profile;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.internal.input.InputProfile;

/** A recipe that gives each row of its one input once, as it is. */
public interface PassingRecipe extends ReshapingRecipe {
  @Override
  default Profile profile(Definition definition) {
    return InputProfile.passed(definition, inputs().get(0), timing());
  }
}
