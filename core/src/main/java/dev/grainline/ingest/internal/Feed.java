package dev.grainline.ingest.internal;

import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.Sources;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One way for a source's rows to arrive. See {@link Sources} for what the methods promise. */
public interface Feed {
  /** What sensors ask of a source's rows. */
  interface Holdings {
    /** The wall-clock time of the newest row. */
    Optional<LocalDateTime> newest();

    /** How many rows each hour or day of the range has. */
    Map<Interval, Long> counts(Interval range);

    /** The partitions that the source's marker files vouch for. */
    default IntervalSet marked(Calendar calendar) {
      return IntervalSet.EMPTY;
    }
  }

  /** What a refresh would report, and what the source would then hold. */
  record Outlook(IntervalSet changed, Holdings holdings) {}

  Optional<String> relation();

  Refreshed refresh(Consumer<IntervalSet> changing, Consumer<IntervalSet> adding);

  Outlook outlook();

  Holdings holdings();

  /** The table of rejected rows, for a feed that reads rows one by one. */
  default Optional<String> rejects() {
    return Optional.empty();
  }

  /** The rejected rows with the source's own columns. */
  default Optional<String> quarantined() {
    return Optional.empty();
  }

  /** How recent the source is, to judge its freshness. */
  default Optional<LocalDateTime> freshAsOf() {
    return holdings().newest();
  }
}
