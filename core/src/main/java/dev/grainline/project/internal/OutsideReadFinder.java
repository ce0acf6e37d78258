package dev.grainline.project.internal;

import dev.grainline.project.internal.OutsideRead.Kind;
import dev.grainline.sql.internal.bind.Effect;
import dev.grainline.sql.internal.bind.Functions;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Grammar;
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
 * Finds the {@link OutsideRead}s in a piece of SQL. It needs no name to be resolved, so it also
 * serves for SQL that cannot be bound, or even parsed.
 */
final class OutsideReadFinder {
  /** The forms in FROM whose rows follow from their arguments, beside the engine's generators. */
  private static final Set<String> PURE_FORMS = words("unnest json_table exclude_columns");

  private static final Set<String> AFTER_FROM =
      words("select where group having window qualify order limit union intersect except");

  private final Functions functions;

  OutsideReadFinder(Grammar grammar) {
    this.functions = Functions.of(grammar);
  }

  /** All that some SQL reads, in the order of its text. */
  List<OutsideRead> in(Parsed<? extends Syntax> parsed) {
    List<OutsideRead> found = new ArrayList<>();
    if (parsed.obstacle().isPresent()) {
      inTokens(parsed.tokens(), found);
    } else {
      inTree(parsed.tree(), new ArrayList<>(), found);
    }
    return found.stream().distinct().toList();
  }

  private void inTree(Syntax node, List<String> ctes, List<OutsideRead> found) {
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

  private Optional<OutsideRead> of(Syntax node, List<String> ctes) {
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
      return isPure(name)
          ? Optional.empty()
          : Optional.of(new OutsideRead(Kind.DATA, shown, paths));
    }
    if (node instanceof From.Sample sample) {
      return when(!key(sample.clause()).contains("repeatable"), Kind.CHANCE, "a sample");
    }
    if (node instanceof Expr.Call call) {
      return function(last(call.name()), call.arguments().size());
    }
    return node instanceof Expr.Column column
            && column.parts().size() == 1
            && !column.parts().get(0).isQuoted()
        ? word(last(column.parts()))
        : Optional.empty();
  }

  /**
   * For SQL that the parser does not understand: any name in a list of relations counts, unless
   * some WITH gives it.
   */
  private void inTokens(List<Token> tokens, List<OutsideRead> found) {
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
        boolean isKnown = isCall ? isPure(key(token.text())) : ctes.contains(key(token.text()));
        if (!isKnown) {
          Token path = isCall ? tokens.get(Math.min(i + 2, tokens.size() - 1)) : token;
          found.add(
              new OutsideRead(
                  Kind.DATA,
                  token.text() + (isCall ? "()" : ""),
                  unquoted(path.text()).stream().toList()));
        }
      } else {
        (isCall ? function(token.key(), 0) : word(token.key())).ifPresent(found::add);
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

  private boolean isPure(String tableFunction) {
    return PURE_FORMS.contains(tableFunction)
        || functions.is(tableFunction, Functions.Group.GENERATOR);
  }

  private Optional<OutsideRead> word(String name) {
    return functions.is(name, Functions.Group.BARE) ? function(name, 0) : Optional.empty();
  }

  private Optional<OutsideRead> function(String name, int arguments) {
    return Optional.ofNullable(functions.effect(name, arguments))
        .map(
            effect ->
                new OutsideRead(
                    effect == Effect.Kind.CLOCK ? Kind.CLOCK : Kind.CHANCE,
                    functions.is(name, Functions.Group.BARE) ? name : name + "()"));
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
