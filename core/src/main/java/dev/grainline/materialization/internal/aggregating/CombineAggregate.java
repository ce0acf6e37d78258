package dev.grainline.materialization.internal.aggregating;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.Operand;
import dev.grainline.aggregate.Output;
import dev.grainline.aggregate.Scan;
import java.util.List;
import java.util.OptionalInt;

/** Merges a measure of another rollup. What that takes depends on the measure. */
record CombineAggregate() implements Aggregate {
  @Override
  public String name() {
    return "combine";
  }

  @Override
  public String description() {
    return "a measure of another rollup, merged in the way that is right for it";
  }

  @Override
  public List<Output> scan(Operand operand, OptionalInt window, Scan scan) {
    throw new IllegalStateException("only a rollup offers combine");
  }
}
