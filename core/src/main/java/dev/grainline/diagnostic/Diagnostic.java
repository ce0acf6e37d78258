package dev.grainline.diagnostic;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A message with its place and its fix. */
public record Diagnostic(boolean isError, Location at, String message, String fix) {
  private static final int WIDEST_EXCERPT = 200;

  public static Diagnostic error(Location at, String message, String fix) {
    return new Diagnostic(true, at, message, fix);
  }

  public static Diagnostic warning(Location at, String message, String fix) {
    return new Diagnostic(false, at, message, fix);
  }

  private static final String SECRET =
      "(?i)((?:password|token|secret\\w*)(?:=|[\"']?: +)|//(?=[^/@\\s]+@)[^/@:]*:)(?![\"']?\\$\\{)(\"[^\"]*\"|'[^']*'|[^\\s,&}'\"]+)";

  /** The text a user reads: the place and message, the line at fault, and the fix below it. */
  public String render() {
    String head = at + ": " + (isError ? "" : "warning: ") + message;
    if (at.excerpt().isEmpty() || at.excerpt().length() > WIDEST_EXCERPT) {
      return fix.isEmpty() ? head : head + "\n" + fix.indent(2).stripTrailing();
    }
    String gutter = " ".repeat(Integer.toString(at.line()).length() + 2) + " | ";
    int offset = Math.max(0, at.column() - 1);
    int width = Math.max(1, Math.min(at.length(), at.excerpt().length() - offset));
    String marks = " ".repeat(offset) + "^".repeat(width);
    String advice = fix.replace("\n", "\n" + gutter);
    return (head + "\n  " + at.line() + " | " + excerpt() + "\n" + gutter + marks + " " + advice)
        .stripTrailing();
  }

  /** The line at fault. In the project's own file, a secret that is written out is starred. */
  private String excerpt() {
    return at.file().endsWith("grainline.yml")
        ? Pattern.compile(SECRET)
            .matcher(at.excerpt())
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(found.group(1)) + "*".repeat(found.group(2).length()))
        : at.excerpt();
  }
}
