package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Row;
import dev.grainline.time.Interval;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** {@code row_count: {min: 1}}. An open partition has no minimum yet. */
record RowCount(TestScope focus, MeasureBounds limits) implements MeasuredRule {
  private static final Shape<BigDecimal> COUNT = Shapes.COUNT.map(BigDecimal::valueOf);
  private static final Key<BigDecimal> MIN = Key.of("min", COUNT, "The fewest rows allowed.");
  private static final Key<BigDecimal> MAX = Key.of("max", COUNT, "The most rows allowed.");

  static final TestKind<Settings> KIND =
      TestKind.of(
          "row_count",
          Section.of("a row_count test", MIN, MAX),
          "Each partition has between min and max rows.",
          (options, draft) -> MeasureBounds.read(options, MIN, MAX, draft, RowCount::new));

  @Override
  public String definition() {
    return focus.define("row_count", limits);
  }

  @Override
  public List<Measure> measures(TestExecution trial) {
    return List.of(Measure.rows());
  }

  @Override
  public Optional<Failure> judge(TestExecution trial, Interval partition, Row measures) {
    long rows = measures.number(0);
    return (trial.isOpen(partition) ? limits.withoutMin() : limits)
        .breach(BigDecimal.valueOf(rows), BigDecimal::toPlainString)
        .map(breach -> Failure.of(partition, rows, Failure.rows(rows) + ", " + breach));
  }
}
