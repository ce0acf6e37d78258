package dev.grainline.ingest.internal.bulk;

import static dev.grainline.ingest.internal.bulk.Screen.NO;

import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;

/**
 * The plain spellings of a type's values: those that the row reader takes as they stand, and that
 * no engine rounds or reads otherwise.
 */
final class Spelling {
  private static final int DIGITS_IN_DOUBLE = 15;
  private static final int DIGITS_IN_LONG = 19;
  private static final int LONGEST_REAL = 40;
  private static final int FIRST_CENTURY = 16;
  private static final int LAST_OFFSET = 14;
  private static final String[] FLAGS = {"true", "false", "yes", "no", "t", "f", "y", "n"};

  private final SqlType type;
  private final byte mark;
  private final boolean doubts;
  private final boolean isUtc;
  private final int places;
  private final int wholeDigits;

  /**
   * Spellings of one column.
   *
   * @param isUtc whether the project's clocks always show UTC, so that no zone rules are needed
   */
  Spelling(SqlType type, NumberReader numbers, boolean isUtc) {
    this.type = type;
    this.mark = (byte) numbers.decimal();
    this.doubts = numbers.doubt() == NumberReader.Doubt.ALL;
    this.isUtc = isUtc;
    this.places = type instanceof SqlType.Decimal decimal ? decimal.scale() : -1;
    this.wholeDigits = type instanceof SqlType.Decimal decimal ? decimal.precision() - places : 0;
  }

  /** The end of the value that starts at a position, or {@link Screen#NO}. */
  int end(byte[] text, int at) {
    if (type == Simple.BIGINT || type == Simple.INT) {
      int first = text[at] == '-' ? at + 1 : at;
      int end = digits(text, first);
      return end > first && end - at <= DIGITS_IN_LONG ? end : NO;
    }
    if (places >= 0 || type == Simple.DOUBLE) {
      return fraction(text, at);
    }
    if (type == Simple.TIMESTAMP || type == Simple.DATE || type == Simple.TIMESTAMPTZ) {
      return time(text, at);
    }
    return type == Simple.BOOLEAN ? flag(text, at) : NO;
  }

  static int digits(byte[] text, int from) {
    int at = from;
    while ((char) (text[at] - '0') <= 9) {
      at++;
    }
    return at;
  }

  private int fraction(byte[] text, int at) {
    int first = text[at] == '-' ? at + 1 : at;
    int point = digits(text, first);
    int end = text[point] == mark ? digits(text, point + 1) : point;
    int whole = point - first;
    int after = end == point ? 0 : end - point - 1;
    if (whole == 0 || end == point + 1 || (doubts && whole <= 3 && after == 3)) {
      return NO;
    }
    if (places >= 0) {
      return after <= places && (whole <= wholeDigits || (whole == 1 && text[first] == '0'))
          ? end
          : NO;
    }
    boolean mayBeWhole = after == 0;
    if ((text[end] | ' ') == 'e') {
      int power = text[end + 1] == '-' || text[end + 1] == '+' ? end + 2 : end + 1;
      mayBeWhole |= text[end + 1] != '-' || (text[power] == '0' && text[power + 1] == '0');
      end = digits(text, power);
      if (end == power || end > power + 2) {
        return NO;
      }
    }
    return whole + after <= (mayBeWhole ? DIGITS_IN_DOUBLE : LONGEST_REAL) ? end : NO;
  }

  private int time(byte[] text, int at) {
    if (pair(text, at) < FIRST_CENTURY
        || pair(text, at + 2) < 0
        || !isPart(text, at + 4, '-', 12)
        || !isPart(text, at + 7, '-', 31)) {
      return NO;
    }
    int end = at + 10;
    boolean needsOffset = type == Simple.TIMESTAMPTZ && !isUtc;
    if (type == Simple.DATE || !(isPart(text, end, ' ', 23) || isPart(text, end, 'T', 23))) {
      return needsOffset ? NO : end;
    }
    if (!isPart(text, end + 3, ':', 59) || !isPart(text, end + 6, ':', 59)) {
      return NO;
    }
    end += 9;
    if (text[end] == '.') {
      int first = end + 1;
      end = digits(text, first);
      if (end == first || end > first + 6) {
        return NO;
      }
    }
    if (text[end] == 'Z') {
      return type == Simple.TIMESTAMPTZ || isUtc ? end + 1 : NO;
    }
    if (type == Simple.TIMESTAMPTZ
        && (isPart(text, end, '+', LAST_OFFSET) || isPart(text, end, '-', LAST_OFFSET))) {
      return isPart(text, end + 3, ':', 59) ? end + 6 : end + 3;
    }
    return needsOffset ? NO : end;
  }

  /** Whether a sign stands there, and then two digits that make at most {@code most}. */
  private static boolean isPart(byte[] text, int at, char sign, int most) {
    return text[at] == sign && (char) pair(text, at + 1) <= most;
  }

  private static int pair(byte[] text, int at) {
    char tens = (char) (text[at] - '0');
    char ones = (char) (text[at + 1] - '0');
    return tens <= 9 && ones <= 9 ? tens * 10 + ones : -1;
  }

  private static int flag(byte[] text, int at) {
    if (text[at] == '0' || text[at] == '1') {
      return at + 1;
    }
    for (String word : FLAGS) {
      int length = 0;
      while (length < word.length() && (text[at + length] | ' ') == word.charAt(length)) {
        length++;
      }
      if (length == word.length()) {
        return at + length;
      }
    }
    return NO;
  }
}
