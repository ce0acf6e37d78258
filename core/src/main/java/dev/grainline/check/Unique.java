package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code unique}, on one column or several. A row in which all of them are NULL passes. */
record Unique(TestScope focus, boolean spansTable) implements QueryRule {
  /** Within what no value may repeat. */
  enum Scope {
    PARTITION,
    TABLE
  }

  static final Key<Scope> SCOPE =
      Key.of(
              "scope",
              Shapes.choice(Scope.class),
              "For unique: table also refuses a value that an earlier partition has.")
          .orElse(Scope.PARTITION);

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

  Unique(TestScope focus) {
    this(focus, false);
  }

  @Override
  public Span lookback(PartitionSize size) {
    return spansTable ? Span.ALL : Span.ZERO;
  }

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
    return focus.define(spansTable ? "unique in the table" : "unique");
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
    if (spansTable && trial.subject().calendar().isPresent()) {
      return inTable(trial, Sql.and(List.of(hasValue, focus.condition(trial))));
    }
    String rows = trial.subject().contents(trial.subject().range());
    return trial.count(
        copies(trial, rows, columns(), Sql.and(List.of(hasValue, focus.condition(trial))))
            + "\nHAVING count(*) > 1",
        count ->
            Failure.counted(count, "duplicated value") + " of " + String.join(", ", columns()));
  }

  /** A value belongs to the earliest partition that has it, so the later ones fail. */
  private List<Failure> inTable(TestExecution trial, String condition) {
    Interval range = trial.subject().range();
    Calendar calendar = trial.subject().calendar().orElseThrow();
    String copies =
        copies(trial, trial.subject().contents(Interval.until(range.end())), columns(), condition);
    String key =
        columns().stream().map(name -> trial.column(name).sql()).distinct().collect(joining(", "));
    String dated =
        "SELECT *, min(%s) OVER (PARTITION BY %s) AS __first_in FROM %s AS copies"
            .formatted(Subject.PARTITION, key, Sql.subquery(copies));
    String start = new TimeSql(trial.dialect(), calendar.zone()).ds(range.start(), calendar.size());
    return trial.count(
        "SELECT * FROM %s AS dated WHERE %2$s >= %3$s AND (__copies > 1 OR __first_in < %2$s)"
            .formatted(Sql.subquery(dated), Subject.PARTITION, start),
        count -> Failure.counted(count, "repeated value") + " of " + String.join(", ", columns()));
  }
}
