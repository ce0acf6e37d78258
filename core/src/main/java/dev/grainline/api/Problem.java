package dev.grainline.api;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Internal;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.ProjectKeys;
import java.util.Optional;

/**
 * A mistake in a project, or a warning about it.
 *
 * @param file the path from the project's folder, with forward slashes; or an option, such as
 *     {@code --target}
 * @param range the text at fault; nothing if the whole file is meant
 * @param message what is wrong
 * @param fix what to do about it; it may be empty
 * @param severity whether it is a mistake or a warning
 * @param text all of that as the command line shows it, with the line at fault
 */
public record Problem(
    String file,
    Optional<Range> range,
    String message,
    String fix,
    Severity severity,
    String text) {

  /** How much a problem matters. */
  public enum Severity {
    /** The project does not compile. */
    ERROR,
    /** The project works, though perhaps not as it was meant to. */
    WARNING
  }

  /**
   * A place between two characters.
   *
   * @param line counted from 1
   * @param column counted from 1, in Java {@code char}s
   */
  public record Position(int line, int column) {}

  /**
   * A stretch of a file, which may span lines.
   *
   * @param start before its first character
   * @param end after its last character
   */
  public record Range(Position start, Position end) {}

  /** Whether its severity is {@link Severity#ERROR}. */
  public boolean isError() {
    return severity == Severity.ERROR;
  }

  /** The same as {@link #text}. */
  @Override
  public String toString() {
    return text;
  }

  /** A diagnostic of the loader, with its range in these files. */
  @Internal
  public static Problem of(Diagnostic diagnostic, ProjectFiles files) {
    Location at = diagnostic.at();
    return new Problem(
        at.file(),
        at.line() == 0
            ? Optional.empty()
            : Optional.of(new Range(new Position(at.line(), at.column()), end(at, files))),
        diagnostic.message(),
        diagnostic.fix(),
        diagnostic.isError() ? Severity.ERROR : Severity.WARNING,
        diagnostic.render());
  }

  /** A refusal with no place, whose first line is the message and whose others are the fix. */
  static Problem ofProject(String text) {
    return new Problem(
        ProjectKeys.FILE,
        Optional.empty(),
        text.lines().findFirst().orElse(""),
        text.lines().skip(1).map(String::strip).collect(joining("\n")),
        Severity.ERROR,
        text);
  }

  /** A location knows its length, and only its file knows where lines end. */
  private static Position end(Location at, ProjectFiles files) {
    Position inLine = new Position(at.line(), at.column() + at.length());
    if (inLine.column() - 1 <= at.excerpt().length()) {
      return inLine;
    }
    return files.text(at.file(), new Diagnostics()).map(file -> end(at, file)).orElse(inLine);
  }

  private static Position end(Location at, TextFile file) {
    String content = file.content();
    int lineStart = content.lines().limit(at.line() - 1).mapToInt(line -> line.length() + 1).sum();
    int start = Math.min(content.length(), lineStart + Math.max(0, at.column() - 1));
    String written = content.substring(start, Math.min(content.length(), start + at.length()));
    Location end = file.locate(start + written.stripTrailing().length(), 0);
    return new Position(end.line(), end.column());
  }
}
