package dev.grainline.additivity;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.TimeSql;
import dev.grainline.sql.SqlText;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The code of a piece of SQL, with just enough structure to find its operators. */
record Tokens(List<SqlText.Token> all) {
  private static final Set<String> KEYWORDS =
      Set.of(
          ("case when then else end and or not is null true false in like ilike between as distinct"
                  + " from interval escape boolean int integer bigint double real decimal varchar text")
              .split(" "));

  static Tokens of(String sql) {
    return new Tokens(SqlText.tokens(sql).stream().filter(SqlText.Token::isCode).toList());
  }

  /** An expression of the user's, in which a lookup stands as NULL. */
  static Tokens of(Template sql) {
    return of(sql.render(hole -> hole.ref().isPresent() ? "NULL" : TimeSql.DS));
  }

  int size() {
    return all.size();
  }

  /** The token in lower case; nothing outside the text. */
  String text(int index) {
    return index < 0 || index >= size() ? "" : ColumnSets.of(all.get(index).text());
  }

  Tokens slice(int from, int to) {
    int end = Math.max(0, Math.min(to, size()));
    return new Tokens(all.subList(Math.min(from, end), end));
  }

  Tokens from(int index) {
    return slice(index, size());
  }

  /** How a token changes the depth of brackets and of CASE. */
  int nesting(int index) {
    return switch (text(index)) {
      case "(", "[", "case" -> 1;
      case ")", "]", "end" -> -1;
      default -> 0;
    };
  }

  /** The index of what closes the bracket or the CASE at an index; the size, if nothing does. */
  int closer(int opener) {
    int depth = 0;
    for (int i = opener; i < size(); i++) {
      depth += nesting(i);
      if (depth <= 0) {
        return i;
      }
    }
    return size();
  }

  /** Where any of these stand outside all brackets. */
  List<Integer> outer(Set<String> texts) {
    List<Integer> found = new ArrayList<>();
    for (int i = 0; i < size(); i = closer(i) + 1) {
      if (texts.contains(text(i))) {
        found.add(i);
      }
    }
    return found;
  }

  List<Tokens> split(Set<String> separators) {
    List<Tokens> parts = new ArrayList<>();
    int start = 0;
    for (int index : outer(separators)) {
      parts.add(slice(start, index));
      start = index + 1;
    }
    parts.add(from(start));
    return parts;
  }

  /** Without the parentheses around all of it. */
  Tokens bare() {
    Tokens inner = this;
    while (inner.text(0).equals("(") && inner.closer(0) == inner.size() - 1) {
      inner = inner.slice(1, inner.size() - 1);
    }
    return inner;
  }

  /** The name at an index, unless that is a keyword, a function or the type of a literal. */
  Optional<String> name(int index) {
    if (index < 0 || index >= size()) {
      return Optional.empty();
    }
    String text = text(index);
    SqlText.Kind kind = all.get(index).kind();
    if (kind == SqlText.Kind.QUOTED_NAME && text.length() > 2) {
      return Optional.of(text.substring(1, text.length() - 1).replace("\"\"", "\""));
    }
    boolean isName =
        kind == SqlText.Kind.WORD
            && !Character.isDigit(text.charAt(0))
            && !KEYWORDS.contains(text)
            && !text(index + 1).equals("(")
            && !text(index + 1).startsWith("'");
    return isName ? Optional.of(text) : Optional.empty();
  }

  Set<String> names() {
    return ColumnSets.of(
        IntStream.range(0, size()).boxed().flatMap(i -> name(i).stream()).toList());
  }

  /** The column that all of it is, with or without a qualifier. */
  Optional<String> column() {
    Tokens inner = bare();
    boolean isQualified = inner.size() == 3 && inner.text(1).equals(".");
    return inner.size() == 1 || isQualified ? inner.name(inner.size() - 1) : Optional.empty();
  }

  /** The columns that have one value in all the rows for which this condition holds. */
  Set<String> pinned() {
    Tokens condition = bare();
    Set<String> pinned = new TreeSet<>();
    if (!condition.outer(Set.of("or")).isEmpty()) {
      return pinned;
    }
    boolean isUpperBound = false;
    for (Tokens part : condition.split(Set.of("and"))) {
      Tokens term = isUpperBound ? part.slice(0, 0) : part.bare();
      isUpperBound = !part.outer(Set.of("between")).isEmpty();
      List<Tokens> sides = term.split(Set.of("=", "in", "is"));
      if (sides.size() == 1) {
        term.from(term.text(0).equals("not") ? 1 : 0).column().ifPresent(pinned::add);
      } else if (sides.size() == 2 && sides.get(1).isLiteral()) {
        sides.get(0).column().ifPresent(pinned::add);
      } else if (sides.size() == 2
          && sides.get(0).isLiteral()
          && term.outer(Set.of("in")).isEmpty()) {
        sides.get(1).column().ifPresent(pinned::add);
      }
    }
    return pinned;
  }

  private boolean isLiteral() {
    Tokens inner = bare();
    String first = inner.text(0);
    Tokens value = inner.from(Set.of("date", "timestamp", "-").contains(first) ? 1 : 0);
    String text = IntStream.range(0, value.size()).mapToObj(value::text).collect(joining());
    return (value.size() == 1 && text.startsWith("'")) || text.matches("[\\d.]+|true|false|null");
  }
}
