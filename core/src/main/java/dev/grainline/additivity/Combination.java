package dev.grainline.additivity;

import dev.grainline.aggregate.Foldable;
import dev.grainline.config.Settings;
import dev.grainline.template.Template;
import java.util.Map;
import java.util.Optional;

/** How {@code combine} makes a column. */
public sealed interface Combination {
  String name();

  /** The listed column that it is, or is an operand of. */
  String owner();

  /**
   * Merges an input column, with its state.
   *
   * @param settings the keys of the aggregate that first made it
   * @param pick which of the period's input partitions count; nothing for all of them
   */
  record Merged(
      String name,
      String owner,
      String column,
      Foldable aggregate,
      Settings settings,
      Optional<Pick> pick)
      implements Combination {}

  /** Evaluates an expression again, with each of its names standing for a column of the result. */
  record Recomputed(String name, String owner, Template formula, Map<String, String> operands)
      implements Combination {}
}
