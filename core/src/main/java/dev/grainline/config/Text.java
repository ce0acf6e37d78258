package dev.grainline.config;

import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Internal;
import java.util.Optional;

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
    return find(offset, length).orElseGet(this::at);
  }

  /** The same, or nothing if the file does not have the text up to there. */
  @Internal
  public Optional<Location> find(int offset, int length) {
    int written = Alignment.find(value, offset, file.content(), from, to);
    int shown = Math.min(value.length() - offset, Math.max(1, length));
    return written < 0 ? Optional.empty() : Optional.of(file.locate(written, shown));
  }

  @Override
  public String toString() {
    return value;
  }
}
