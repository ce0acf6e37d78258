package dev.grainline.cli.internal.lsp;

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
          .map(wrong -> change(wrong, meant))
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
      return Stream.of(found.group(1).split(" or ", -1)).map(name -> change(at, name)).toList();
    }
    if (found.usePattern(IN_QUOTES).matches()) {
      return List.of(new Fix("Put it in quotes", new Renaming.Edit(at, found.group(1))));
    }
    return List.of();
  }

  private static Optional<Stretch> last(List<Stretch> places) {
    return places.stream().reduce((first, later) -> later);
  }

  private static Fix change(Stretch at, String text) {
    return new Fix("Change to " + text, new Renaming.Edit(at, text));
  }
}
