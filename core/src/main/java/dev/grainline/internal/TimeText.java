package dev.grainline.internal;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Spells the dates and times that ISO 8601 would misrepresent: the infinite ones, and those before
 * the year 1. Infinity is the last of the days that 32 bits count from 1970, and the last of the
 * microseconds that 64 bits do.
 */
public final class TimeText {
  public static final LocalDateTime INFINITY = fromMicros(Long.MAX_VALUE);
  public static final LocalDateTime MINUS_INFINITY = fromMicros(-Long.MAX_VALUE);

  private TimeText() {}

  /** The text of such a value, as SQL reads it; nothing for any other value. */
  public static Optional<String> unusual(@Nullable Object value) {
    if (value instanceof LocalDate date) {
      return Math.abs(date.toEpochDay()) == Integer.MAX_VALUE ? infinity(date) : beforeChrist(date);
    }
    if (value instanceof LocalDateTime time) {
      return isInfinite(time)
          ? infinity(time.toLocalDate())
          : beforeChrist(time.toLocalDate())
              .map(day -> day + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time));
    }
    if (value instanceof OffsetDateTime zoned) {
      return isInfinite(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime())
          ? infinity(zoned.toLocalDate())
          : unusual(zoned.toLocalDateTime())
              .map(clock -> clock + zoned.getOffset().getId().replace("Z", "+00:00"));
    }
    return Optional.empty();
  }

  /** Whether a text is meant as such a value. */
  public static boolean isUnusual(String text) {
    return text.matches("(?i)-?infinity|\\d+-\\d\\d-\\d\\d \\(BC\\).*");
  }

  private static boolean isInfinite(LocalDateTime time) {
    return time.equals(INFINITY) || time.equals(MINUS_INFINITY);
  }

  private static Optional<String> infinity(LocalDate end) {
    return Optional.of(end.getYear() > 0 ? "infinity" : "-infinity");
  }

  private static Optional<String> beforeChrist(LocalDate date) {
    return date.getYear() > 0
        ? Optional.empty()
        : Optional.of(
            String.format(
                Locale.ROOT,
                "%04d-%02d-%02d (BC)",
                1 - date.getYear(),
                date.getMonthValue(),
                date.getDayOfMonth()));
  }

  private static LocalDateTime fromMicros(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC).toLocalDateTime();
  }
}
