package dev.grainline.run;

import static java.util.stream.Collectors.joining;

import dev.grainline.aggregate.Fold;
import dev.grainline.check.Quarantine;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Planner;
import dev.grainline.project.Project;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.session.SourceSensors;
import dev.grainline.run.internal.test.RowsUnderTest;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Computes sample partitions again, one at a time, and compares them with what is stored. */
public final class Verifier {
  private static final int ROWS_SHOWN = 5;

  private final Warehouse warehouse;
  private final RunListener listener;

  public Verifier(Warehouse warehouse, RunListener listener) {
    this.warehouse = warehouse;
    this.listener = listener;
  }

  /**
   * Verifies the selected models that store rows.
   *
   * @param samples how many partitions of each, spread evenly from the first to the last
   */
  public TestReport verify(Set<Ref> selected, int samples) {
    Project project = warehouse.project();
    Availability availability =
        new Availability(project, warehouse.states(), new SourceSensors(warehouse));
    Planner planner = new Planner(project, availability, warehouse.now());
    List<TestResult> results = new ArrayList<>();
    for (ModelNode model : project.models()) {
      if (selected.contains(model.ref()) && model.timing().form() != Timing.Form.VIEW) {
        List<Interval> partitions =
            sample(
                model, planner.recomputable(model, warehouse.states().get(model.ref())), samples);
        if (partitions.isEmpty() || Edit.of(model, warehouse.states()) != Edit.NONE) {
          results.add(
              new TestResult(
                  model.name(),
                  "verify",
                  TestResult.Status.SKIPPED,
                  "nothing of it is up to date; run first",
                  0));
          continue;
        }
        try (Bench bench = warehouse.bench(model.name())) {
          partitions.forEach(partition -> results.add(verify(bench, model, partition)));
        }
      }
    }
    return new TestReport(results);
  }

  private static List<Interval> sample(ModelNode model, IntervalSet times, int samples) {
    if (model.calendar().isEmpty() || times.isEmpty()) {
      return times.intervals();
    }
    List<Interval> all =
        times.intervals().stream()
            .flatMap(range -> model.calendar().get().partitions(range).stream())
            .toList();
    int steps = Math.max(samples, 2) - 1;
    return IntStream.rangeClosed(0, steps)
        .map(i -> (int) ((all.size() - 1L) * i / steps))
        .distinct()
        .mapToObj(all::get)
        .toList();
  }

  private TestResult verify(Bench bench, ModelNode model, Interval partition) {
    long started = System.nanoTime();
    String name =
        model.calendar().map(calendar -> calendar.describe(partition)).orElse("the table");
    String problem;
    try {
      problem =
          differences(bench, model, partition)
              .map(
                  rows ->
                      model.declared().path()
                          + ": "
                          + model.name()
                          + ": "
                          + name
                          + " differs from what computing it alone gives\n"
                          + rows
                          + "\n  "
                          + advice(model))
              .orElse("");
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      problem = FailureMessages.of(model, " on " + name, error);
    }
    if (!problem.isEmpty()) {
      listener.message(RunListener.Level.ERROR, problem);
    }
    return new TestResult(
        model.name(),
        "verify " + name,
        problem.isEmpty() ? TestResult.Status.PASSED : TestResult.Status.FAILED,
        problem,
        (System.nanoTime() - started) / 1e9);
  }

  private Optional<String> differences(Bench bench, ModelNode model, Interval partition) {
    NodeState state = warehouse.states().get(model.ref());
    String table = state.published().orElseThrow().storage().sql();
    Context context =
        bench
            .context()
            .withSelf(table)
            .readyThrough(
                state
                    .open()
                    .filter(open -> partition.contains(open.start()))
                    .map(Interval::end)
                    .orElse(Interval.END));
    Rows rows = model.rows(context, partition);
    String all = Sql.subquery(rows.select());
    String computed =
        Quarantine.of(model.checks())
            .map(
                quarantine ->
                    Sql.subquery(
                        quarantine.kept(
                            RowsUnderTest.alone(model, context, rows.columns(), all, partition),
                            bench.dialect())))
            .orElse(all);
    String stored = context.cut(model, model.calendar().isPresent() ? partition : Interval.ALL);
    if (model.timing().keepsVersions()) {
      stored =
          "(SELECT * FROM "
              + Sql.subquery(Versions.knownAt(context, table, rows.columns(), partition.end()))
              + " AS versions WHERE "
              + Versions.endsFrom(context.time(), rows.columns(), partition.start())
              + ")";
    }
    List<Column> columns =
        rows.columns().stream().filter(column -> !column.name().endsWith(Fold.STATE)).toList();
    List<String> values =
        columns.stream()
            .map(column -> compared(bench.dialect(), column) + " AS " + column.sql())
            .toList();
    String names = Sql.quoteAll(Column.names(columns));
    String both =
        Sql.unionAll(
            List.of(
                Sql.select(
                    Stream.concat(values.stream(), Stream.of("1 AS __side")).toList(),
                    stored + " AS stored"),
                Sql.select(
                    Stream.concat(values.stream(), Stream.of("-1")).toList(),
                    computed + " AS computed")));
    List<Row> differing =
        bench
            .session()
            .query(
                "SELECT sum(__side), "
                    + names
                    + "\nFROM "
                    + Sql.subquery(both)
                    + " AS both_sides\nGROUP BY "
                    + names
                    + "\nHAVING sum(__side) <> 0\nORDER BY 2, 1\nLIMIT "
                    + ROWS_SHOWN);
    return differing.isEmpty()
        ? Optional.empty()
        : Optional.of(
            differing.stream()
                .map(
                    row ->
                        IntStream.range(0, columns.size())
                            .mapToObj(
                                i ->
                                    columns.get(i).name()
                                        + "="
                                        + (row.isNull(i + 1) ? "NULL" : row.text(i + 1)))
                            .collect(
                                joining(
                                    ", ",
                                    row.number(0) > 0 ? "  only stored:   " : "  only computed: ",
                                    "")))
                .collect(joining("\n")));
  }

  /** Sums of doubles depend on their order, so doubles are compared to seven digits. */
  private static String compared(Dialect dialect, Column column) {
    if (column.type() == SqlType.Simple.DOUBLE) {
      return rounded(dialect, column.sql());
    }
    return column.type().equals(new SqlType.ArrayOf(SqlType.Simple.DOUBLE))
        ? dialect.transform(column.sql(), "__value", rounded(dialect, "__value"))
        : dialect.comparable(dialect.asStored(column.sql(), column.stored()), column.type());
  }

  private static String rounded(Dialect dialect, String value) {
    return dialect.tryCast(
        "CASE WHEN abs(" + value + ") < 1e-9 THEN 0 ELSE " + value + " END",
        SqlType.Simple.DOUBLE,
        new SqlType.Native("real"));
  }

  private static String advice(ModelNode model) {
    return model.declared().get(ModelKeys.BATCH)
        ? "batch: true may be false of this SQL; remove it, and the next run rebuilds the model"
        : "the SQL may not be deterministic, or read something that has changed since; backfill to compute it again";
  }
}
