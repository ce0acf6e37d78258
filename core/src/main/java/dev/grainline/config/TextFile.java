package dev.grainline.config;

import dev.grainline.diagnostic.Location;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One of the project's files, with no byte-order mark and with {@code \n} ending its lines. */
public final class TextFile {
  private static final int LONGEST_EXCERPT = 1000;

  private final String path;
  private final String content;
  private int @Nullable [] lineStarts;

  public TextFile(String path, String content) {
    this.path = path;
    this.content =
        (content.startsWith("\uFEFF") ? content.substring(1) : content)
            .replace("\r\n", "\n")
            .replace('\r', '\n');
  }

  /** The path, relative to the project, with forward slashes. */
  public String path() {
    return path;
  }

  public String content() {
    return content;
  }

  /** The place of the characters that start at {@code offset}. */
  public Location locate(int offset, int length) {
    int[] starts = lineStarts();
    int found = Arrays.binarySearch(starts, offset);
    int line = found >= 0 ? found : -found - 2;
    int end = line + 1 < starts.length ? starts[line + 1] - 1 : content.length();
    // Every place holds a copy of its line, so a whole file on one line must not be copied.
    String excerpt =
        end - starts[line] > LONGEST_EXCERPT ? "" : content.substring(starts[line], end);
    return new Location(path, line + 1, offset - starts[line] + 1, length, excerpt);
  }

  private synchronized int[] lineStarts() {
    if (lineStarts == null) {
      lineStarts =
          IntStream.rangeClosed(0, content.length())
              .filter(at -> at == 0 || content.charAt(at - 1) == '\n')
              .toArray();
    }
    return lineStarts;
  }
}
