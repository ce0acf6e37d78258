package dev.grainline.ingest.internal.bulk;

import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.manifest.Checksum;
import java.io.IOException;
import java.io.InputStream;

/**
 * Goes through a file's bytes to prove that it is plain: written so that it can be read in only one
 * way. A screen never says what is wrong with a file; the row reader does.
 */
abstract class Screen {
  /** What stands for a position where the text is not plain, or goes on past the buffer. */
  static final int NO = -1;

  /** Also the most that a plain row has. */
  private static final int BUFFER = 1 << 20;

  /** NUL follows the text, and is never plain, so no loop needs another end. */
  private static final int PADDING = 16;

  byte[] bytes = {};
  long rows;
  private final Checksum checksum = new Checksum();

  /**
   * Goes through a row, or whatever else comes next, and gives the position after it. After {@link
   * #NO} it may be asked again with more text.
   */
  abstract int step(int at);

  /** What ends the last line, if the file does not. */
  abstract String lineEnd();

  final boolean passes(DataFile file) {
    int capacity = file.isPacked() ? BUFFER : (int) Math.min(BUFFER, file.size() + 1);
    bytes = new byte[capacity + PADDING];
    try (InputStream in = file.open()) {
      int kept = 0;
      for (boolean isFirst = true; ; isFirst = false) {
        int read = in.readNBytes(bytes, kept, capacity - kept);
        checksum.add(bytes, kept, read);
        int end = kept + read;
        boolean isLast = end < capacity;
        bytes[end] = 0;
        int at = walk(isFirst && startsWithMark() ? 3 : 0, end);
        if (isLast) {
          if (at < end) {
            for (byte each : lineEnd().getBytes(java.nio.charset.StandardCharsets.US_ASCII)) {
              bytes[end++] = each;
            }
            bytes[end] = 0;
          }
          return walk(at, end) == end;
        }
        if (at == 0) {
          return false;
        }
        kept = end - at;
        System.arraycopy(bytes, at, bytes, 0, kept);
      }
    } catch (IOException unreadable) {
      return false;
    } finally {
      bytes = new byte[0];
    }
  }

  private boolean startsWithMark() {
    return bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB && bytes[2] == (byte) 0xBF;
  }

  private int walk(int from, int end) {
    int at = from;
    while (at < end) {
      int next = step(at);
      if (next == NO) {
        break;
      }
      at = next;
    }
    return at;
  }

  final String checksum() {
    return checksum.text();
  }
}
