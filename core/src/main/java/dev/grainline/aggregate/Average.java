package dev.grainline.aggregate;

import dev.grainline.sql.SqlType;
import java.util.List;

/** The mean, kept as a sum and a count so that merging weighs it rightly. */
record Average() implements Foldable {
  @Override
  public String name() {
    return "avg";
  }

  @Override
  public String description() {
    return "the mean, as a double";
  }

  @Override
  public Fold fold(Operand operand) {
    return new Fold(
        List.of(Sum.part(operand), Count.part(operand)),
        SqlType.Simple.DOUBLE,
        merged ->
            operand.dialect().cast(merged.get(0), SqlType.Simple.DOUBLE)
                + " / nullif("
                + merged.get(1)
                + ", 0)",
        false);
  }
}
