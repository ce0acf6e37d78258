package dev.grainline.materialization.internal.basic;

import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.PassingRecipe;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.model.ModelKeys;
import dev.grainline.time.Interval;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Each partition is replaced by the input's rows for it. */
public record IncrementalKind() implements Materialization {
  public static final String NAME = "incremental";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "A partitioned table: each partition is replaced by the input's rows for it.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN);
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input input = Input.of(definition);
    return new Replacing(
        definition.advancing(Timing.Form.PARTITIONED, input.time(), List.of(input)),
        List.of(input));
  }

  /** The reader's partition, as the column {@code ds}; nothing if it has no partitions. */
  public static Optional<Output> ds(Timing timing) {
    return timing
        .calendar()
        .map(calendar -> new Output(TimeSql.dsColumn(calendar.size()), Input.PARTITION));
  }

  private record Replacing(Timing timing, List<Input> inputs) implements PassingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      tracer.onlyPassesRows();
      Flow input = inputs.get(0).trace(tracer, timing);
      return input.passed().endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Rows input = inputs.get(0).rows(context, timing, range);
      return Rows.of(
          Stream.concat(input.passed().stream().map(Rows::same), ds(timing).stream()).toList(),
          input.as("input"));
    }

    @Override
    public boolean isSequential() {
      return inputs.get(0).readsPrevious();
    }

    @Override
    public int mostPartitions(Dialect dialect) {
      return isSequential() ? 1 : PassingRecipe.super.mostPartitions(dialect);
    }
  }
}
