package dev.grainline.materialization.internal.history;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.time.Interval;
import java.util.List;

/** What the five shapes of an entity history have in common. */
interface HistoryRecipe extends ReshapingRecipe {
  HistoryFeed feed();

  /** How the numbers of its input add up. */
  default Profile fed(Definition definition) {
    return InputProfile.passed(definition, feed().input(), timing());
  }

  /** How those of the latest row of each entity do. */
  default Profile latest(Profile fed, boolean keepsClaims) {
    return Reshaping.latest(fed, feed().model().grain(), feed().isFull(), keepsClaims);
  }

  @Override
  default Timing timing() {
    return feed().timing();
  }

  @Override
  default List<Input> inputs() {
    return List.of(feed().input());
  }

  @Override
  default List<Edge> edges() {
    return feed().edges();
  }

  /** A column that steers the history is not output under any name. */
  @Override
  default List<String> withheld(Context context, Interval partition) {
    return ReshapingRecipe.super.withheld(context, partition).stream()
        .filter(name -> feed().steering().stream().noneMatch(name::equalsIgnoreCase))
        .toList();
  }

  @Override
  default boolean isSequential() {
    return true;
  }

  @Override
  default int mostPartitions(Dialect dialect) {
    return Integer.MAX_VALUE;
  }

  @Override
  default boolean allowsQuarantine() {
    return false;
  }

  @Override
  default boolean isEntityHistory() {
    return true;
  }
}
