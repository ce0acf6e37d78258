package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;

/** {@code mean: {min: 10, max: 90}}. A partition with no values passes. */
record Mean(TestScope focus, MeasureBounds limits) implements MeasuredRule {
  /** The last digits of a floating-point average depend on the order of the rows. */
  private static final MathContext TRUSTED_DIGITS = new MathContext(11);

  private static final Key<BigDecimal> MIN =
      Key.of("min", Shapes.NUMBER, "The least mean allowed.");
  private static final Key<BigDecimal> MAX =
      Key.of("max", Shapes.NUMBER, "The greatest mean allowed.");

  static final TestKind<Settings> KIND =
      TestKind.of(
          "mean",
          Section.of("a mean test", MIN, MAX),
          "The average of a partition's values is between min and max.",
          (options, draft) -> MeasureBounds.read(options, MIN, MAX, draft, Mean::new));

  @Override
  public String definition() {
    return focus.define("mean", limits);
  }

  @Override
  public List<Measure> measures(TestExecution trial) {
    Column column = trial.column(focus.column());
    if (!column.type().isNumeric()) {
      throw trial.refuse(
          "needs numbers, but the type of " + column.name() + " is " + column.type(),
          "give the column a numeric type");
    }
    return List.of(
        new Measure("avg", trial.dialect().cast(column.sql(), SqlType.Simple.DOUBLE)),
        new Measure("count", column.sql()));
  }

  @Override
  public Optional<Failure> judge(TestExecution trial, Interval partition, Row measures) {
    if (!(measures.get(0) instanceof Double mean)) {
      return Optional.empty();
    }
    Optional<String> breach = Optional.of("not a finite number");
    if (Double.isFinite(mean)) {
      BigDecimal rounded = BigDecimal.valueOf(mean).round(TRUSTED_DIGITS).stripTrailingZeros();
      breach =
          limits
              .breach(BigDecimal.valueOf(mean), BigDecimal::toPlainString)
              .filter(exact -> limits.breach(rounded, BigDecimal::toPlainString).isPresent())
              .map(words -> words + "\nit is " + rounded.toPlainString());
    }
    return breach.map(
        words ->
            Failure.of(
                partition, measures.number(1), "the mean of " + focus.column() + " is " + words));
  }
}
