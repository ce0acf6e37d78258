package dev.grainline.ingest.internal.value;

import dev.grainline.config.Settings;
import dev.grainline.model.CsvKeys;
import dev.grainline.sql.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads numbers exactly, as one file writes them.
 *
 * @param decimal the decimal mark
 * @param thousands what groups digits, or 0
 * @param doubt where a point before three digits could be grouping them
 * @param currency a sign that may stand before or after a number, or empty text
 */
public record NumberReader(char decimal, char thousands, Doubt doubt, String currency) {
  /** The columns in which {@code 1.000} could be one, or a thousand. */
  public enum Doubt {
    /** None, since a program wrote the numbers. */
    NONE,
    /** None, since the marks are stated; but a spreadsheet may have written the numbers. */
    STATED,
    INTEGERS,
    ALL
  }

  public static final NumberReader PLAIN = new NumberReader('.', '\0', Doubt.NONE, "");

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,4})?");
  private static final Pattern GROUPED =
      Pattern.compile("[-+]?[1-9]\\d{0,2}(_\\d{2,3}){0,20}_\\d{3}(\\.\\d*)?");
  private static final Pattern DOUBTFUL = Pattern.compile("[-+]?[1-9]\\d{0,2}\\.\\d{3}");
  private static final Pattern SHORTENED =
      Pattern.compile(".*\\d[.,]\\d{1,5}E\\+(1[1-9]|[2-9]\\d)");
  private static final Pattern MARKED = Pattern.compile("[-+]?\\d[\\d.,'\u2019\\h]*\\d");
  static final Pattern CURRENCY = Pattern.compile("[A-Z]{0,2}\\p{Sc}");
  private static final int DIGITS_IN_LONG = 18;
  private static final int DIGITS_IN_DOUBLE = 15;
  private static final int LONGEST = 400;

  /** The marks that {@code csv} states, and for the rest what the file's form implies. */
  public static NumberReader of(Settings csv, Doubt unlessStated) {
    char thousands = csv.find(CsvKeys.THOUSANDS).orElse('\0');
    boolean isStated = csv.has(CsvKeys.DECIMAL) || thousands == '.' || thousands == ',';
    return new NumberReader(
        csv.find(CsvKeys.DECIMAL).orElse(thousands == '.' ? ',' : '.'),
        thousands,
        isStated ? Doubt.STATED : unlessStated,
        csv.find(CsvKeys.CURRENCY).orElse(""));
  }

  /**
   * A number without its currency: {@code -$5}, {@code $-5}, {@code ($5)} and {@code -5 $} are -5.
   */
  String bare(String text) {
    if (currency.isEmpty() || !text.contains(currency)) {
      return text;
    }
    boolean isEnclosed = text.startsWith("(") && text.endsWith(")");
    boolean isSigned = text.startsWith("-" + currency) || text.startsWith("\u2212" + currency);
    String rest =
        isEnclosed ? text.substring(1, text.length() - 1) : text.substring(isSigned ? 1 : 0);
    String number =
        CellConverter.strip(
            rest.startsWith(currency)
                ? rest.substring(currency.length())
                : rest.endsWith(currency)
                    ? rest.substring(0, rest.length() - currency.length())
                    : "");
    return number.isEmpty() ? text : (isEnclosed || isSigned ? "-" : "") + number;
  }

  long integer(String text, SqlType type) {
    BigDecimal simple = simple(text);
    if (simple != null && simple.scale() == 0) {
      return integer(simple, type);
    }
    refuseShortened(text);
    refuseDoubtful(text, doubt == Doubt.INTEGERS || doubt == Doubt.ALL);
    return integer(general(text), type);
  }

  static long integer(BigDecimal value, SqlType type) {
    if (value.scale() > 0 && value.stripTrailingZeros().scale() > 0) {
      throw new BadValueException(
          "is not a whole number", "correct it, or declare a decimal(p,s) or a double");
    }
    try {
      return type == SqlType.Simple.INT ? value.intValueExact() : value.longValueExact();
    } catch (ArithmeticException tooLarge) {
      throw new BadValueException(
          "is too large for " + type,
          type == SqlType.Simple.INT ? "declare a bigint" : "declare a decimal(38,0) or a varchar");
    }
  }

  BigDecimal decimal(String text, SqlType.Decimal type) {
    if (type.scale() == 0) {
      refuseShortened(text);
    }
    return decimal(exact(text), type);
  }

  static BigDecimal decimal(BigDecimal value, SqlType.Decimal type) {
    if (value.signum() != 0
        && value.precision() - value.scale() > type.precision() - type.scale()) {
      throw new BadValueException("is too large for " + type, "declare a greater precision");
    }
    try {
      return value.setScale(type.scale(), RoundingMode.UNNECESSARY);
    } catch (ArithmeticException rounded) {
      throw new BadValueException(
          "has more decimal places than " + type, "correct it, or declare a greater scale");
    }
  }

  double real(String text) {
    if (Character.isLetter(text.charAt(text.length() - 1))) {
      Double special =
          switch (text.toLowerCase(Locale.ROOT)) {
            case "nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> null;
          };
      if (special != null) {
        return special;
      }
    }
    return real(exact(text));
  }

  static double real(BigDecimal value) {
    double real = value.doubleValue();
    if (Double.isInfinite(real) || (real == 0 && value.signum() != 0)) {
      throw new BadValueException(
          "is beyond the range of a double", "correct it, or declare a varchar");
    }
    if (value.scale() == 0
        && value.precision() > DIGITS_IN_DOUBLE
        && new BigDecimal(real).compareTo(value) != 0
        && value.stripTrailingZeros().precision() > DIGITS_IN_DOUBLE) {
      throw new BadValueException(
          "has more digits than a double keeps", "declare a bigint or a decimal(p,s)");
    }
    return real;
  }

  BigDecimal exact(String text) {
    refuseDoubtful(text, doubt == Doubt.ALL);
    BigDecimal simple = simple(text);
    return simple == null ? general(text) : simple;
  }

  /** The quick way, for a few digits with at most a minus and a decimal mark. */
  private @Nullable BigDecimal simple(String text) {
    int first = text.charAt(0) == '-' ? 1 : 0;
    int length = text.length();
    if (length == first || length > DIGITS_IN_LONG) {
      return null;
    }
    long digits = 0;
    int scale = 0;
    for (int at = first; at < length; at++) {
      char c = text.charAt(at);
      if (c >= '0' && c <= '9') {
        digits = digits * 10 + (c - '0');
      } else if (c == decimal && scale == 0 && at < length - 1) {
        scale = length - 1 - at;
      } else {
        return null;
      }
    }
    return BigDecimal.valueOf(first == 1 ? -digits : digits, scale);
  }

  private BigDecimal general(String text) {
    StringBuilder standard = new StringBuilder();
    for (int at = 0; at < text.length(); at++) {
      standard.append(standard(text.charAt(at)));
    }
    String number = standard.toString();
    if (GROUPED.matcher(number).matches()) {
      number = number.replace("_", "");
    }
    if (number.length() <= LONGEST && NUMBER.matcher(number).matches()) {
      return new BigDecimal(number);
    }
    Matcher sign = CURRENCY.matcher(text);
    if (currency.isEmpty() && sign.find()) {
      throw new BadValueException(
          "is not a number",
          "to leave its sign out, state csv: {currency: '" + sign.group() + "'}");
    }
    throw new BadValueException(
        "is not a number",
        MARKED.matcher(text).matches()
            ? "say what its marks mean, such as csv: {decimal: ',', thousands: '.'} or csv:"
                + " {thousands: ','}"
            : "correct it; if it stands for no value, list it in csv: {null_values: [...]}");
  }

  private char standard(char c) {
    if (c == decimal) {
      return '.';
    }
    if (thousands != 0 && kind(c) == kind(thousands)) {
      return '_';
    }
    return switch (c) {
      case '\u2212' -> '-';
      case '.', '_' -> '?';
      default -> c;
    };
  }

  private static char kind(char mark) {
    return Character.isSpaceChar(mark) ? ' ' : mark == '\u2019' ? '\'' : mark;
  }

  private void refuseShortened(String text) {
    if (doubt != Doubt.NONE && text.contains("E+") && SHORTENED.matcher(text).matches()) {
      throw new BadValueException(
          "looks like a long number whose last digits a spreadsheet dropped",
          "export it again with the column formatted as text");
    }
  }

  private static void refuseDoubtful(String text, boolean hasDoubt) {
    if (hasDoubt && isDoubtful(text)) {
      throw new BadValueException(
          "is ambiguous: its point may be a decimal mark, or may group thousands",
          "state csv: {decimal: '.'} or csv: {decimal: ',', thousands: '.'}");
    }
  }

  public static boolean isDoubtful(String text) {
    return DOUBTFUL.matcher(text).matches();
  }
}
