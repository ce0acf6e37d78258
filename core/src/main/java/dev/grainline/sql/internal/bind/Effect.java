package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Range;

/** Something that can give another result for the same inputs. */
public record Effect(Kind kind, String name, Range range) {
  /** Why the result can differ. */
  public enum Kind {
    CLOCK,
    /** Chance, a sequence or a sample. */
    VOLATILE,
    /** A function that the engine does not have built in, so that nothing is known of it. */
    UNKNOWN_FUNCTION
  }
}
