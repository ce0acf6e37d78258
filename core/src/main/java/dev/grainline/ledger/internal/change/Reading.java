package dev.grainline.ledger.internal.change;

import java.util.Map;

/**
 * The columns of one input that a model reads.
 *
 * @param always those that any of its columns may depend on
 * @param byColumn the further ones that each of its columns comes from
 */
public record Reading(ColumnSet always, Map<String, ColumnSet> byColumn) {
  /** What is taken of a model whose reading is not known. */
  public static final Reading EVERYTHING = new Reading(ColumnSet.ALL, Map.of());

  /** The input's columns that these columns of the model depend on. */
  public ColumnSet behind(ColumnSet columns) {
    return byColumn.entrySet().stream()
        .filter(column -> columns.contains(column.getKey()))
        .map(Map.Entry::getValue)
        .reduce(always, ColumnSet::union);
  }

  /** The same, without which column comes from which. */
  public Reading merged() {
    return new Reading(behind(ColumnSet.ALL), Map.of());
  }
}
