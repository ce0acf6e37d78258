package dev.grainline.diagnostic;

/**
 * A place in one of the user's files.
 *
 * @param file the path, relative to the project
 * @param line counted from 1; 0 when the whole file is meant
 * @param column counted from 1
 * @param length how many characters to underline
 * @param excerpt the text of the line, or empty when it must not be shown
 */
public record Location(String file, int line, int column, int length, String excerpt) {
  /** A whole file, or something that is no file, such as a command-line option. */
  public static Location of(String file) {
    return new Location(file, 0, 0, 0, "");
  }

  /** The same place with no excerpt, for a line that may hold a secret. */
  public Location concealed() {
    return new Location(file, line, column, length, "");
  }

  @Override
  public String toString() {
    return line == 0 ? file : file + ":" + line + ":" + column;
  }
}
