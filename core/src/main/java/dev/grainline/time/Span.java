package dev.grainline.time;

import dev.grainline.time.internal.ZoneClock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time as users write it: {@code 90 minutes}, {@code 30 days}, {@code 1 year}. */
public record Span(long amount, ChronoUnit unit) {
  public static final Span ZERO = new Span(0, ChronoUnit.DAYS);

  /** Reaches to the beginning, or the end, of time. */
  public static final Span ALL = new Span(1, ChronoUnit.FOREVER);

  /** The written form, as a regular expression that Java and JSON Schema read alike. */
  public static final String SYNTAX = "^(\\d{1,6}) *(second|minute|hour|day|week|month|year)s?$";

  private static final Pattern PATTERN = Pattern.compile(SYNTAX);

  public static Optional<Span> parse(String text) {
    Matcher match = PATTERN.matcher(text);
    if (!match.matches()) {
      return Optional.empty();
    }
    ChronoUnit unit = ChronoUnit.valueOf(match.group(2).toUpperCase(Locale.ROOT) + "S");
    return Optional.of(new Span(Long.parseLong(match.group(1)), unit));
  }

  /** As long as {@code count} partitions. */
  public static Span of(long count, PartitionSize size) {
    return new Span(count, size.unit());
  }

  public boolean isAll() {
    return unit == ChronoUnit.FOREVER;
  }

  /** The length in seconds; months and years have their average length. */
  public long seconds() {
    return isAll() ? Long.MAX_VALUE : unit.getDuration().toSeconds() * amount;
  }

  /** How many partitions this is, if that is a whole number above zero. */
  public OptionalInt partitions(PartitionSize size) {
    long each = size.unit().getDuration().toSeconds();
    boolean whole =
        amount > 0
            && !isAll()
            && countsMonths(unit) == countsMonths(size.unit())
            && seconds() % each == 0
            && seconds() / each <= Integer.MAX_VALUE;
    return whole ? OptionalInt.of((int) (seconds() / each)) : OptionalInt.empty();
  }

  /** This much before {@code time}; across a change of the clocks, the earlier reading of it. */
  public LocalDateTime before(LocalDateTime time, ZoneId zone) {
    return isAll() ? Interval.BEGINNING : Collections.min(readings(time, -amount, zone));
  }

  /** This much after {@code time}; across a change of the clocks, the later reading of it. */
  public LocalDateTime after(LocalDateTime time, ZoneId zone) {
    return isAll() ? Interval.END : Collections.max(readings(time, amount, zone));
  }

  private List<LocalDateTime> readings(LocalDateTime time, long steps, ZoneId zone) {
    if (steps == 0 || !time.isAfter(Interval.BEGINNING) || !time.isBefore(Interval.END)) {
      return List.of(time);
    }
    LocalDateTime onTheWall = Interval.clamp(time.plus(steps, unit));
    if (unit.isDateBased()) {
      return List.of(onTheWall);
    }
    ZoneClock clock = ZoneClock.of(zone);
    LocalDateTime elapsed = clock.wall(clock.read(time).plus(steps, unit).toInstant());
    return List.of(onTheWall, Interval.clamp(elapsed));
  }

  public static Span longer(Span a, Span b) {
    return a.seconds() >= b.seconds() ? a : b;
  }

  private static boolean countsMonths(ChronoUnit unit) {
    return unit == ChronoUnit.MONTHS || unit == ChronoUnit.YEARS;
  }

  @Override
  public String toString() {
    if (isAll()) {
      return "all";
    }
    String plural = unit.name().toLowerCase(Locale.ROOT);
    return amount + " " + (amount == 1 ? plural.substring(0, plural.length() - 1) : plural);
  }
}
