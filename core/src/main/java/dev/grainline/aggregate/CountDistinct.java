package dev.grainline.aggregate;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * How many different values there are. With no set or sketch stored, counts merge by adding, which
 * is right only for groups that share no value.
 */
record CountDistinct() implements Foldable {
  /** Stands for the type that the engine stores a sketch in, which only it can name. */
  private static final SqlType SKETCH = new SqlType.Native("sketch");

  @Override
  public String name() {
    return "count_distinct";
  }

  @Override
  public String description() {
    return "the number of different values";
  }

  @Override
  public Fold fold(Operand operand) {
    Dialect dialect = operand.dialect();
    SqlType count = SqlType.Simple.BIGINT;
    Optional<AggregateKeys.Store> store =
        operand.isScanned()
            ? Optional.of(AggregateKeys.Store.SET)
            : operand.settings().find(AggregateKeys.STORE);
    if (store.isEmpty()) {
      String value =
          operand.type() == SqlType.Simple.JSON
              ? dialect.comparable(operand.value(), operand.type())
              : operand.value();
      return Fold.of(
          new Fold.Part("count", "count(DISTINCT " + value + ")", Monoid.SUM, count), "0");
    }
    boolean isExact = store.get() == AggregateKeys.Store.SET;
    Fold.Part part =
        isExact
            ? DistinctSet.part(operand)
            : new Fold.Part(
                "sketch", dialect.sketch(operand.value(), operand.type()), Monoid.SKETCH, SKETCH);
    UnaryOperator<String> size =
        isExact ? set -> dialect.length(byValue(set, operand)) : dialect::estimate;
    return new Fold(
        List.of(part),
        count,
        merged -> dialect.cast("coalesce(" + size.apply(merged.get(0)) + ", 0)", count),
        false);
  }

  /** A set holds JSON as it was written, so it may have one value in several spellings. */
  private static String byValue(String set, Operand operand) {
    Dialect dialect = operand.dialect();
    return operand.type() == SqlType.Simple.JSON
        ? dialect.sortedSet(
            dialect.transform(set, "__member", dialect.comparable("__member", operand.type())))
        : set;
  }
}
