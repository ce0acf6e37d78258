package dev.grainline.ingest.internal.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the spellings of dates and times that can mean only one thing. */
final class TimeSpellings {
  private static final String CLOCK =
      "(?:(?:T|,?\\h+)(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
          + "\\h*(?<half>[AP]M)?\\h*(?<offset>Z|UTC|GMT|(?:UTC|GMT)?[-+]\\d\\d(?::?\\d\\d)?)?)?";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final List<Pattern> SPELLINGS =
      Stream.of(
              "(?<year>\\d{4})[-/.](?<month>\\d{1,2})[-/.](?<day>\\d{1,2})",
              "(?<year>\\d{4})(?<month>\\d\\d)(?<day>\\d\\d)",
              WEEKDAY + "(?<day>\\d{1,2})[- ](?<month>[a-z]{3,9})\\.?[- ](?<year>\\d{4})",
              WEEKDAY + "(?<month>[a-z]{3,9})\\.? (?<day>\\d{1,2}),? (?<year>\\d{4})")
          .map(date -> Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE))
          .toList();

  private TimeSpellings() {}

  /**
   * A {@code LocalDate}, {@code LocalDateTime} or {@code OffsetDateTime}; null for other spellings.
   *
   * @throws DateTimeException if there is no such date or time
   */
  static @Nullable Temporal parse(String text) {
    Temporal iso = iso(text);
    if (iso != null) {
      return iso;
    }
    for (Pattern spelling : SPELLINGS) {
      Matcher match = spelling.matcher(text);
      if (match.matches()) {
        return read(match);
      }
    }
    return null;
  }

  /** The quick way, for {@code 2024-01-31}, {@code 2024-01-31 10:00:00.5} and the like with Z. */
  private static @Nullable Temporal iso(String text) {
    int length = text.length();
    if (length < 10 || text.charAt(4) != '-' || text.charAt(7) != '-') {
      return null;
    }
    int year = digits(text, 0, 4);
    int month = digits(text, 5, 7);
    int day = digits(text, 8, 10);
    if ((year | month | day) < 0) {
      return null;
    }
    if (length == 10) {
      return LocalDate.of(year, month, day);
    }
    int end = text.charAt(length - 1) == 'Z' ? length - 1 : length;
    if (end < 19
        || end > 29
        || (text.charAt(10) != 'T' && text.charAt(10) != ' ')
        || text.charAt(13) != ':'
        || text.charAt(16) != ':'
        || (end > 19 && (end == 20 || text.charAt(19) != '.'))) {
      return null;
    }
    int hour = digits(text, 11, 13);
    int minute = digits(text, 14, 16);
    int second = digits(text, 17, 19);
    int nanos = end == 19 ? 0 : nanos(text, 20, end);
    if ((hour | minute | second | nanos) < 0) {
      return null;
    }
    LocalDateTime time = LocalDateTime.of(year, month, day, hour, minute, second, nanos);
    return end == length ? time : time.atOffset(ZoneOffset.UTC);
  }

  private static Temporal read(Matcher match) {
    LocalDate date =
        LocalDate.of(number(match, "year"), month(match.group("month")), number(match, "day"));
    if (match.group("hour") == null) {
      return date;
    }
    int hour = number(match, "hour");
    String half = match.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new DateTimeException("no such hour");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String fraction = Objects.toString(match.group("fraction"), "0");
    LocalDateTime time =
        date.atTime(
            hour,
            number(match, "minute"),
            number(match, "second"),
            nanos(fraction, 0, fraction.length()));
    String offset = match.group("offset");
    if (offset == null) {
      return time;
    }
    int sign = Math.max(offset.indexOf('+'), offset.indexOf('-'));
    return time.atOffset(sign < 0 ? ZoneOffset.UTC : ZoneOffset.of(offset.substring(sign)));
  }

  private static Month month(String text) {
    if (Character.isDigit(text.charAt(0))) {
      return Month.of(Integer.parseInt(text));
    }
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(text.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(() -> new DateTimeException("no such month"));
  }

  private static int number(Matcher match, String group) {
    return Integer.parseInt(Objects.toString(match.group(group), "0"));
  }

  private static int nanos(String text, int from, int to) {
    int nanos = digits(text, from, to);
    for (int place = to - from; place < 9; place++) {
      nanos *= 10;
    }
    return nanos;
  }

  /** The number that these characters spell, or -1. */
  private static int digits(String text, int from, int to) {
    int value = 0;
    for (int at = from; at < to; at++) {
      int digit = text.charAt(at) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = value * 10 + digit;
    }
    return value;
  }
}
