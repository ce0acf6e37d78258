package dev.grainline.sql.internal.bind;

import dev.grainline.diagnostic.Suggestions;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * Something that the engine is sure to refuse.
 *
 * @param name the name at fault, as written
 * @param nearest the name that was probably meant
 */
public record Problem(
    Kind kind, String name, String message, String fix, Optional<String> nearest, Range range) {
  /** What is wrong. */
  public enum Kind {
    UNKNOWN_COLUMN,
    UNKNOWN_RELATION,
    AMBIGUOUS_COLUMN,
    NOT_GROUPED
  }

  static Problem unknown(Kind kind, Name name, String where, Collection<String> known) {
    String noun = kind == Kind.UNKNOWN_COLUMN ? "column" : "relation";
    return new Problem(
        kind,
        name.text(),
        "unknown " + noun + " \"" + name.text() + "\"" + where,
        Suggestions.fix(name.text(), known),
        Suggestions.nearest(name.text(), known),
        name.range());
  }

  static Problem ambiguous(Name name, List<String> relations) {
    List<String> choices = relations.stream().map(each -> each + "." + name.text()).toList();
    return new Problem(
        Kind.AMBIGUOUS_COLUMN,
        name.text(),
        "the column \"" + name.text() + "\" is ambiguous",
        choices.size() < 2
            ? "give each subquery an alias, and write it before the column"
            : "write " + String.join(" or ", choices),
        Optional.empty(),
        name.range());
  }

  static Problem notGrouped(String name, Range range) {
    return new Problem(
        Kind.NOT_GROUPED,
        name,
        "the column \"" + name + "\" is neither in GROUP BY nor aggregated",
        "add it to GROUP BY, or aggregate it, as in max(" + name + ")",
        Optional.empty(),
        range);
  }
}
