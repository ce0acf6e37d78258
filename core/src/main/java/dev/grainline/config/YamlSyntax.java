package dev.grainline.config;

import dev.grainline.diagnostic.Location;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.reader.ReaderException;

/** Says what the parser's complaints mean, and how to mend the file. */
final class YamlSyntax {
  static final String QUOTE_TEMPLATES =
      "YAML takes { for the start of a map: put the whole value in quotes, as in \"{{ref.orders}}\","
          + " or in a block after |";
  static final String TOO_DEEP =
      "values are nested more than " + YamlReader.DEEPEST + " deep, the limit for YAML";

  private static final String BAD_START =
      ".*scanning (an alias|an anchor|a tag|a block scalar|a directive).*";
  private static final String QUOTE = "put the whole value in quotes";
  private static final Pattern OPEN_TEMPLATE = Pattern.compile("^[^\"']*\\{\\{|\\{\\{[^\"']*$");

  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^ *+(-|[\\w.]++:)?\u00a0");

  private record Advice(String message, String fix) {}

  private YamlSyntax() {}

  static void report(YAMLException mistake, YamlFile source) {
    TextFile file = source.file();
    if (mistake instanceof MarkedYAMLException marked && marked.getProblemMark() != null) {
      Location at = source.locate(culprit(marked), 1);
      Matcher space = NO_BREAK_SPACE.matcher(file.content());
      if (space.find() && file.locate(space.start(), 1).line() <= at.line()) {
        reportNoBreakSpace(file.locate(space.end() - 1, 1), source);
        return;
      }
      Advice advice = advise(marked, at, source);
      source.error(at, advice.message(), advice.fix());
    } else if (mistake instanceof ReaderException unreadable) {
      int character = unreadable.getCodePoint();
      source.error(
          file.locate(Math.max(0, file.content().indexOf(character)), 1).concealed(),
          String.format(Locale.ROOT, "YAML does not allow the character U+%04X", character),
          "remove it, and save the file as UTF-8");
    } else if (String.valueOf(mistake.getMessage()).contains("Nesting Depth")) {
      source.error(Location.of(file.path()), TOO_DEEP, "flatten them");
    } else {
      source.error(Location.of(file.path()), "this is not valid YAML", "check its syntax");
    }
  }

  static void reportNoBreakSpace(Location at, YamlFile source) {
    source.error(
        at,
        "this is a no-break space, which YAML takes for a letter",
        "type plain spaces in its place");
  }

  /** Of something that never ends, the start is at fault. */
  private static Mark culprit(MarkedYAMLException mistake) {
    String problem = String.valueOf(mistake.getProblem());
    boolean isUnfinished =
        problem.contains("end of stream")
            || problem.contains("stream end")
            || problem.contains("could not find expected ':'")
            || String.valueOf(mistake.getContext()).matches(BAD_START);
    return isUnfinished && mistake.getContextMark() != null
        ? mistake.getContextMark()
        : mistake.getProblemMark();
  }

  private static Advice advise(MarkedYAMLException mistake, Location at, YamlFile source) {
    String problem = String.valueOf(mistake.getProblem());
    String context = String.valueOf(mistake.getContext());
    String line = at.excerpt();
    if (line.startsWith("```")) {
      return new Advice(
          "this is a Markdown code fence, not YAML", "remove it, and the closing one");
    }
    if (problem.contains("(TAB)")) {
      return new Advice("YAML does not allow a tab here", "use spaces");
    }
    if (context.contains("double-quoted")) {
      return new Advice(
          "a backslash in double quotes starts an escape, and this is none",
          "use single quotes, or double the backslash");
    }
    if (context.contains("quoted scalar")) {
      return new Advice("this quote is never closed", "add the closing quote");
    }
    if (problem.contains("undefined alias") || context.contains("alias")) {
      return new Advice(
          "* starts an alias, but no anchor above has this name",
          "define the anchor with &name before its use, or " + QUOTE);
    }
    if (OPEN_TEMPLATE.matcher(line).find()) {
      return new Advice("a template is not quoted", QUOTE_TEMPLATES);
    }
    if (problem.contains("cannot start any token") || context.matches(BAD_START)) {
      return new Advice("a value cannot start with this character", QUOTE);
    }
    if (context.contains("flow")) {
      return insideBrackets(mistake, line, source);
    }
    if (problem.contains("mapping values are not allowed")) {
      return new Advice(
          "a key cannot start here",
          "line the key up with its neighbours; if \": \" is part of a value, " + QUOTE);
    }
    if (problem.contains("could not find expected ':'")) {
      return new Advice(
          "expected key: value",
          "put a colon and a space after the key, or indent the line if it continues a value");
    }
    boolean startsLine = line.length() - line.stripLeading().length() >= at.column() - 1;
    return startsLine
        ? new Advice(
            "this line does not fit with those above it",
            "indent it as far as the other keys, or list items, of its block")
        : new Advice(
            "text follows a value that has ended",
            "if the value starts with a quote or a bracket, " + QUOTE + " of the other kind");
  }

  private static Advice insideBrackets(MarkedYAMLException mistake, String line, YamlFile source) {
    if (line.contains("${")) {
      return new Advice("${...} is not quoted, inside { } or [ ]", "write it as \"${NAME}\"");
    }
    Mark opening = mistake.getContextMark();
    String where = opening == null ? "" : " that start on line " + source.locate(opening, 1).line();
    return new Advice(
        "expected a comma or the end of the brackets" + where,
        "close the brackets; if a value inside them holds , : [ ] { } or ?, " + QUOTE);
  }
}
