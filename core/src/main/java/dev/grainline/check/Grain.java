package dev.grainline.check;

import dev.grainline.engine.Row;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.List;

/** A model's grain: its columns identify a row within a partition. */
record Grain(List<String> columns, boolean mayHoldNull) implements QueryRule {
  @Override
  public String definition() {
    return new TestScope(columns, List.of()).define("grain", mayHoldNull);
  }

  @Override
  public List<Failure> judge(TestExecution trial) {
    String anyNull = anyNull(trial);
    if (trial.subject().isUniqueByGrain()
        && (required().isEmpty()
            || !holdsAny(trial, TestExecution.from(trial.subject().rows()), anyNull))) {
      return List.of();
    }
    String keys =
        Sql.subquery(Unique.copies(trial, trial.subject().rows(), columns, "TRUE")) + " AS grains";
    String wrong = "(__copies > 1 OR " + anyNull + ")";
    // Most rows pass, and this takes a third less to plan than telling how they fail.
    if (!holdsAny(trial, keys, wrong)) {
      return List.of();
    }

    List<String> totals = new ArrayList<>(List.of(Subject.PARTITION, "sum(__copies)"));
    totals.add(rowsWhere("NOT " + anyNull));
    isNull(trial).forEach(condition -> totals.add(rowsWhere(condition)));
    List<Failure> failures = new ArrayList<>();
    for (Row row : trial.query(Sql.select(totals, keys) + Sql.where(wrong) + Sql.groupByFirst(1))) {
      Interval partition = trial.partition(row, 0);
      Failure failure = Failure.of(partition, row.number(1), complaint(row, required()));
      String samples =
          "SELECT * FROM " + keys + Sql.where(Sql.and(List.of(wrong, trial.isIn(partition))));
      failures.add(columns.isEmpty() ? failure : failure.shownBy(() -> samples));
    }
    return failures;
  }

  /** A condition: the row lacks a value that the grain requires. */
  String anyNull(TestExecution trial) {
    return required().isEmpty() ? "FALSE" : "(" + String.join(" OR ", isNull(trial)) + ")";
  }

  private List<String> required() {
    return mayHoldNull ? List.of() : columns;
  }

  private List<String> isNull(TestExecution trial) {
    return required().stream().map(name -> trial.isNull(name)).toList();
  }

  private static boolean holdsAny(TestExecution trial, String relation, String condition) {
    return !trial
        .query(Sql.select(List.of("1"), relation) + Sql.where(condition) + "\nLIMIT 1")
        .isEmpty();
  }

  private static String rowsWhere(String condition) {
    return "sum(CASE WHEN " + condition + " THEN __copies END)";
  }

  private String complaint(Row totals, List<String> required) {
    List<String> faults = new ArrayList<>();
    if (totals.number(2) > 0) {
      faults.add(
          Failure.rows(totals.number(2))
              + (columns.isEmpty()
                  ? ", where an empty grain allows one"
                  : " with a duplicate " + String.join(", ", columns) + ", which must be unique"));
    }
    for (int i = 0; i < required.size(); i++) {
      if (totals.number(3 + i) > 0) {
        faults.add(Failure.rows(totals.number(3 + i)) + " where " + required.get(i) + " is null");
      }
    }
    return String.join("; ", faults);
  }
}
