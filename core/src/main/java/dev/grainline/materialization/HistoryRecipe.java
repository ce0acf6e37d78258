package dev.grainline.materialization;

import dev.grainline.engine.Dialect;
import java.util.List;

/** What the five shapes of an entity history have in common. */
interface HistoryRecipe extends Recipe {
  HistoryFeed feed();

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
