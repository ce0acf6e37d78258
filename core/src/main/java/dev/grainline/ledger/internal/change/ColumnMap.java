package dev.grainline.ledger.internal.change;

import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a model's query does with columns.
 *
 * @param inputShapes a hash of the columns that each input had, by its identity. With others, the
 *     same query may read or give other columns
 * @param rows a fingerprint of what decides which rows it has; empty if there is none
 * @param columns a fingerprint of each of its columns, by its name in lower case
 * @param readings by the identity of the input; it reads all of any other
 */
public record ColumnMap(
    Map<String, String> inputShapes,
    String rows,
    Map<String, String> columns,
    Map<String, Reading> readings) {

  /** The columns that are new, gone or computed otherwise; all, if the rows may be other ones. */
  public ColumnSet changedIn(ColumnMap next) {
    if (rows.isEmpty() || !rows.equals(next.rows)) {
      return ColumnSet.ALL;
    }
    return ColumnSet.of(
        Stream.concat(columns.keySet().stream(), next.columns.keySet().stream())
            .filter(name -> !Objects.equals(columns.get(name), next.columns.get(name)))
            .toList());
  }

  public Reading reading(String input) {
    return readings.getOrDefault(input, Reading.EVERYTHING);
  }
}
