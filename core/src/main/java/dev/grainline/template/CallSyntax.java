package dev.grainline.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the parts of a macro call stand in a text. Mustache's partials have no arguments, so this
 * is read apart from the other tags.
 *
 * <p>An argument is {@code name="any text"} or {@code name=text}. Without double quotes it ends at
 * the first space that is outside a SQL string, a tag and parentheses.
 *
 * @param end the offset after the closing braces
 */
record CallSyntax(String macro, List<Argument> arguments, int end) {
  private static final int DEEPEST = 16;
  private static final Pattern START = Pattern.compile("\\{\\{>\\s*+([^\\s{}=\"]++)\\s*+");
  private static final Pattern NAME = Pattern.compile("([\\p{L}_][\\p{L}\\p{N}_]*+)\\s*+=\\s*+");

  /**
   * The name starts at {@code nameAt}, and the text lies between {@code from} and {@code to}. A
   * list has the {@code marks} of {@link #listMarks}.
   */
  record Argument(String name, int nameAt, int from, int to, List<Integer> marks) {}

  /** The call that starts at an offset, if it is well formed. */
  static Optional<CallSyntax> read(String text, int at) {
    return read(text, at, 0);
  }

  private static Optional<CallSyntax> read(String text, int start, int depth) {
    Matcher head = START.matcher(text).region(start, text.length());
    if (depth > DEEPEST || !head.lookingAt()) {
      return Optional.empty();
    }
    List<Argument> arguments = new ArrayList<>();
    int at = head.end();
    while (!text.startsWith("}}", at)) {
      Matcher name = NAME.matcher(text).region(at, text.length());
      if (!name.lookingAt()) {
        return Optional.empty();
      }
      int quotes = text.startsWith("\"", name.end()) ? 1 : 0;
      int from = name.end() + quotes;
      List<Integer> marks = quotes > 0 ? List.of() : listMarks(text, from, depth);
      int afterList = marks.isEmpty() ? from : marks.get(marks.size() - 1) + 1;
      int to = endOfText(text, afterList, quotes > 0, depth);
      if (to < 0 || to + quotes == from) {
        return Optional.empty();
      }
      arguments.add(new Argument(name.group(1), at, from, to, to == afterList ? marks : List.of()));
      at = to + quotes;
      while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
        at++;
      }
    }
    return Optional.of(new CallSyntax(head.group(1), arguments, at + 2));
  }

  /** Where an argument's text ends, or -1 if it never does. */
  private static int endOfText(String text, int from, boolean isQuoted, int depth) {
    int open = 0;
    int at = from;

    while (at >= 0 && at < text.length()) {
      char c = text.charAt(at);
      boolean ends =
          isQuoted
              ? c == '"'
              : text.startsWith("}}", at) || (open <= 0 && Character.isWhitespace(c));
      if (ends) {
        return at;
      } else if (text.startsWith("{{>", at)) {
        at = read(text, at, depth + 1).map(CallSyntax::end).orElse(-1);
      } else if (text.startsWith("{{", at)) {
        at = after(text, text.startsWith("{{{", at) ? "}}}" : "}}", at);
      } else if (c == '\'' && !isQuoted) {
        at = after(text, "'", at + 1);
      } else {
        open += c == '(' ? 1 : c == ')' ? -1 : 0;
        at += text.startsWith("\\\"", at) ? 2 : 1;
      }
    }
    return -1;
  }

  private static int after(String text, String closer, int from) {
    int found = text.indexOf(closer, from);
    return found < 0 ? -1 : found + closer.length();
  }

  /**
   * Where the opening bracket, the commas and the closing bracket of a list are; none for no list.
   */
  private static List<Integer> listMarks(String text, int from, int depth) {
    if (!text.startsWith("[", from)) {
      return List.of();
    }
    List<Integer> marks = new ArrayList<>(List.of(from));
    int open = 0;
    int at = from + 1;
    while (at >= 0 && at < text.length() && !text.startsWith("}}", at)) {
      char c = text.charAt(at);
      if (text.startsWith("{{>", at)) {
        at = read(text, at, depth + 1).map(CallSyntax::end).orElse(-1);
      } else if (text.startsWith("{{", at)) {
        at = after(text, text.startsWith("{{{", at) ? "}}}" : "}}", at);
      } else if (c == '\'' || c == '"') {
        at = after(text, String.valueOf(c), at + 1);
      } else {
        if (open == 0 && (c == ',' || c == ']')) {
          marks.add(at);
          if (c == ']') {
            return marks;
          }
        }
        open += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
        at++;
      }
    }
    return List.of();
  }
}
