package dev.grainline.api;

import dev.grainline.time.Interval;
import java.util.Optional;

/** The options of {@code test}. Each method sets one, and returns this object. */
public final class TestOptions {
  private Selection selection = Selection.all();
  private Optional<DayOrHour> from = Optional.empty();
  private Optional<DayOrHour> to = Optional.empty();

  /** Every test, on all that is published. */
  public TestOptions() {}

  /** Tests only these. */
  public TestOptions select(Selection selection) {
    this.selection = selection;
    return this;
  }

  /** Tests partitions from this day or hour on. */
  public TestOptions from(DayOrHour first) {
    from = Optional.of(first);
    return this;
  }

  /** Tests partitions through this day or hour. */
  public TestOptions to(DayOrHour last) {
    to = Optional.of(last);
    return this;
  }

  Selection selection() {
    return selection;
  }

  Interval range() {
    return DayOrHour.range(from, to);
  }
}
