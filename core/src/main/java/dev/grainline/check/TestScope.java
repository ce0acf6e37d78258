package dev.grainline.check;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.template.Template;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a test looks at.
 *
 * @param columns the columns that it tests
 * @param filters conditions that a row must meet to be looked at
 */
record TestScope(List<String> columns, List<Template> filters) {
  TestScope on(List<String> others) {
    return new TestScope(others, filters);
  }

  /** The column of a column's test. */
  String column() {
    return columns.get(0);
  }

  List<Template> templates() {
    return filters;
  }

  /** The filters, and more of the user's SQL. */
  List<Template> templates(List<Template> more) {
    return Stream.concat(filters.stream(), more.stream()).toList();
  }

  String condition(TestExecution trial) {
    return Sql.and(filters.stream().map(trial::expression).toList());
  }

  /** The value for a row in focus; for any other it is NULL, and is not computed. */
  String guard(TestExecution trial, String value) {
    return filters.isEmpty() ? value : "CASE WHEN " + condition(trial) + " THEN " + value + " END";
  }

  /** A rule's definition: its kind, this focus, and its options. */
  String define(String kind, Object... options) {
    return kind
        + columns.stream().map(name -> quote(name.toLowerCase(Locale.ROOT))).toList()
        + Arrays.toString(options)
        + filters.stream().map(TestScope::normalized).toList();
  }

  static String normalized(Template sql) {
    return SqlText.normalize(sql.render(Template.Hole::toString));
  }
}
