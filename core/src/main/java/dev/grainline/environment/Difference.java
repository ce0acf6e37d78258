package dev.grainline.environment;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * One way in which a model's rows in an environment differ from production's.
 *
 * @param column the column that it concerns, if it concerns one
 * @param rows how many rows; nothing for a difference in the columns themselves
 * @param samples some of those rows, or what else there is to say
 */
public record Difference(
    String model, Kind kind, Optional<String> column, OptionalLong rows, List<String> samples) {
  /** What differs. */
  public enum Kind {
    NEW_MODEL,
    COLUMN_ADDED,
    COLUMN_REMOVED,
    COLUMN_RETYPED,
    ADDED,
    REMOVED,
    CHANGED,
    UNCHANGED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }
}
