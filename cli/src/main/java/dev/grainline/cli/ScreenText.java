package dev.grainline.cli;

import java.util.Arrays;
import java.util.HexFormat;

/** Text as a terminal shows it. */
final class ScreenText {
  /** The first and last code point of each run of characters that take two columns. */
  private static final int[][] WIDE = {
    {0x1100, 0x115F},
    {0x2E80, 0xA4CF},
    {0xAC00, 0xD7A3},
    {0xF900, 0xFAFF},
    {0xFE30, 0xFE6F},
    {0xFF00, 0xFF60},
    {0xFFE0, 0xFFE6},
    {0x1F300, 0x1FAFF},
    {0x20000, 0x3FFFD}
  };

  private ScreenText() {}

  /** Spells out every character that would move the cursor, or reorder or restyle the screen. */
  static String escape(String text) {
    return escape(text, "");
  }

  private static String escape(String text, String allowed) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean controls =
          Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
      if (!controls || allowed.indexOf(c) >= 0) {
        safe.append(c);
      } else {
        safe.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> "\\u" + HexFormat.of().toHexDigits(c);
            });
      }
    }
    return safe.toString();
  }

  /** As {@link #escape}, but line breaks and tabs stay. */
  static String escapeLines(String text) {
    return escape(text, "\n\t");
  }

  static int width(String text) {
    int width = 0;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      width += width(text.codePointAt(i));
    }
    return width;
  }

  private static int width(int codePoint) {
    if (codePoint < 0x300) {
      return 1;
    }
    int type = Character.getType(codePoint);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    return Arrays.stream(WIDE).anyMatch(run -> run[0] <= codePoint && codePoint <= run[1]) ? 2 : 1;
  }

  static String padRight(String text, int width) {
    return text + " ".repeat(Math.max(0, width - width(text)));
  }

  static String padLeft(String text, int width) {
    return " ".repeat(Math.max(0, width - width(text))) + text;
  }

  /** As much of the start as fits. */
  static String clip(String text, int width) {
    int used = 0;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      used += width(text.codePointAt(i));
      if (used > width) {
        return text.substring(0, i);
      }
    }
    return text;
  }

  /** {@code 1 row}, {@code 1,200 rows}. */
  static String count(long number, String noun) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits + " " + noun + (number == 1 ? "" : "s");
  }

  /** {@code 0.4s}, {@code 2m05s}. */
  static String seconds(double seconds) {
    long tenths = Math.round(seconds * 10);
    long whole = tenths / 10;
    return whole < 60
        ? whole + "." + tenths % 10 + "s"
        : whole / 60 + "m" + (whole % 60 < 10 ? "0" : "") + whole % 60 + "s";
  }
}
