package dev.grainline.cli.internal.lsp;

import dev.grainline.sql.Sql;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The edits that a problem's fix spells out. */
final class QuickFixes {
  /** An edit, and what a menu calls it. */
  record Fix(String title, Renaming.Edit edit) {}

  private static final Pattern QUOTED = Pattern.compile("\"([^\"]+)\"");
  private static final Pattern MEANT_NAME = Pattern.compile("did you mean \"(.+)\"\\?");
  private static final Pattern MEANT_RELATION =
      Pattern.compile("did you mean ((?:ref|source)\\.(.+))\\?");
  private static final Pattern QUALIFIED =
      Pattern.compile("write ([^ .]+\\.\\S+(?: or [^ .]+\\.\\S+)+)");
  private static final Pattern IN_QUOTES = Pattern.compile("put it in quotes: (\".*\")");

  private QuickFixes() {}

  static List<Fix> of(String message, String fix, Document document, Stretch at) {
    Matcher found = MEANT_NAME.matcher(fix);
    if (found.matches()) {
      String meant = found.group(1);
      return QUOTED
          .matcher(message)
          .results()
          .flatMap(wrong -> last(document.find(wrong.group(1), at.from(), at.to())).stream())
          .findFirst()
          .flatMap(
              wrong -> spelled(meant, message, document, wrong).map(name -> change(wrong, name)))
          .stream()
          .toList();
    }
    if (found.usePattern(MEANT_RELATION).matches()) {
      String meant = found.group(1);
      return last(
              document.find(
                  (meant.startsWith("ref.") ? "source." : "ref.") + found.group(2),
                  at.from(),
                  at.to()))
          .map(wrong -> change(wrong, meant))
          .stream()
          .toList();
    }
    if (found.usePattern(QUALIFIED).matches()) {
      return Stream.of(found.group(1).split(" or ", -1))
          .flatMap(choice -> qualified(choice, document, at).stream())
          .toList();
    }
    if (found.usePattern(IN_QUOTES).matches()) {
      return List.of(new Fix("Put it in quotes", new Renaming.Edit(at, found.group(1))));
    }
    return List.of();
  }

  /** The column stays as it is written, with any quotes. */
  private static Optional<Fix> qualified(String choice, Document document, Stretch at) {
    String relation = choice.substring(0, choice.indexOf('.'));
    String written = document.text(at);
    return choice.equals(relation + "." + written.replace("\"", ""))
            && Identifiers.isPlain(relation, Grammar.WIDEST)
        ? Optional.of(change(at, relation + "." + written))
        : Optional.empty();
  }

  /** A column that SQL would misread gets quotes; in YAML, where it may not be SQL, no fix. */
  private static Optional<String> spelled(
      String name, String message, Document document, Stretch at) {
    if (!message.startsWith("unknown column")
        || document.text().startsWith("\"", at.from() - 1)
        || Identifiers.isPlain(name, Grammar.WIDEST)) {
      return Optional.of(name);
    }
    return document.isYaml() ? Optional.empty() : Optional.of(Sql.quote(name));
  }

  private static Optional<Stretch> last(List<Stretch> places) {
    return places.stream().reduce((first, later) -> later);
  }

  private static Fix change(Stretch at, String text) {
    return new Fix("Change to " + text, new Renaming.Edit(at, text));
  }
}
