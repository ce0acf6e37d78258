package dev.grainline.ingest.internal.format;

import java.io.IOException;
import java.io.Reader;
import java.util.Optional;

/**
 * Hides escaped characters from the parser, which knows no escape, behind code points that Unicode
 * keeps for a program's own use. Before any other character the escape is itself, as in {@code \N}.
 */
final class Escapes {
  private static final char FIRST_STAND_IN = '\uFDD0';

  private final char escape;
  private final String special;

  Escapes(char escape, Optional<Character> quote, String delimiters) {
    this.escape = escape;
    this.special = "\n\r" + escape + quote.map(String::valueOf).orElse("") + delimiters;
  }

  Reader hide(Reader text) {
    return new Reader() {
      private int ahead = -1;

      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = 0;
        for (int c; count < length && (c = next()) >= 0; ) {
          buffer[offset + count++] = (char) c;
        }
        return count == 0 && length > 0 ? -1 : count;
      }

      private int next() throws IOException {
        int c = ahead >= 0 ? ahead : text.read();
        ahead = -1;
        if (isStandIn(c)) {
          throw new IOException("with an escape, it cannot hold U+%X".formatted(c));
        }
        if (c != escape) {
          return c;
        }
        int after = text.read();
        int at = after < 0 ? -1 : special.indexOf(after);
        ahead = at < 0 ? after : -1;
        return at < 0 ? c : FIRST_STAND_IN + at;
      }

      @Override
      public void close() throws IOException {
        text.close();
      }
    };
  }

  private boolean isStandIn(int c) {
    return c >= FIRST_STAND_IN && c < FIRST_STAND_IN + special.length();
  }

  /** How many line breaks of a cell the parser has not seen. */
  static long hiddenLines(String cell) {
    return cell.chars().filter(c -> c == FIRST_STAND_IN).count();
  }

  String restore(String cell) {
    char[] chars = cell.toCharArray();
    for (int at = 0; at < chars.length; at++) {
      chars[at] = isStandIn(chars[at]) ? special.charAt(chars[at] - FIRST_STAND_IN) : chars[at];
    }
    return new String(chars);
  }
}
