package dev.grainline.ingest.internal.format;

import dev.grainline.ingest.internal.value.CellConverter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.jspecify.annotations.Nullable;

/** Gives a sheet's cells the values that a spreadsheet shows. */
final class SheetCells {
  private static final MathContext SHOWN = new MathContext(15);
  private static final long MILLIS_IN_DAY = 86_400_000;

  /** The serial number of the day after 9999-12-31. */
  private static final int END_OF_DAYS = 2_958_466;

  /** What a number format only prints: quoted text, escapes, padding, colors and locales. */
  private static final Pattern LITERAL =
      Pattern.compile("(?i)\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|e[-+]|am/pm|a/p");

  /** How a workbook writes the characters that XML cannot hold. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private enum Shown {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    TIME
  }

  private final Map<Integer, Shown> formats = new HashMap<>();
  private final Set<String> nullValues;

  SheetCells(List<String> nullValues) {
    this.nullValues = Set.copyOf(nullValues);
  }

  /** Text, a truth value, a number, a date or a time; null for an empty cell. */
  @Nullable Object value(@Nullable Cell cell) {
    if (cell == null || cell.getValue() == null) {
      return null;
    }
    if (cell.getValue() instanceof String text) {
      return text.isEmpty() || nullValues.contains(CellConverter.strip(text))
          ? null
          : unescaped(text);
    }
    if (!(cell.getValue() instanceof BigDecimal stored)) {
      return cell.getValue();
    }
    BigDecimal number = stored.round(SHOWN).stripTrailingZeros();
    Integer format = cell.getDataFormatId();
    Shown shown =
        format == null
            ? Shown.NUMBER
            : formats.computeIfAbsent(format, id -> shown(id, cell.getDataFormatString()));
    double days = number.doubleValue();
    if (shown == Shown.NUMBER || days < 0 || days >= END_OF_DAYS) {
      return !nullValues.isEmpty() && nullValues.contains(number.toPlainString()) ? null : number;
    }
    if (shown == Shown.TIME) {
      return clock(Duration.ofMillis(Math.round(days * MILLIS_IN_DAY)));
    }
    LocalDateTime time = cell.asDate();
    boolean isDay = shown == Shown.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return isDay ? time.toLocalDate() : time;
  }

  private static String unescaped(String text) {
    return !text.contains("_x")
        ? text
        : ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  /** A time of day or a duration, as text; its hours may pass 24. */
  private static String clock(Duration time) {
    return String.format(
            Locale.ROOT,
            "%02d:%02d:%02d",
            time.toHours(),
            time.toMinutesPart(),
            time.toSecondsPart())
        + (time.toMillisPart() == 0
            ? ""
            : String.format(Locale.ROOT, ".%03d", time.toMillisPart()));
  }

  private static Shown shown(int id, @Nullable String format) {
    if (format == null) {
      // The built-in formats of East Asian and Thai locales, which a workbook does not spell out.
      if ((id >= 32 && id <= 35) || id == 75 || id == 76 || (id >= 78 && id <= 80)) {
        return Shown.TIME;
      }
      boolean isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
      return isDate ? Shown.DATE : Shown.NUMBER;
    }
    String codes = LITERAL.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
    boolean hasClock = codes.matches("(?s).*([hs]|\\[m).*");
    if (codes.matches("(?s).*([yd]|mmm).*") || (!hasClock && codes.contains("m"))) {
      return hasClock ? Shown.DATE_AND_TIME : Shown.DATE;
    }
    return hasClock ? Shown.TIME : Shown.NUMBER;
  }
}
