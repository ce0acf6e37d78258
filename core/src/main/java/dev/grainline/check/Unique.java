package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code unique}, on one column or several. A row in which all of them are NULL passes. */
record Unique(TestScope focus) implements QueryRule {
  static final Key<List<String>> COLUMNS =
      Key.of("columns", Shapes.NAMES, "The columns whose values, together, never repeat.")
          .required();

  static final TestKind<Settings> OF_COLUMN =
      TestKind.bare("unique", "No value repeats within a partition.", Unique::new);
  static final TestKind<Settings> OF_COLUMNS =
      TestKind.of(
          "unique",
          Shapes.shortFor(COLUMNS, Section.of("a unique test of several columns", COLUMNS)),
          "No combination of these columns' values repeats within a partition.",
          (options, draft) ->
              options.get(COLUMNS).isEmpty()
                  ? draft.refuse("this test names no column", "write unique: [a, b]")
                  : Optional.of(new Unique(draft.focus().on(options.get(COLUMNS)))));

  /** A SELECT with a row for each partition and key of the rows: the key, and {@code __copies}. */
  static String copies(TestExecution trial, String rows, List<String> key, String condition) {
    List<String> items = new ArrayList<>(List.of(Subject.PARTITION));
    for (Column column : key.stream().map(trial::column).distinct().toList()) {
      String value = trial.dialect().comparable(column.sql(), column.type());
      items.add(value.equals(column.sql()) ? value : value + " AS " + column.sql());
    }
    String groups = Sql.groupByFirst(items.size());
    items.add("count(*) AS __copies");
    return Sql.select(items, TestExecution.from(rows)) + Sql.where(condition) + groups;
  }

  @Override
  public String definition() {
    return focus.define("unique");
  }

  @Override
  public List<String> columns() {
    return focus.columns();
  }

  @Override
  public List<Template> templates() {
    return focus.templates();
  }

  @Override
  public List<Failure> judge(TestExecution trial) {
    String hasValue =
        columns().stream().map(name -> trial.isPresent(name)).collect(joining(" OR ", "(", ")"));
    String rows = trial.subject().contents(trial.subject().range());
    return trial.count(
        copies(trial, rows, columns(), Sql.and(List.of(hasValue, focus.condition(trial))))
            + "\nHAVING count(*) > 1",
        count ->
            Failure.counted(count, "duplicated value") + " of " + String.join(", ", columns()));
  }
}
