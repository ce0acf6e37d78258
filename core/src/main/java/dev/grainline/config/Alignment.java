package dev.grainline.config;

/**
 * Lines a scalar's value up with the YAML that it was written as. Quoting, escapes, folding and
 * indentation shift offsets, but keep the other characters in their order.
 */
final class Alignment {
  private static final String ESCAPED_SPACES = "ntrvf \n\t";

  private Alignment() {}

  /** Where the value's character at an offset is in the content, or -1 if the two differ. */
  static int find(String value, int offset, String content, int from, int to) {
    if (content.regionMatches(from, value, 0, Math.min(value.length(), offset + 2))) {
      return from + offset;
    }
    int at = from;
    for (int i = 0; i <= offset && i < value.length(); i++) {
      char wanted = value.charAt(i);
      if (Character.isWhitespace(wanted)) {
        continue;
      }
      at = next(wanted, content, at, to);
      if (at < 0 || i == offset) {
        return at;
      }
      at += width(wanted, content, at);
    }
    return at;
  }

  /** Passes over what only the YAML has, up to a character or its numbered escape. */
  private static int next(char wanted, String content, int from, int to) {
    for (int at = from; at < to; at++) {
      char found = content.charAt(at);
      char after = at + 1 < to ? content.charAt(at + 1) : '\0';
      if (found == wanted
          || (found == '\\' && digits(after) > 0 && !isSecondBackslash(content, at))) {
        return at;
      } else if (found == '\\'
          && !isSecondBackslash(content, at)
          && ESCAPED_SPACES.indexOf(after) >= 0) {
        at++;
      } else if (!Character.isWhitespace(found) && "'\"\\".indexOf(found) < 0) {
        return -1;
      }
    }
    return -1;
  }

  private static boolean isSecondBackslash(String content, int at) {
    return at > 0 && content.charAt(at - 1) == '\\';
  }

  /** One escape of eight digits makes two characters, and is passed at the second. */
  private static int width(char wanted, String content, int at) {
    if (content.charAt(at) == wanted) {
      return 1;
    }
    char letter = content.charAt(at + 1);
    return letter == 'U' && Character.isHighSurrogate(wanted) ? 0 : 2 + digits(letter);
  }

  private static int digits(char escape) {
    return escape == 'x' ? 2 : escape == 'u' ? 4 : escape == 'U' ? 8 : 0;
  }
}
