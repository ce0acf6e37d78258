package dev.grainline.ledger.internal.change;

import java.util.Optional;

/**
 * What a ledger may know of a table beyond the fields that it must. Where a part is missing, less
 * is spared.
 *
 * @param exact a hash of the definition that misses no edit; empty if none was recorded
 * @param assumed a hash of what its query took from the declarations of the models that it reads
 * @param hasAllRows for a table with no partitions, whether none of its input had expired
 */
public record Imprint(
    String exact, String assumed, boolean hasAllRows, Optional<ColumnMap> columns) {
  public static final Imprint NONE = new Imprint("", "", false, Optional.empty());

  public Imprint assuming(String hash) {
    return new Imprint(exact, hash, hasAllRows, columns);
  }

  public Imprint with(Optional<ColumnMap> map) {
    return new Imprint(exact, assumed, hasAllRows, map);
  }

  /** What it reads of the input that has this identity. */
  public Reading reading(String input) {
    return columns.map(map -> map.reading(input)).orElse(Reading.EVERYTHING);
  }
}
