package dev.grainline.ingest.internal.value;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.SignStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns {@code strftime} patterns, such as {@code %d/%m/%Y}, into strict parsers. */
final class TimePatterns {
  /** As in POSIX, two-digit years run from 1969 to 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private static final String NUMERIC = "YymdejHIMS";

  private TimePatterns() {}

  static DateTimeFormatter compile(String format) {
    List<String> parts = new ArrayList<>();
    Matcher match = Pattern.compile("%-?(.)|[^%]", Pattern.DOTALL).matcher(format);
    while (match.find()) {
      String part = match.group(1) == null ? match.group() : "%" + match.group(1);
      switch (part) {
        case "%F" -> parts.addAll(List.of("%Y", "-", "%m", "-", "%d"));
        case "%T" -> parts.addAll(List.of("%H", ":", "%M", ":", "%S"));
        default -> parts.add(part);
      }
    }
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    for (int at = 0; at < parts.size(); at++) {
      String part = parts.get(at);
      if (part.startsWith("%")) {
        append(builder, part.charAt(1), isNumeric(parts, at - 1) || isNumeric(parts, at + 1));
      } else {
        builder.appendLiteral(part);
      }
    }
    if (Collections.disjoint(parts, List.of("%d", "%e", "%j"))) {
      if (Collections.disjoint(parts, List.of("%m", "%b", "%B"))) {
        builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1);
      }
      builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
    }
    return builder.toFormatter(Locale.US).withResolverStyle(ResolverStyle.STRICT);
  }

  private static boolean isNumeric(List<String> parts, int at) {
    return at >= 0
        && at < parts.size()
        && parts.get(at).startsWith("%")
        && NUMERIC.contains(parts.get(at).substring(1));
  }

  private static void append(DateTimeFormatterBuilder builder, char code, boolean isPacked) {
    switch (code) {
      case 'Y' -> builder.appendValue(ChronoField.YEAR, 4);
      case 'y' -> builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
      case 'm' -> number(builder, ChronoField.MONTH_OF_YEAR, 2, isPacked);
      case 'd', 'e' -> number(builder, ChronoField.DAY_OF_MONTH, 2, isPacked);
      case 'j' -> number(builder, ChronoField.DAY_OF_YEAR, 3, isPacked);
      case 'H' -> number(builder, ChronoField.HOUR_OF_DAY, 2, isPacked);
      case 'I' -> number(builder, ChronoField.CLOCK_HOUR_OF_AMPM, 2, isPacked);
      case 'M' -> number(builder, ChronoField.MINUTE_OF_HOUR, 2, isPacked);
      case 'S' -> number(builder, ChronoField.SECOND_OF_MINUTE, 2, isPacked);
      case 'f' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
      case 'p' -> builder.appendText(ChronoField.AMPM_OF_DAY);
      case 'b', 'B' -> name(builder, ChronoField.MONTH_OF_YEAR);
      case 'a', 'A' -> name(builder, ChronoField.DAY_OF_WEEK);
      case 'z' -> builder.appendPattern("[XXX][X]");
      // Abbreviations such as CST name several zones, so only ids such as UTC are read.
      case 'Z' -> builder.appendZoneId();
      default -> builder.appendLiteral(code);
    }
  }

  private static void number(
      DateTimeFormatterBuilder builder, ChronoField field, int width, boolean isPacked) {
    builder.appendValue(field, isPacked ? width : 1, width, SignStyle.NOT_NEGATIVE);
  }

  private static void name(DateTimeFormatterBuilder builder, ChronoField field) {
    builder.parseLenient().appendText(field, TextStyle.FULL).parseStrict();
  }
}
