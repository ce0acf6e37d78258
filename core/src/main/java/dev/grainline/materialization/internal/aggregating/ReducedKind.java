package dev.grainline.materialization.internal.aggregating;

import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One row for each grain in a period, in which each measure is an array with a value a slot. */
public record ReducedKind() implements Materialization {
  private static final Key<PartitionSize> SLOT =
      Key.of(
              "slot",
              Shapes.choice(PartitionSize.class),
              "The length of time that one element of each array stands for.")
          .orElse(PartitionSize.DAY);

  /** Bounds the calendar that is written into the query. */
  private static final int MOST_SLOTS = 2_000;

  @Override
  public String name() {
    return "reduced";
  }

  @Override
  public String description() {
    return "One row for each grain in a month, in which each aggregate is an array with a slot a day.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), SLOT);
  }

  @Override
  public List<Key<?>> columnKeys() {
    return FoldedGroups.KEYS;
  }

  @Override
  public Recipe prepare(Definition definition) {
    Model model = definition.model();
    Input input = Input.of(definition);
    Timing timing =
        definition.advancing(
            Timing.Form.PARTITIONED, Optional.of(TimeSql.DS), List.of(input), PartitionSize.MONTH);
    PartitionSize slot = model.get(SLOT);
    PartitionSize period = timing.size().orElseThrow();
    if (!slot.tiles(period)) {
      definition.error(
          model.settings().has(SLOT) ? SLOT : ModelKeys.PARTITION,
          "a partition of one " + period + " is not a whole number of " + slot + " slots",
          "set slot to one of "
              + Arrays.stream(PartitionSize.values()).filter(size -> size.tiles(period)).toList());
    }
    if (model.settings().has(ModelKeys.PARTIAL)
        && !model.get(ModelKeys.PARTIAL)
        && model.at(ModelKeys.PARTIAL).file().equals(model.path())) {
      definition.error(ModelKeys.PARTIAL, "a reduced model is always partial", "remove the key");
    }
    List<Measure<Foldable>> measures = Measure.declared(definition, FoldedGroups.AGG);
    Measure.requireComputed(definition, FoldedGroups.AGG);
    // Only hand-written SQL with a time can be evaluated for a whole period and still fill slots.
    Timing reading =
        input.origin().isEmpty() && input.time().isPresent()
            ? timing
            : new Timing(
                timing.form(),
                timing.time(),
                Optional.of(slot),
                timing.extent(),
                timing.zone(),
                true);
    List<Edge> edges = new ArrayList<>(input.edges(reading, Span.ZERO));
    measures.forEach(measure -> edges.addAll(measure.edges(definition, timing)));
    return new Reducing(model, timing, reading, List.of(input), edges, measures);
  }

  /** The input is read in the partitions of {@code reading}. */
  private record Reducing(
      Model model,
      Timing timing,
      Timing reading,
      List<Input> inputs,
      List<Edge> edges,
      List<Measure<Foldable>> measures)
      implements ReshapingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      Flow input = inputs.get(0).trace(tracer, reading);
      return Flow.of(tracer.keys(model, input))
          .plus(
              TracedOperand.folded(tracer, input, inputs.get(0).tracedTime(input), measures)
                  .stream()
                  .map(value -> value.typed(value.type().map(SqlType.ArrayOf::new)))
                  .toList())
          .endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      TimeSql time = context.time();
      PartitionSize size = model.get(SLOT);
      PartitionSize period = timing.size().orElseThrow();
      Column slot = new Column("__slot", TimeSql.dsColumn(size).type());
      LocalDateTime ready = Interval.earlier(range.end(), context.readyThrough());
      // With no slot ready there are no rows, but the query must still have a calendar.
      LocalDateTime first = Interval.later(range.start(), timing.extent().start());
      Interval filled =
          new Interval(
              range.start(),
              Interval.later(ready, new Calendar(size, timing.zone()).partitionAt(first).end()));

      Rows input = slotted(context, filled, slot);
      List<Column> keys = Grouping.entityKeys(context.dialect(), model, timing, input);
      List<Column> groups = Grouping.concat(keys, List.of(slot));
      FoldedGroups folded =
          FoldedGroups.of(context, input, groups, inputs.get(0).timeColumn(input), measures);
      String periodOfSlot = time.partitionOf(slot.sql(), slot.type(), period, range);
      Rows grouped =
          new JsonKeys(new StoredJson(context, model, inputs), keys)
              .within(folded.rows(), List.of(periodOfSlot));
      List<String> keyNames = keys.stream().map(Column::sql).toList();
      With steps =
          new With()
              .step(
                  "__filled",
                  Sql.select(
                          Stream.concat(groups.stream().map(Column::sql), folded.parts().stream())
                              .toList(),
                          grouped.as("input"))
                      + Sql.where(time.within(slot, Interval.until(ready)))
                      + Grouping.groupBy(groups))
              .step(
                  "__entities",
                  Sql.select(
                          Stream.concat(keyNames.stream(), Stream.of(periodOfSlot + " AS __period"))
                              .toList(),
                          "__filled")
                      + Sql.groupByFirst(keys.size() + 1))
              .step(
                  "__slots",
                  Sql.select(
                      List.of(
                          "ds AS __slot",
                          time.partitionOf("ds", slot.type(), period, range) + " AS __period"),
                      time.calendar(filled, size)));

      List<Output> outputs = new ArrayList<>();
      List<String> same = new ArrayList<>(List.of("__filled.__slot = __slots.__slot"));
      for (Column key : keys) {
        outputs.add(new Output(key, "__entities." + key.sql()));
        same.add("__filled." + key.sql() + " = __entities." + key.sql());
      }
      String groupBy =
          Stream.concat(outputs.stream().map(Output::sql), Stream.of("__entities.__period"))
              .collect(joining(", ", "\nGROUP BY ", ""));
      for (Output value : folded.finished()) {
        SqlType type = value.column().type();
        outputs.add(
            new Output(
                new Column(value.column().name(), new SqlType.ArrayOf(type)),
                context
                    .dialect()
                    .collect(
                        context.dialect().cast(value.sql(), type),
                        type,
                        "__slots.__slot",
                        "TRUE")));
      }
      outputs.add(new Output(TimeSql.dsColumn(period), "__entities.__period"));
      Rows rows =
          Rows.of(
              outputs,
              "__entities\nJOIN __slots ON __slots.__period = __entities.__period\nLEFT JOIN __filled ON "
                  + Sql.and(same)
                  + groupBy);
      return new Rows(steps.then(rows.select()), rows.columns());
    }

    @Override
    public List<String> withheld(Context context, Interval partition) {
      return List.of();
    }

    @Override
    public Profile profile(Definition definition) {
      Input input = inputs.get(0);
      boolean keepsTime = model.get(SLOT).tiles(input.size().orElse(PartitionSize.DAY));
      AggregateProfile aggregates = new AggregateProfile(definition, FoldedGroups.AGG);
      Profile rows = InputProfile.shaped(definition, input, timing, keepsTime);
      return Reshaping.slotted(
          aggregates.regrouped(rows, keepsTime, Stay.of(slot()), measure -> true).groups(),
          aggregates.names(measure -> true));
    }

    private Rows slotted(Context context, Interval filled, Column slot) {
      Rows input =
          inputs.get(0).rows(context, reading, reading.calendar().orElseThrow().cover(filled));
      String value = Input.PARTITION;
      if (!reading.size().equals(slot())) {
        Column time = inputs.get(0).timeColumn(input).orElseThrow();
        value = context.time().partitionOf(time.sql(), time.type(), model.get(SLOT), filled);
      }
      return new Rows(
          Sql.select(List.of("*", new Output(slot, value).item()), input.as("input")),
          Grouping.concat(input.columns(), List.of(slot)));
    }

    @Override
    public boolean isAlwaysPartial() {
      return true;
    }

    @Override
    public Optional<PartitionSize> slot() {
      return Optional.of(model.get(SLOT));
    }

    @Override
    public int mostPartitions(Dialect dialect) {
      long period = Span.of(1, timing.size().orElseThrow()).seconds();
      long slots = period / Span.of(1, model.get(SLOT)).seconds();
      long reads = period / Span.of(1, reading.size().orElseThrow()).seconds();
      return (int)
          Math.max(
              1,
              Math.min(MOST_SLOTS / slots, ReshapingRecipe.super.mostPartitions(dialect) / reads));
    }
  }
}
