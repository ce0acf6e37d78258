package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trees;
import dev.grainline.template.Template;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** An expression of the user's, and what additivity asks of one. Names are in lower case. */
record Term(Expr tree) {
  /** The parser takes every engine's syntax, and this grammar has the most operators. */
  static final Grammar GRAMMAR = Grammar.DUCKDB;

  static Term of(String sql) {
    return new Term(Parser.expression(sql, GRAMMAR).tree());
  }

  /** An expression in which a lookup stands as a table, and any other tag as {@code ds}. */
  static Term of(Template sql) {
    return of(sql.render(hole -> hole.ref().isPresent() ? hole.toString() : TimeSql.DS));
  }

  /** The names in it that may be columns, with those before and after any dot. */
  Set<String> names() {
    return ColumnSets.of(
        Trees.all(tree).stream()
            .flatMap(
                node ->
                    node instanceof Expr.Column column ? column.parts().stream() : Stream.empty())
            .map(Name::text)
            .toList());
  }

  /** The column that all of it is, with or without a qualifier. */
  Optional<String> column() {
    return tree instanceof Expr.Column column && column.parts().size() <= 2
        ? Optional.of(ColumnSets.of(column.parts().get(column.parts().size() - 1).text()))
        : Optional.empty();
  }

  /** What stands before the dot, if it is a {@link #column} with a qualifier. */
  Optional<String> qualifier() {
    return tree instanceof Expr.Column column && column.parts().size() == 2
        ? Optional.of(ColumnSets.of(column.parts().get(0).text()))
        : Optional.empty();
  }

  /** Whether it has a window or a subquery, and so depends on more than its row. */
  boolean readsOtherRows() {
    return Trees.all(tree).stream()
        .anyMatch(node -> node instanceof Syntax.Window || node instanceof Query);
  }

  /** The columns that have one value in all the rows for which this condition holds. */
  Set<String> pinned() {
    Set<String> pinned = new TreeSet<>();
    column().ifPresent(pinned::add);
    if (tree instanceof Expr.Operation operation) {
      List<Term> sides = operation.operands().stream().map(Term::new).toList();
      switch (operation.operator()) {
        case "and" -> sides.forEach(side -> pinned.addAll(side.pinned()));
        case "not", "is null", "is true", "is false" ->
            sides.get(0).column().ifPresent(pinned::add);
        case "=", "in" -> {
          if (sides.size() == 2 && sides.get(1).isLiteral()) {
            sides.get(0).column().ifPresent(pinned::add);
          } else if (operation.operator().equals("=") && sides.get(0).isLiteral()) {
            sides.get(1).column().ifPresent(pinned::add);
          }
        }
        default -> {}
      }
    }
    return pinned;
  }

  private boolean isLiteral() {
    if (tree instanceof Expr.Cast cast) {
      return cast.value() instanceof Expr.Literal;
    }
    return tree instanceof Expr.Literal
        || (tree instanceof Expr.Operation sign
            && sign.operator().equals("-")
            && sign.operands().size() == 1
            && sign.operands().get(0) instanceof Expr.Literal);
  }
}
