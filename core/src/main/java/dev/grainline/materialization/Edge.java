package dev.grainline.materialization;

import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.Span;
import dev.grainline.time.internal.ZoneClock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * A dependency over half-open intervals.
 *
 * @param back how far before a partition the input is read
 * @param ahead how far after it
 * @param gates whether a partition waits until the input is ready
 * @param opening if present, everything before it is read as part of the partition that holds it
 */
public record Edge(
    Ref input, Mode mode, Span back, Span ahead, boolean gates, Optional<LocalDateTime> opening) {
  private static final int SHORTEST_MONTH = 28;

  /** How a change of the input reaches the reader. */
  public enum Mode {
    /** Through the times at which the input changed. */
    WINDOW,
    /** Only a change of all of it, as of a lookup or a definition, restates partitions. */
    WHOLE,
    /** The reader's rows are compared, to find where they changed. */
    COMPARED,
    /** Never: the reader records what it sees when it runs. */
    OBSERVED,
    /** Never: only a test reads it. */
    TESTED
  }

  public static Edge of(Ref input, Mode mode) {
    return new Edge(input, mode, Span.ZERO, Span.ZERO, mode != Mode.OBSERVED, Optional.empty());
  }

  public static Edge window(Ref input, Span back) {
    return new Edge(input, Mode.WINDOW, back, Span.ZERO, true, Optional.empty());
  }

  public Edge from(Ref other) {
    return new Edge(other, mode, back, ahead, gates, opening);
  }

  /** Whether the reader does without rows that have yet to come, and is restated when they do. */
  public boolean bringsEvents() {
    return mode == Mode.WINDOW && !gates;
  }

  /** The same input as far ahead as this, and not waited for. */
  @Internal
  public Edge peeking(Span further) {
    return new Edge(input, mode, back, further, false, opening);
  }

  /**
   * Whether the reader follows chains of rows as far ahead as they go. A change then makes stale
   * only its own times, from which the reader follows the chains back.
   */
  @Internal
  public boolean isChained() {
    return ahead.isAll();
  }

  /**
   * The built times that a reader of chains has marked for some times. One that is not built is
   * noted in the last second that is, before it.
   */
  @Internal
  public static IntervalSet noted(IntervalSet times, IntervalSet built) {
    IntervalSet noted = times.intersect(built);
    for (Interval beyond : times.minus(built).minus(Interval.UNDATED).intervals()) {
      IntervalSet before = built.intersect(Interval.until(beyond.start()));
      if (!before.isEmpty()) {
        noted = noted.union(new Interval(before.end().minusSeconds(1), before.end()));
      }
    }
    return noted;
  }

  @Internal
  public Edge openingAt(LocalDateTime start) {
    return new Edge(input, mode, back, ahead, gates, Optional.of(start));
  }

  /** The times of the input that these times of the reader are computed from. */
  public IntervalSet needs(IntervalSet reader, ZoneId zone) {
    return reader.map(
        range ->
            new Interval(
                opening.filter(start -> !range.start().isAfter(start)).isPresent()
                    ? Interval.BEGINNING
                    : back.before(range.start(), zone),
                ahead.after(range.end(), zone)));
  }

  /** The inverse of {@link #needs}: the times of the reader that need these times of the input. */
  public IntervalSet reach(IntervalSet times, ZoneId zone) {
    return times.map(
        range -> {
          LocalDateTime end = back.after(range.end(), zone);
          boolean byMonths = back.unit() == ChronoUnit.MONTHS || back.unit() == ChronoUnit.YEARS;
          if (byMonths && range.end().getDayOfMonth() >= SHORTEST_MONTH) {
            // Several days at the end of a long month are a month after the end of a short one.
            end = Interval.clamp(end.plusDays(3));
          }
          return new Interval(
              ahead.before(range.start(), zone),
              Interval.later(end, opening.map(start -> start.plusHours(1)).orElse(end)));
        });
  }

  /** The times of the reader that a change of the input makes stale. */
  public IntervalSet affects(IntervalSet changed, ZoneId zone) {
    if (changed.isEmpty()) {
      return changed;
    }
    return switch (mode) {
      case WINDOW ->
          (isChained() ? peeking(Span.ZERO) : this).reach(withRepeated(changed, zone), zone);
      case WHOLE -> changed.equals(IntervalSet.ALL) ? changed : IntervalSet.UNDATED;
      case COMPARED -> IntervalSet.UNDATED;
      case OBSERVED, TESTED -> IntervalSet.EMPTY;
    };
  }

  /** Where the clocks fall back across a time, rows that they show before it come after it. */
  private static IntervalSet withRepeated(IntervalSet times, ZoneId zone) {
    ZoneClock clock = ZoneClock.of(zone);
    return times.map(
        range ->
            clock
                .fallsBackAcross(range.start())
                .map(change -> new Interval(change.getDateTimeAfter(), range.end()))
                .orElse(range));
  }
}
