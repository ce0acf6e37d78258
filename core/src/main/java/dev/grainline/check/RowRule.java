package dev.grainline.check;

import dev.grainline.engine.Row;
import dev.grainline.time.Interval;
import java.util.List;
import java.util.Optional;

/** A rule that judges each row by itself, so that failing rows can be set aside. */
interface RowRule extends MeasuredRule {
  /** A condition that is true for a wrong row, and false or NULL for any other. */
  String violation(TestExecution trial);

  /** What is wrong, to follow "3 rows", such as "where amount is null". */
  String offence();

  /** {@link #violation}, for the rows in focus only. */
  default String failing(TestExecution trial) {
    return focus().guard(trial, violation(trial));
  }

  @Override
  default List<Measure> measures(TestExecution trial) {
    return List.of(Measure.rows(violation(trial)));
  }

  @Override
  default Optional<Failure> judge(TestExecution trial, Interval partition, Row measures) {
    long count = measures.number(0);
    if (count == 0) {
      return Optional.empty();
    }
    Failure failure = Failure.of(partition, count, Failure.rows(count) + " " + offence());
    return Optional.of(failure.shownBy(() -> trial.rowsWhere(failing(trial), partition)));
  }
}
