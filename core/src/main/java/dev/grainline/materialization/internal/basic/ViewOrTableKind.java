package dev.grainline.materialization.internal.basic;

import dev.grainline.config.Key;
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
import java.util.stream.Stream;

/** A view or a table: the input as it is, with no partitions. */
public record ViewOrTableKind(String name, String description, Timing.Form form, List<Key<?>> own)
    implements Materialization {
  public static final ViewOrTableKind VIEW =
      new ViewOrTableKind(
          "view",
          "A view of the input. Its tests block only what is downstream.",
          Timing.Form.VIEW,
          List.of());
  public static final ViewOrTableKind TABLE =
      new ViewOrTableKind(
          "table",
          "A table, rebuilt whole when its definition or an input changes.",
          Timing.Form.TABLE,
          ModelKeys.STORED);

  @Override
  public List<Key<?>> keys() {
    return Stream.of(List.<Key<?>>of(ModelKeys.GRAIN), ModelKeys.INPUT, own)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input input = Input.of(definition);
    return new Whole(definition.whole(form, input.time(), List.of(input)), List.of(input));
  }

  private record Whole(Timing timing, List<Input> inputs) implements PassingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      tracer.onlyPassesRows();
      return inputs.get(0).trace(tracer, timing);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      return inputs.get(0).rows(context, timing, range);
    }

    @Override
    public List<String> withheld(Context context, Interval partition) {
      return List.of();
    }

    @Override
    public boolean allowsQuarantine() {
      return timing.form() == Timing.Form.TABLE;
    }
  }
}
