package dev.grainline.time;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Optional;

/** A half-open stretch of wall-clock time in the project's zone. */
public record Interval(LocalDateTime start, LocalDateTime end) {
  /** Before any partition. Like {@link #END}, it is a boundary of every partition size. */
  public static final LocalDateTime BEGINNING = LocalDateTime.of(1, 1, 1, 0, 0);

  /** After any partition. */
  public static final LocalDateTime END = LocalDateTime.of(9001, 1, 1, 0, 0);

  public static final Interval ALL = new Interval(BEGINNING, END);

  /**
   * Stands for a change that belongs to no partition. It makes views and tables stale, and misses
   * every partitioned reader.
   */
  public static final Interval UNDATED = new Interval(END.minusDays(1), END);

  /** A day ({@code 2024-01-31}) or an hour ({@code 2024-01-31T10}), as users write them. */
  public static final String SYNTAX = "^\\d{4}-\\d{2}-\\d{2}([T ]\\d{2}(:00){0,2})?$";

  public static Interval from(LocalDateTime start) {
    return new Interval(start, END);
  }

  public static Interval until(LocalDateTime end) {
    return new Interval(BEGINNING, end);
  }

  /** The day or the hour that the text names. */
  public static Optional<Interval> parse(String text) {
    if (!text.matches(SYNTAX)) {
      return Optional.empty();
    }
    try {
      LocalDateTime day = LocalDate.parse(text.substring(0, 10)).atStartOfDay();
      if (text.length() == 10) {
        return Optional.of(new Interval(clamp(day), clamp(day.plusDays(1))));
      }
      LocalDateTime hour = day.withHour(Integer.parseInt(text.substring(11, 13)));
      return Optional.of(new Interval(clamp(hour), clamp(hour.plusHours(1))));
    } catch (DateTimeException notADate) {
      return Optional.empty();
    }
  }

  /** The nearest time between the beginning and the end. */
  public static LocalDateTime clamp(LocalDateTime time) {
    return earlier(later(time, BEGINNING), END);
  }

  public static LocalDateTime earlier(LocalDateTime a, LocalDateTime b) {
    return a.isBefore(b) ? a : b;
  }

  public static LocalDateTime later(LocalDateTime a, LocalDateTime b) {
    return a.isAfter(b) ? a : b;
  }

  public boolean isEmpty() {
    return !start.isBefore(end);
  }

  public boolean hasStart() {
    return start.isAfter(BEGINNING);
  }

  public boolean hasEnd() {
    return end.isBefore(END);
  }

  public boolean contains(LocalDateTime time) {
    return !time.isBefore(start) && time.isBefore(end);
  }

  /** The common part, which may be empty. */
  public Interval intersect(Interval other) {
    LocalDateTime from = later(start, other.start);
    return new Interval(from, later(from, earlier(end, other.end)));
  }
}
