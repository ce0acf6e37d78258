package dev.grainline.ingest.internal.value;

import dev.grainline.sql.SqlType;
import dev.grainline.time.internal.ZoneClock;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one column's dates and times, and never drops a part of one. */
public final class TimeReader {
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("\\d{1,2}([-/.])\\d{1,2}\\1(\\d{4}|\\d\\d)\\b.*");
  private static final int LAST_YEAR = 9999;

  private final ZoneId zone;
  private final ZoneClock clock;
  private final String format;
  private final @Nullable DateTimeFormatter pattern;

  public TimeReader(Optional<String> format, ZoneId zone) {
    this.zone = zone;
    this.clock = ZoneClock.of(zone);
    this.format = format.orElse("");
    this.pattern = this.format.contains("%") ? TimePatterns.compile(this.format) : null;
  }

  Temporal read(String text, SqlType type) {
    try {
      return fit(format.startsWith("epoch") ? epoch(text, type) : parse(text), type);
    } catch (DateTimeException | ArithmeticException noSuchTime) {
      throw format.isEmpty()
          ? new BadValueException(
              "is no " + type + " that exists", "correct it, or give the column a format")
          : new BadValueException(
              "is no " + type + " in the format " + format, "correct it, or the column's format");
    }
  }

  private Temporal parse(String text) {
    if (pattern != null) {
      try {
        return of(pattern.parse(text));
      } catch (DateTimeException other) {
        // A pattern that starts with the year may put the day next, which ISO would then swap.
        Temporal plain = format.matches("%Y.?%-?[de].*") ? null : TimeSpellings.parse(text);
        if (plain == null) {
          throw other;
        }
        return plain;
      }
    }
    Temporal time = TimeSpellings.parse(text);
    if (time == null) {
      throw unreadable(text);
    }
    return time;
  }

  private static BadValueException unreadable(String text) {
    Matcher match = DAY_AND_MONTH.matcher(text);
    if (match.matches()) {
      String year = match.group(2).length() == 4 ? "%Y" : "%y";
      long colons = text.chars().filter(c -> c == ':').count();
      String clock = colons == 0 ? "" : colons == 1 ? " %H:%M" : " %H:%M:%S";
      return new BadValueException(
          "does not say whether its day or its month comes first",
          "give the column format: \""
              + String.join(match.group(1), "%d", "%m", year + clock)
              + "\" or format: \""
              + String.join(match.group(1), "%m", "%d", year + clock)
              + "\"");
    }
    return new BadValueException(
        "is not a date or time in ISO form",
        text.matches("\\d{9,}(\\.\\d+)?")
            ? "give the column format: epoch_seconds or format: epoch_millis"
            : "give the column a format, such as \"%d/%m/%Y %H:%M\"; if the value stands for none,"
                + " list it in csv: {null_values: [...]}");
  }

  private Temporal of(TemporalAccessor parsed) {
    LocalDate date = LocalDate.from(parsed);
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null
        && Stream.of(ChronoField.values())
            .anyMatch(f -> f.isTimeBased() && parsed.isSupported(f))) {
      throw new BadValueException(
          "has only part of a time of day", "in the format, write %H, or %I with %p");
    }
    LocalDateTime local = time == null ? date.atStartOfDay() : date.atTime(time);
    ZoneId written = parsed.query(TemporalQueries.zone());
    return written == null
        ? local
        : (written.equals(zone) ? clock : ZoneClock.of(written)).read(local);
  }

  private Temporal epoch(String text, SqlType type) {
    if (!text.matches("-?\\d{1,20}(\\.\\d{1,12})?([eE]\\+?\\d\\d?)?")) {
      throw new DateTimeException("not a number");
    }
    BigDecimal[] parts =
        new BigDecimal(text)
            .movePointLeft(format.equals("epoch_millis") ? 3 : 0)
            .divideAndRemainder(BigDecimal.ONE);
    Instant instant =
        Instant.ofEpochSecond(
            parts[0].longValueExact(), parts[1].movePointRight(9).longValueExact());
    if (type == SqlType.Simple.TIMESTAMPTZ) {
      return instant.atOffset(ZoneOffset.UTC);
    }
    boolean isUtcDay =
        type == SqlType.Simple.DATE && instant.equals(instant.truncatedTo(ChronoUnit.DAYS));
    return isUtcDay ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : clock.wall(instant);
  }

  /** A date or time as a value of the type. */
  Temporal fit(Temporal value, SqlType type) {
    LocalDateTime local =
        value instanceof LocalDate date ? date.atStartOfDay() : LocalDateTime.from(value);
    if (local.getYear() < 1 || local.getYear() > LAST_YEAR) {
      throw new BadValueException(
          "is outside the years 1 to 9999", "correct it, or the column's format");
    }
    if (local.get(ChronoField.NANO_OF_SECOND) % 1000 != 0) {
      throw new BadValueException(
          "is finer than a microsecond", "round it to six places, or declare a varchar");
    }
    if (type == SqlType.Simple.TIMESTAMPTZ) {
      return value instanceof OffsetDateTime ? value : clock.read(local);
    }
    if (value instanceof OffsetDateTime zoned
        && !clock.rules().getValidOffsets(local).equals(List.of(zoned.getOffset()))) {
      throw new BadValueException(
          "has an offset that a " + type + " would lose", "declare a timestamptz");
    }
    if (type == SqlType.Simple.TIMESTAMP) {
      return local;
    }
    if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw new BadValueException(
          "has a time of day that a date would lose", "declare a timestamp");
    }
    return local.toLocalDate();
  }
}
