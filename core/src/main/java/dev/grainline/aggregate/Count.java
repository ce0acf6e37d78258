package dev.grainline.aggregate;

import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.OptionalInt;

/** How many rows there are, or how many have a value. */
record Count() implements Foldable {
  @Override
  public String name() {
    return "count";
  }

  @Override
  public String description() {
    return "the number of rows, or of values";
  }

  @Override
  public boolean suitsShortRanges(OptionalInt window) {
    return window.isEmpty();
  }

  @Override
  public Arity arity() {
    return Arity.OPTIONAL;
  }

  @Override
  public Fold fold(Operand operand) {
    return Fold.of(part(operand), "0");
  }

  static Fold.Part part(Operand operand) {
    return new Fold.Part(
        "count", "count(*)" + Sql.filter(operand.counts()), Monoid.SUM, SqlType.Simple.BIGINT);
  }
}
