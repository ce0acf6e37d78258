package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.engine.Row;
import dev.grainline.sql.Sql;
import dev.grainline.sql.Value;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A query for the rows that are wrong: {@code sql}, {@code macro}, or a file in {@code tests}. It
 * is evaluated once for each partition, many to a statement.
 */
record SqlTest(String label, List<String> columns, Template sql) implements QueryRule {
  static final Key<List<Named<Value>>> ARGS =
      Key.of("args", Shapes.mapOf(Shapes.VALUE), "The arguments of a macro test.")
          .orElse(List.of());

  static final TestKind<SqlSource> SQL =
      TestKind.of(
          "sql",
          Shapes.SQL,
          "A query for the rows that are wrong; {{this}} is the partition.",
          (sql, draft) -> of("sql", draft.compile(sql), draft.focus()));
  static final TestKind<Text> MACRO =
      TestKind.of(
          "macro",
          Shapes.LOCATED,
          "A macro that is such a query.",
          (name, draft) ->
              of(
                  name.value(),
                  draft.templates().macro(name, draft.entry().get(ARGS), draft.diagnostics()),
                  draft.focus()));

  /** With filters, {@code {{this}}} is only the rows that meet them. */
  private static Optional<Rule> of(String label, Template sql, TestScope focus) {
    List<Template.Part> parts = new ArrayList<>();
    for (Template.Part part : sql.parts()) {
      if (focus.filters().isEmpty()
          || !(part instanceof Template.Hole hole && hole.kind() == Template.Kind.THIS)) {
        parts.add(part);
        continue;
      }
      parts.add(new Template.Code("(SELECT * FROM ", part.at()));
      parts.add(part);
      String joint = " AS " + TestExecution.TESTED + " WHERE (";
      for (Template filter : focus.filters()) {
        parts.add(new Template.Code(joint, filter.at()));
        parts.addAll(filter.parts());
        joint = "\n) AND (";
      }
      parts.add(new Template.Code("\n))", part.at()));
    }
    return Optional.of(new SqlTest(label, focus.columns(), new Template(parts, sql.at())));
  }

  @Override
  public String definition() {
    return new TestScope(columns, List.of()).define("sql", TestScope.normalized(sql));
  }

  @Override
  public List<Template> templates() {
    return List.of(sql);
  }

  @Override
  public List<Failure> judge(TestExecution trial) {
    List<Interval> partitions = trial.partitions();
    Function<Interval, String> query =
        partition -> trial.subject().query(sql, trial.check().column(), partition);
    int most = trial.dialect().mostBranches();
    List<Failure> failures = new ArrayList<>();
    for (int first = 0; first < partitions.size(); first += most) {
      List<String> counts = new ArrayList<>();
      for (int i = first; i < Math.min(first + most, partitions.size()); i++) {
        counts.add(
            "SELECT "
                + i
                + ", count(*) FROM "
                + Sql.subquery(query.apply(partitions.get(i)))
                + " AS wrong");
      }
      for (Row row : trial.query(Sql.unionAll(counts))) {
        Interval partition = partitions.get((int) row.number(0));
        long count = row.number(1);
        if (count > 0) {
          failures.add(
              Failure.of(partition, count, "the query found " + Failure.rows(count))
                  .shownBy(() -> query.apply(partition)));
        }
      }
    }
    return failures;
  }
}
