package dev.grainline.config;

import dev.grainline.diagnostic.Location;

/**
 * Text that knows where it was written.
 *
 * @param value the text, after YAML's quoting and folding
 * @param file the file that holds it
 * @param from where it starts in that file, in characters
 * @param to where it ends
 */
public record Text(String value, TextFile file, int from, int to) {
  /** The whole of a file. */
  public static Text of(TextFile file) {
    return new Text(file.content(), file, 0, file.content().length());
  }

  /** Text that comes from no file, such as a command-line argument. */
  public static Text of(String origin, String value) {
    return of(new TextFile(origin, value));
  }

  public Location at() {
    return file.locate(from, to - from);
  }

  /** Where a part of {@link #value} was written. */
  public Location locate(int offset, int length) {
    // Quotes, escapes and indentation shift offsets, but keep the order of equal pieces.
    String piece = value.substring(offset, Math.min(value.length(), offset + Math.max(1, length)));
    int written = file.content().indexOf(piece, from);
    for (int seen = value.indexOf(piece);
        seen < offset && seen >= 0 && written >= 0;
        seen = value.indexOf(piece, seen + 1)) {
      written = file.content().indexOf(piece, written + 1);
    }
    return written < 0 || written >= to ? at() : file.locate(written, piece.length());
  }

  @Override
  public String toString() {
    return value;
  }
}
