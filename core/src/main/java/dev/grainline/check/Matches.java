package dev.grainline.check;

import dev.grainline.config.Shapes;
import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** {@code pattern: '[A-Z]{2}'}: the whole value, as text, matches. */
record Matches(TestScope focus, String pattern) implements RowRule {
  static final TestKind<String> KIND =
      TestKind.of(
          "pattern",
          Shapes.TEXT,
          "The whole of every value that is not NULL matches this regular expression.",
          Matches::read);

  private static Optional<Rule> read(String pattern, TestKind.Draft draft) {
    try {
      Pattern.compile(pattern);
      return Optional.of(new Matches(draft.focus(), pattern));
    } catch (PatternSyntaxException malformed) {
      return draft.refuse(
          "this is not a regular expression: " + malformed.getDescription(),
          "put a backslash before a character that stands for itself");
    }
  }

  @Override
  public String definition() {
    return focus.define("pattern", Sql.text(pattern));
  }

  @Override
  public String violation(TestExecution trial) {
    Column column = trial.column(focus.column());
    Dialect dialect = trial.dialect();
    return "NOT (" + dialect.matches(dialect.text(column.sql(), column.type()), pattern) + ")";
  }

  @Override
  public String offence() {
    return "where " + focus.column() + " does not match " + pattern;
  }
}
