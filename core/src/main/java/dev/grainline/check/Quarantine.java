package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Splits rows into those that pass the tests with {@code severity: quarantine}, and the rest. */
public final class Quarantine {
  /** The column of rejected rows that names the tests they failed, comma-separated. */
  public static final Column FAILED_TESTS = new Column("failed_tests", SqlType.Simple.VARCHAR);

  private static final String FAILED = "__failed_";

  private final List<Check> checks;

  private Quarantine(List<Check> checks) {
    this.checks = checks;
  }

  /** Nothing, if none of the tests quarantines. */
  public static Optional<Quarantine> of(List<Check> checks) {
    List<Check> own =
        checks.stream()
            .filter(check -> check.severity() == Severity.QUARANTINE && check.isRowLevel())
            .toList();
    return own.isEmpty() ? Optional.empty() : Optional.of(new Quarantine(own));
  }

  /** A SELECT of the subject's columns, for the rows that pass. */
  public String kept(Subject subject, Dialect dialect) {
    return Sql.select(columns(subject), judged(subject, dialect)) + Sql.where("NOT " + anyFailed());
  }

  /** A SELECT of the subject's columns and {@link #FAILED_TESTS}, for the rows that fail. */
  public String rejected(Subject subject, Dialect dialect) {
    if (FAILED_TESTS.isAmong(Column.names(subject.columns()))) {
      throw GrainlineException.failed(
          checks.get(0).at(),
          "quarantined rows get a column failed_tests, and the model has one already",
          "rename the model's column");
    }
    List<String> items = columns(subject);
    String names =
        IntStream.range(0, checks.size())
            .mapToObj(
                i -> "CASE WHEN " + FAILED + i + " THEN " + Sql.text(checks.get(i).name()) + " END")
            .collect(joining(", ", "concat_ws(', ', ", ")"));
    items.add(names + " AS " + FAILED_TESTS.sql());
    return Sql.select(items, judged(subject, dialect)) + Sql.where(anyFailed());
  }

  private String judged(Subject subject, Dialect dialect) {
    List<String> items = columns(subject);
    for (int i = 0; i < checks.size(); i++) {
      TestExecution trial =
          TestExecution.of(Optional.empty(), dialect, subject, checks.get(i), IntervalSet.EMPTY);
      String failing = ((RowRule) trial.check().rule()).failing(trial);
      items.add("coalesce(" + failing + ", FALSE) AS " + FAILED + i);
    }
    return Sql.subquery(Sql.select(items, TestExecution.from(subject.rows()))) + " AS judged";
  }

  private String anyFailed() {
    return IntStream.range(0, checks.size())
        .mapToObj(i -> FAILED + i)
        .collect(joining(" OR ", "(", ")"));
  }

  private static List<String> columns(Subject subject) {
    return new ArrayList<>(subject.columns().stream().map(Column::sql).toList());
  }
}
