package dev.grainline.cli;

import java.util.HexFormat;

/** Text as a terminal shows it. */
final class ScreenText {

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
