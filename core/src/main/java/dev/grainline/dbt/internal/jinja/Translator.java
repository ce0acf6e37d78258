package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Words Jinja's statements as a template's text. Each method throws {@link Untranslatable} where
 * there is no equivalent.
 */
final class Translator {
  private static final int LONGEST = 200_000;

  private final Library library;
  private final Expressions expressions;

  Translator(Library library, Relations relations, String vars) {
    this.library = library;
    this.expressions = new Expressions(this, new Calls(this, library, relations, vars));
  }

  Expressions expressions() {
    return expressions;
  }

  String text(List<Piece> pieces, Scope scope) {
    StringBuilder text = new StringBuilder();
    for (Piece piece : pieces) {
      Untranslatable.require(text.append(text(piece, scope)).length() < LONGEST);
    }
    return text.toString();
  }

  String text(Piece piece, Scope scope) {
    if (piece instanceof Piece.Sql) {
      return escaped(piece.written().text());
    } else if (piece instanceof Piece.Comment comment) {
      return comment(comment.text());
    } else if (piece instanceof Piece.Print print) {
      return expressions.printed(expressions.meaning(print.value(), scope), scope);
    } else if (piece instanceof Piece.If choice) {
      return choice(choice, scope);
    } else if (piece instanceof Piece.For loop) {
      return loop(loop, scope);
    }
    Meaning lost = new Meaning.Lost(scope.origins(piece.written().text()));
    if (piece instanceof Piece.Assign assign) {
      scope
          .names()
          .put(
              assign.name(),
              Untranslatable.attempt(
                      () -> named(assign.name(), expressions.meaning(assign.value(), scope), scope))
                  .or(
                      () ->
                          Untranslatable.attempt(
                                  () ->
                                      expressions.branches(
                                          assign.value(), scope, () -> "", () -> ""))
                              .filter(unused -> scope.loops() == 0)
                              .map(unused -> new Meaning.Condition(assign.value(), scope.copy())))
                  .orElse(lost));
    } else if (piece instanceof Piece.Capture capture) {
      scope
          .names()
          .put(
              capture.name(),
              Untranslatable.<Meaning>attempt(
                      () -> new Meaning.Text(text(capture.body(), scope.copy())))
                  .orElse(lost));
    } else {
      Untranslatable.require(piece.written().text().matches("(?s)\\{%-?\\s*do\\b.*"));
      scope.lose(piece.written().text());
    }
    return "";
  }

  /** SQL as a template that gives it. A var has the braces that would open a tag. */
  String escaped(String sql) {
    if (sql.contains("{{")) {
      library.declare("opening_braces", new Value.Chars("{{"));
    }
    return sql.replace("{{", "{{{var.opening_braces}}}");
  }

  static String comment(String text) {
    return "{{! " + text.replaceAll("([{}])(?=[{}%#])", "$1 ") + " }}";
  }

  private String choice(Piece.If choice, Scope scope) {
    Optional<Value> known =
        Untranslatable.attempt(() -> expressions.constant(choice.condition(), scope));
    if (known.isPresent()) {
      return text(Constants.isTrue(known.get()) ? choice.then() : choice.otherwise(), scope);
    }
    String text =
        expressions.branches(
            choice.condition(),
            scope,
            () -> text(choice.then(), scope.copy()),
            () -> text(choice.otherwise(), scope.copy()));
    scope.lose(choice.written().text());
    return text;
  }

  /** A section where its body allows; otherwise a list that is known is written out. */
  private String loop(Piece.For loop, Scope scope) {
    Meaning items = expressions.meaning(loop.items(), scope);
    String text =
        Untranslatable.attempt(
                () ->
                    section(
                        loop,
                        loop.items() instanceof Expr.Items
                            ? named(loop.names().get(0) + "_list", items, scope)
                            : items,
                        scope))
            .orElseGet(() -> unrolled(loop, items, scope));
    scope.lose(loop.written().text());
    return text;
  }

  private String section(Piece.For loop, Meaning items, Scope scope) {
    if (!(items instanceof Meaning.Tag list) || loop.names().size() > 1) {
      throw new Untranslatable();
    }
    Scope inner = scope.inLoop();
    inner
        .names()
        .put(
            loop.names().get(0),
            new Meaning.Tag(".", Meaning.Sort.DATA, inner.loops(), Optional.empty()));
    List.of("first", "last")
        .forEach(
            end ->
                inner
                    .names()
                    .put(
                        "loop." + end,
                        new Meaning.Tag(end, Meaning.Sort.FLAG, inner.loops(), Optional.empty())));
    List.of("loop.index", "loop.index0").forEach(inner.names()::remove);
    return Expressions.section("#", Expressions.nameIn(list, scope), text(loop.body(), inner));
  }

  private String unrolled(Piece.For loop, Meaning list, Scope scope) {
    List<Meaning> items = Expressions.items(list);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < items.size(); i++) {
      Scope inner = scope.copy();
      List<Meaning> parts =
          loop.names().size() == 1 ? List.of(items.get(i)) : Expressions.items(items.get(i));
      Untranslatable.require(parts.size() == loop.names().size() && text.length() < LONGEST);
      for (int part = 0; part < parts.size(); part++) {
        inner.names().put(loop.names().get(part), parts.get(part));
      }
      Map.of(
              "first",
              new Value.Flag(i == 0),
              "last",
              new Value.Flag(i == items.size() - 1),
              "index",
              Constants.numeric(i + 1L),
              "index0",
              Constants.numeric(i))
          .forEach((name, value) -> inner.names().put("loop." + name, new Meaning.Constant(value)));
      text.append(text(loop.body(), inner));
    }
    return text.toString();
  }

  /** A constant that a model sets becomes one of its vars, so that it keeps its name. */
  private Meaning named(String name, Meaning meaning, Scope scope) {
    if (!(meaning instanceof Meaning.Constant constant) || scope.ownVars().isEmpty()) {
      return meaning;
    }
    Map<String, Value> own = scope.ownVars().get();
    String free = name;
    for (int number = 2;
        library.hasVar(free)
            || library.declaredVar(scope.home(), free).isPresent()
            || !own.getOrDefault(free, constant.value()).equals(constant.value());
        number++) {
      free = name + "_" + number;
    }
    own.put(free, constant.value());
    return new Meaning.Tag(
        "var." + free, Expressions.sortOf(constant.value()), 0, Optional.of(constant.value()));
  }
}
