package dev.grainline.aggregate;

import dev.grainline.sql.SqlType;

/** The distinct values, ascending. */
record DistinctSet() implements Foldable {
  @Override
  public String name() {
    return "set";
  }

  @Override
  public String description() {
    return "the distinct values, ascending";
  }

  @Override
  public Fold fold(Operand operand) {
    Fold.Part part = part(operand);
    return Fold.of(part, Scan.emptyArray(operand.stored(), operand.dialect()));
  }

  static Fold.Part part(Operand operand) {
    String lift = operand.dialect().collectSet(operand.value(), operand.stored());
    return new Fold.Part("set", lift, Monoid.UNION, new SqlType.ArrayOf(operand.stored()));
  }
}
