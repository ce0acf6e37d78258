package dev.grainline.ingest.internal.format;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;

/** A text without its last lines. Blank lines at its very end are not counted. */
final class WithoutFooter extends Reader {
  private final BufferedReader text;
  private final long lines;
  private final Deque<String> held = new ArrayDeque<>();
  private long blankAtEnd;
  private String line = "";
  private int at;

  WithoutFooter(BufferedReader text, long lines) {
    this.text = text;
    this.lines = lines;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    if (at == line.length()) {
      while (held.size() - blankAtEnd <= lines) {
        String next = nextLine();
        if (next.isEmpty()) {
          return -1;
        }
        held.add(next);
        blankAtEnd = next.isBlank() ? blankAtEnd + 1 : 0;
      }
      line = held.remove();
      at = 0;
    }
    int count = Math.min(length, line.length() - at);
    line.getChars(at, at + count, buffer, offset);
    at += count;
    return count;
  }

  /** A line with its end, which may be part of a cell. */
  private String nextLine() throws IOException {
    StringBuilder next = new StringBuilder();
    for (int c = text.read(); c >= 0; c = text.read()) {
      next.append((char) c);
      if (c == '\n' || (c == '\r' && peek() != '\n')) {
        break;
      }
    }
    return next.toString();
  }

  private int peek() throws IOException {
    text.mark(1);
    int c = text.read();
    text.reset();
    return c;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}
