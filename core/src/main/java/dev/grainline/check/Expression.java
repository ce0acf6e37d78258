package dev.grainline.check;

import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.template.Template;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** {@code expression: shipped_at >= ordered_at}. As in a SQL constraint, NULL passes. */
record Expression(TestScope focus, Template condition) implements RowRule {
  private static final int LONGEST_SHOWN = 100;

  static final TestKind<SqlSource> KIND =
      TestKind.of(
          "expression",
          Shapes.SQL,
          "A condition that is false for no row.",
          (sql, draft) -> {
            Template condition = draft.compile(sql);
            requireRowLevel(condition, draft.diagnostics());
            return Optional.of(new Expression(draft.focus(), condition));
          });

  /** A window would see other partitions' rows, and so depend on how many are built together. */
  static void requireRowLevel(Template sql, Diagnostics diagnostics) {
    List<String> code =
        Lexer.tokens(sql.render(Template.Hole::toString), sql.grammar()).stream()
            .map(Token::key)
            .takeWhile(word -> !word.equals("select"))
            .toList();
    if (Collections.indexOfSubList(code, List.of(")", "over")) >= 0) {
      diagnostics.error(
          sql.at(),
          "a test's condition sees one row, so it cannot use a window function",
          "write a sql test, which sees the partition as {{this}}");
    }
  }

  @Override
  public String definition() {
    return focus.define("expression", TestScope.normalized(condition));
  }

  @Override
  public List<Template> templates() {
    return focus.templates(List.of(condition));
  }

  @Override
  public String violation(TestExecution trial) {
    return "NOT " + trial.expression(condition);
  }

  @Override
  public String offence() {
    String shown = condition.render(Template.Hole::toString).replaceAll("\\s+", " ");
    return "where " + (shown.length() > LONGEST_SHOWN ? "the expression" : shown) + " is false";
  }
}
