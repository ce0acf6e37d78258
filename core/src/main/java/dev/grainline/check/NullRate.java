package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Row;
import dev.grainline.time.Interval;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;

/** {@code null_rate: {max: 5%}}, or just the maximum. A partition with no rows passes. */
record NullRate(TestScope focus, MeasureBounds limits) implements MeasuredRule {
  private static final Key<BigDecimal> MIN =
      Key.of("min", MeasureBounds.SHARE, "The least share of NULLs.");
  private static final Key<BigDecimal> MAX =
      Key.of("max", MeasureBounds.SHARE, "The greatest share of NULLs.");

  static final TestKind<Settings> KIND =
      TestKind.of(
          "null_rate",
          Shapes.shortFor(MAX, Section.of("a null_rate test", MIN, MAX)),
          "The share of a partition's rows in which the column is NULL.",
          (options, draft) -> MeasureBounds.read(options, MIN, MAX, draft, NullRate::new));

  @Override
  public String definition() {
    return focus.define("null_rate", limits);
  }

  @Override
  public List<Measure> measures(TestExecution trial) {
    return List.of(Measure.rows(), Measure.rows(new NotNull(focus).violation(trial)));
  }

  @Override
  public Optional<Failure> judge(TestExecution trial, Interval partition, Row measures) {
    long rows = measures.number(0);
    long nulls = measures.number(1);
    if (rows == 0) {
      return Optional.empty();
    }
    BigDecimal rate =
        BigDecimal.valueOf(nulls).divide(BigDecimal.valueOf(rows), MathContext.DECIMAL128);
    String found =
        "%s is null in %s of %s (%s), "
            .formatted(
                focus.column(),
                nulls,
                Failure.rows(rows),
                MeasureBounds.percent(rate.doubleValue()));
    return limits
        .breach(rate, limit -> MeasureBounds.percent(limit.doubleValue()))
        .map(breach -> Failure.of(partition, nulls, found + breach));
  }
}
