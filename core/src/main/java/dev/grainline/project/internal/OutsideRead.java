package dev.grainline.project.internal;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.sql.internal.parse.Trees;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that SQL reads and no edge tells of, so that it can change unseen.
 *
 * @param name the function or relation, as written
 * @param paths the texts in a table function's first argument
 */
record OutsideRead(Kind kind, String name, List<String> paths) {
  OutsideRead(Kind kind, String name) {
    this(kind, name, List.of());
  }

  enum Kind {
    CLOCK,
    /** A function, or a sample, that gives something else each time. */
    CHANCE,
    /** A file, a table function, or a relation with no tag. */
    DATA
  }

  private static final Set<String> CLOCK_WORDS =
      words("current_date current_time current_timestamp localtime localtimestamp");
  private static final Set<String> CLOCK_FUNCTIONS =
      words(
          "now today ago get_current_time get_current_timestamp transaction_timestamp"
              + " current_localtime current_localtimestamp");
  private static final Set<String> CHANCE_FUNCTIONS =
      words(
          "random rand secure_random secure_rand shuffle uuid uuidv4 uuidv7 gen_random_uuid nextval"
              + " currval getenv");

  /** The table functions whose rows follow from their arguments. */
  private static final Set<String> PURE_TABLES =
      words(
          "unnest range generate_series sequence repeat repeat_row json_each json_tree json_table"
              + " exclude_columns table lateral values");

  private static final Set<String> AFTER_FROM =
      words("select where group having window qualify order limit union intersect except");

  /** All that some SQL reads, in the order of its text. */
  static List<OutsideRead> in(Parsed<? extends Syntax> parsed) {
    List<OutsideRead> found = new ArrayList<>();
    if (parsed.obstacle().isPresent()) {
      inTokens(parsed.tokens(), found);
    } else {
      inTree(parsed.tree(), new ArrayList<>(), found);
    }
    return found.stream().distinct().toList();
  }

  private static void inTree(Syntax node, List<String> ctes, List<OutsideRead> found) {
    if (node instanceof Query.With with) {
      int outer = ctes.size();
      if (with.isRecursive()) {
        with.ctes().forEach(cte -> ctes.add(key(cte.name().text())));
      }
      for (Syntax.Cte cte : with.ctes()) {
        inTree(cte.query(), ctes, found);
        ctes.add(key(cte.name().text()));
      }
      inTree(with.body(), ctes, found);
      ctes.subList(outer, ctes.size()).clear();
      return;
    }
    of(node, ctes).ifPresent(found::add);
    Trees.children(node).forEach(child -> inTree(child, ctes, found));
  }

  private static Optional<OutsideRead> of(Syntax node, List<String> ctes) {
    if (node instanceof From.Table table && !table.isTag()) {
      String name = table.name().stream().map(Name::text).collect(Collectors.joining("."));
      return when(!ctes.contains(key(name)), Kind.DATA, name);
    }
    if (node instanceof From.Function function) {
      String name = last(function.call().name());
      List<String> paths =
          function.call().arguments().stream()
              .limit(1)
              .flatMap(first -> Trees.all(first).stream())
              .flatMap(
                  each ->
                      each instanceof Expr.Literal literal
                          ? unquoted(literal.text()).stream()
                          : Stream.empty())
              .toList();
      String shown =
          name.equals("read_file") && paths.size() == 1 ? "'" + paths.get(0) + "'" : name + "()";
      return PURE_TABLES.contains(name)
          ? Optional.empty()
          : Optional.of(new OutsideRead(Kind.DATA, shown, paths));
    }
    if (node instanceof From.Sample sample) {
      return when(!key(sample.clause()).contains("repeatable"), Kind.CHANCE, "a sample");
    }
    if (node instanceof Expr.Call call) {
      String name = last(call.name());
      return name.equals("age") && call.arguments().size() == 1
          ? Optional.of(new OutsideRead(Kind.CLOCK, "age()"))
          : function(name);
    }
    return node instanceof Expr.Column column
            && column.parts().size() == 1
            && !column.parts().get(0).isQuoted()
        ? when(CLOCK_WORDS.contains(last(column.parts())), Kind.CLOCK, last(column.parts()))
        : Optional.empty();
  }

  /**
   * For SQL that the parser does not understand: any name in a list of relations counts, unless
   * some WITH gives it.
   */
  private static void inTokens(List<Token> tokens, List<OutsideRead> found) {
    Set<String> ctes = new HashSet<>();
    Deque<Level> levels = new ArrayDeque<>(List.of(new Level(true, false)));
    for (int i = 0; i + 1 < tokens.size(); i++) {
      Token token = tokens.get(i);
      Token before = tokens.get(Math.max(0, i - 1));
      boolean isCall = tokens.get(i + 1).is("(");
      Level level = levels.element();
      boolean isRelation = level.expectsRelation;
      level.expectsRelation = false;
      if (token.is("(") || token.is("[") || token.is("{")) {
        levels.push(
            new Level(
                !before.isName() || isRelation || before.is("as") || before.is("in"), isRelation));
      } else if (token.is(")") || token.is("]") || token.is("}")) {
        if (levels.size() > 1) {
          levels.pop();
        }
      } else if (token.is("with")) {
        level.isInWith = true;
        level.isInFrom = false;
      } else if (AFTER_FROM.contains(token.key()) || token.is("values")) {
        level.mayBeQuery |= token.is("select");
        level.isInFrom = false;
        level.isInWith = false;
      } else if (token.is("join")
          || (token.is("from") && level.mayBeQuery && !before.is("distinct"))
          || (token.is(",") && level.isInFrom)
          || (isRelation && (token.is("lateral") || token.is("table")))) {
        level.isInFrom = true;
        level.isInWith = false;
        level.expectsRelation = true;
      } else if (token.is("pivot") || token.is("unpivot")) {
        level.expectsRelation = !isCall;
      } else if (level.isInWith && token.isName()) {
        ctes.add(key(token.text()));
      } else if (isRelation && (token.isName() || token.kind() == Token.Kind.STRING)) {
        boolean isKnown = (isCall ? PURE_TABLES : ctes).contains(key(token.text()));
        if (!isKnown) {
          Token path = isCall ? tokens.get(Math.min(i + 2, tokens.size() - 1)) : token;
          found.add(
              new OutsideRead(
                  Kind.DATA,
                  token.text() + (isCall ? "()" : ""),
                  unquoted(path.text()).stream().toList()));
        }
      } else if (isCall || CLOCK_WORDS.contains(token.key())) {
        function(token.key()).ifPresent(found::add);
      }
    }
  }

  /** Where the tokens are, within one pair of brackets. */
  private static final class Level {
    /** False in the arguments of a call, where FROM is as in {@code extract(year from …)}. */
    boolean mayBeQuery;

    boolean isInWith;
    boolean isInFrom;
    boolean expectsRelation;

    Level(boolean mayBeQuery, boolean isRelation) {
      this.mayBeQuery = mayBeQuery;
      this.isInFrom = isRelation;
      this.expectsRelation = isRelation;
    }
  }

  private static Optional<OutsideRead> function(String name) {
    return when(CLOCK_WORDS.contains(name), Kind.CLOCK, name)
        .or(() -> when(CLOCK_FUNCTIONS.contains(name), Kind.CLOCK, name + "()"))
        .or(() -> when(CHANCE_FUNCTIONS.contains(name), Kind.CHANCE, name + "()"));
  }

  private static Optional<OutsideRead> when(boolean isRead, Kind kind, String name) {
    return isRead ? Optional.of(new OutsideRead(kind, name)) : Optional.empty();
  }

  private static Optional<String> unquoted(String literal) {
    return literal.length() > 1 && literal.startsWith("'")
        ? Optional.of(literal.substring(1, literal.length() - 1).replace("''", "'"))
        : Optional.empty();
  }

  private static String last(List<Name> name) {
    return key(name.get(name.size() - 1).text());
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
