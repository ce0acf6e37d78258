package dev.grainline.aggregate;

import java.util.List;
import java.util.OptionalInt;

/** An aggregate whose partial results merge, so that it can be folded over rows and over time. */
public interface Foldable extends Aggregate {
  Fold fold(Operand operand);

  @Override
  default List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    return scan.fold(operand.name(), fold(operand), window);
  }
}
