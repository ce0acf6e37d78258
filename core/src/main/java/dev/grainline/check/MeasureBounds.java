package dev.grainline.check;

import dev.grainline.config.Key;
import dev.grainline.config.Schemas;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The least and the greatest that a measure may be, both included. */
record MeasureBounds(Optional<BigDecimal> min, Optional<BigDecimal> max) {
  /** A part of a whole, from 0 up: {@code 10%} or {@code 0.1}. */
  static final Shape<BigDecimal> SHARE =
      Shapes.scalar(
          "a share, such as 10% or 0.1",
          () ->
              Schemas.anyOf(
                  List.of(Schemas.matching("^\\d+(\\.\\d+)? ?%$"), Schemas.ofType("number"))),
          scalar -> share(scalar.value()));

  /** A bare number above 1 is refused: it is more likely a percentage that lost its sign. */
  static Optional<BigDecimal> share(String text) {
    if (text.matches("\\d{1,9}(\\.\\d{1,18})? ?%")) {
      return Optional.of(new BigDecimal(text.replace("%", "").strip()).movePointLeft(2));
    }
    return text.matches("0?\\.\\d{1,18}|0|1(\\.0{1,18})?")
        ? Optional.of(new BigDecimal(text))
        : Optional.empty();
  }

  static String percent(double share) {
    return BigDecimal.valueOf(share * 100)
            .round(new MathContext(4))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }

  /** Makes a rule of the limits that two keys give, unless they are missing or crossed. */
  static Optional<Rule> read(
      Settings options,
      Key<BigDecimal> least,
      Key<BigDecimal> greatest,
      TestKind.Draft draft,
      BiFunction<TestScope, MeasureBounds, Rule> make) {
    Optional<BigDecimal> min = options.find(least).map(BigDecimal::stripTrailingZeros);
    Optional<BigDecimal> max = options.find(greatest).map(BigDecimal::stripTrailingZeros);
    if (min.isEmpty() && max.isEmpty()) {
      return draft.refuse("this test has no limit", "give it min, max or both");
    }
    if (min.isPresent() && max.isPresent() && min.get().compareTo(max.get()) > 0) {
      return draft.refuse("min is above max", "swap them");
    }
    return Optional.of(make.apply(draft.focus(), new MeasureBounds(min, max)));
  }

  MeasureBounds withoutMin() {
    return new MeasureBounds(Optional.empty(), max);
  }

  /** Says how a value is out of bounds, if it is, such as "below the minimum of 1". */
  Optional<String> breach(BigDecimal value, Function<BigDecimal, String> show) {
    return min.filter(limit -> value.compareTo(limit) < 0)
        .map(limit -> "below the minimum of " + show.apply(limit))
        .or(
            () ->
                max.filter(limit -> value.compareTo(limit) > 0)
                    .map(limit -> "above the maximum of " + show.apply(limit)));
  }

  @Override
  public String toString() {
    return min.map(BigDecimal::toPlainString).orElse("")
        + ".."
        + max.map(BigDecimal::toPlainString).orElse("");
  }
}
