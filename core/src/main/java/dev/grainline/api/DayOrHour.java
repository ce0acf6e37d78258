package dev.grainline.api;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.time.Interval;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A day or an hour on the project's clocks, as {@code --date}, {@code --from} and {@code --to}. */
public final class DayOrHour {
  private final String text;
  private final Interval interval;

  private DayOrHour(String text, Interval interval) {
    this.text = text;
    this.interval = interval;
  }

  /** A whole day. */
  public static DayOrHour of(LocalDate day) {
    return parse(day.toString());
  }

  /** The hour that holds a time. */
  public static DayOrHour hourOf(LocalDateTime time) {
    return parse(time.truncatedTo(ChronoUnit.HOURS).toString());
  }

  /**
   * Reads {@code 2024-01-31} or {@code 2024-01-31T10}.
   *
   * @throws GrainlineException if the text is neither
   */
  public static DayOrHour parse(String text) {
    return new DayOrHour(
        text,
        Interval.parse(text)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "\""
                            + text
                            + "\" is not a day, like 2024-01-31, or an hour, like 2024-01-31T10")));
  }

  Interval interval() {
    return interval;
  }

  /** From one through another; it is open at an end that is not given. */
  static Interval range(Optional<DayOrHour> from, Optional<DayOrHour> to) {
    Interval range =
        new Interval(
            from.map(first -> first.interval.start()).orElse(Interval.BEGINNING),
            to.map(last -> last.interval.end()).orElse(Interval.END));
    if (range.isEmpty()) {
      throw GrainlineException.invalid("--from is after --to: swap them");
    }
    return range;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof DayOrHour time && interval.equals(time.interval);
  }

  @Override
  public int hashCode() {
    return interval.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
