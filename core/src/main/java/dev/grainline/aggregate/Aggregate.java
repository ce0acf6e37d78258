package dev.grainline.aggregate;

import dev.grainline.internal.Internal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** One value of {@code agg}. */
public interface Aggregate {
  String name();

  String description();

  /** How many expressions {@code of} takes. */
  default Arity arity() {
    return Arity.ONE;
  }

  /** Whether it depends on the order of rows in time. */
  default boolean isOrdered() {
    return false;
  }

  /** What is wrong with a window of this many partitions, or with having none. */
  default Optional<String> objectTo(OptionalInt window) {
    return Optional.empty();
  }

  /** How many partitions before a row's own it reads the input. */
  default int lookback(OptionalInt window) {
    return window.orElse(1) - 1;
  }

  /**
   * Whether a row of a cumulative costs less in a short range than in a long one. It does where a
   * mask or a total is all that it takes.
   */
  @Internal
  default boolean suitsShortRanges(OptionalInt window) {
    return false;
  }

  /** Its columns for each entity and partition of a cumulative model: the value, then any state. */
  List<Output> scan(Operand operand, OptionalInt window, Scan scan);

  /** How many expressions {@code of} takes. */
  enum Arity {
    ONE,
    OPTIONAL,
    LIST
  }
}
