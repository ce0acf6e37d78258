package dev.grainline.check;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Applies tests inside the statement that writes the rows, which then fails, and so writes nothing,
 * at the first wrong row. It does not say what is wrong: that takes an {@link Auditor}.
 */
public final class Guard {
  private static final Set<Template.Kind> OF_THE_ROW =
      Set.of(Template.Kind.COLUMN, Template.Kind.DS, Template.Kind.NEXT_DS);

  private Guard() {}

  /** Whether each of the tests can be applied to a row by itself, given a unique grain. */
  public static boolean covers(List<Check> checks, boolean isUniqueByGrain) {
    return checks.stream()
        .allMatch(
            check ->
                check.severity() == Severity.ERROR
                    && (check.rule() instanceof Grain ? isUniqueByGrain : readsOnlyItsRow(check)));
  }

  /** A SELECT of the subject's rows that fails if one of them fails a covered test. */
  public static String select(Dialect dialect, Subject subject, List<Check> checks) {
    List<String> holds = new ArrayList<>();
    for (Check check : checks) {
      TestExecution trial =
          TestExecution.of(Optional.empty(), dialect, subject, check, IntervalSet.EMPTY);
      String wrong =
          check.rule() instanceof Grain grain
              ? grain.anyNull(trial)
              : ((RowRule) check.rule()).failing(trial);
      holds.add(
          dialect.require(
              "NOT coalesce(" + wrong + ", FALSE)", Sql.text("a row fails " + check.name())));
    }
    return Sql.select(
            subject.columns().stream().map(Column::sql).toList(),
            TestExecution.from(subject.rows()))
        + Sql.where(Sql.and(holds));
  }

  private static boolean readsOnlyItsRow(Check check) {
    return check.isRowLevel()
        && check.references().isEmpty()
        && check.templates().stream()
            .flatMap(sql -> sql.holes().stream())
            .allMatch(hole -> OF_THE_ROW.contains(hole.kind()));
  }
}
