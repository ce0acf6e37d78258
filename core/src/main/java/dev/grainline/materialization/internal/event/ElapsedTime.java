package dev.grainline.materialization.internal.event;

import dev.grainline.config.Key;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Timing;
import dev.grainline.time.Span;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A length of time between two rows. A day is 24 hours, also where the clocks change. */
record ElapsedTime(Duration length) {
  static final ElapsedTime NONE = new ElapsedTime(Duration.ZERO);

  private static final Duration LONGEST = Duration.ofDays(3_660);

  /** The value of one of the model's keys, if it is written and is such a length. */
  static Optional<ElapsedTime> of(Definition definition, Key<Span> key) {
    Optional<Span> span = definition.model().find(key);
    if (span.isEmpty()) {
      return Optional.empty();
    }
    Duration length = Duration.ofSeconds(span.get().seconds());
    if (span.get().unit().compareTo(ChronoUnit.MONTHS) >= 0) {
      definition.error(
          key,
          span.get() + " is not a fixed length of time",
          "write it in days, such as " + length.toDays() + " days");
    } else if (length.compareTo(LONGEST) > 0) {
      definition.error(
          key, span.get() + " is too long", "use at most " + LONGEST.toDays() + " days");
    } else {
      return Optional.of(new ElapsedTime(length));
    }
    return Optional.empty();
  }

  ElapsedTime plus(ElapsedTime other) {
    return new ElapsedTime(length.plus(other.length));
  }

  /**
   * How much of an input is read to see this far beyond a partition. Where the input is not
   * computed row by row, any row of a partition may depend on all of it.
   */
  Span readOf(Input input, Timing reader) {
    if (reader.calendar().isEmpty()) {
      return Span.ZERO;
    }
    if (input.origin().isPresent() && input.isBatched()) {
      return span();
    }
    Duration longestPartition =
        switch (reader.size().orElseThrow()) {
          case HOUR -> Duration.ofHours(1);
          case DAY -> Duration.ofDays(1);
          case WEEK -> Duration.ofDays(7);
          case MONTH -> Duration.ofDays(31);
          case YEAR -> Duration.ofDays(366);
        };
    return new ElapsedTime(length.plus(longestPartition).plusHours(1)).span();
  }

  long micros() {
    return length.toMillis() * 1_000;
  }

  /** In a unit that an edge measures both on the wall and between instants. */
  Span span() {
    if (length.isZero()) {
      return Span.ZERO;
    }
    if (length.toSecondsPart() != 0) {
      return new Span(length.toSeconds(), ChronoUnit.SECONDS);
    }
    return length.toMinutesPart() == 0
        ? new Span(length.toHours(), ChronoUnit.HOURS)
        : new Span(length.toMinutes(), ChronoUnit.MINUTES);
  }
}
