package dev.grainline.aggregate;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.sql.SqlType;
import java.util.OptionalInt;

/** The total of the values. */
record Sum() implements Foldable {
  private static final int MOST_DIGITS = 38;

  @Override
  public String name() {
    return "sum";
  }

  @Override
  public String description() {
    return "the total, or 0";
  }

  @Override
  public boolean suitsShortRanges(OptionalInt window) {
    return window.isEmpty();
  }

  @Override
  public Fold fold(Operand operand) {
    Fold.Part part = part(operand);
    // Beside a bare 0, a decimal may lose its scale.
    return Fold.of(
        part,
        part.type() instanceof SqlType.Decimal ? operand.dialect().cast("0", part.type()) : "0");
  }

  static Fold.Part part(Operand operand) {
    SqlType type = SqlType.Simple.DOUBLE;
    if (operand.type().isInteger()) {
      type = SqlType.Simple.BIGINT;
    } else if (operand.type() instanceof SqlType.Decimal exact) {
      type = exact.isUnbounded() ? exact : new SqlType.Decimal(MOST_DIGITS, exact.scale());
    } else if (!operand.type().isNumeric()) {
      throw GrainlineException.failed(
          operand.settings().at(AggregateKeys.OF),
          "\"" + operand.name() + "\" adds up values of type " + operand.type(),
          "declare a numeric type for the input column, or cast it");
    }
    String term =
        operand.stored().equals(operand.type())
            ? operand.value()
            : operand.dialect().cast(operand.value(), operand.type());
    return new Fold.Part("sum", Monoid.SUM.merge(term, type, operand.dialect()), Monoid.SUM, type);
  }
}
