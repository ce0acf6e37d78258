package dev.grainline.cli;

import dev.grainline.api.DayOrHour;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.time.Span;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Converters {
  private Converters() {}

  /** A day or an hour. */
  static final class Date implements ITypeConverter<DayOrHour> {
    @Override
    public DayOrHour convert(String text) {
      try {
        return DayOrHour.parse(text);
      } catch (GrainlineException mistake) {
        throw new TypeConversionException(mistake.getMessage());
      }
    }
  }

  /** {@code 30s}, {@code 5m}, {@code 2h}, or a duration as the YAML files write it. */
  static final class Patience implements ITypeConverter<Duration> {
    private static final Map<String, String> UNITS =
        Map.of("s", "seconds", "m", "minutes", "min", "minutes", "h", "hours", "d", "days");

    @Override
    public Duration convert(String text) {
      String unit = text.replaceFirst("^\\d+ *", "");
      String amount = text.substring(0, text.length() - unit.length());
      return Span.parse(text.equals("0") ? "0 seconds" : amount + UNITS.getOrDefault(unit, unit))
          .map(span -> Duration.ofSeconds(span.seconds()))
          .filter(duration -> duration.toDays() <= 366)
          .orElseThrow(
              () ->
                  mistake(
                      text, "a duration of at most a year, like 30s, 5m, 2h or \"30 minutes\""));
    }
  }

  /** A whole number above zero. */
  static final class Positive implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[1-9]\\d{0,8}")) {
        throw mistake(text, "a whole number from 1 to 999999999");
      }
      return Integer.valueOf(text);
    }
  }

  private static TypeConversionException mistake(String text, String expected) {
    return new TypeConversionException("\"" + text + "\" is not " + expected);
  }
}
