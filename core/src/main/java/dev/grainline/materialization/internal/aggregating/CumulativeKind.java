package dev.grainline.materialization.internal.aggregating;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Aggregates;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.aggregate.Scan;
import dev.grainline.config.Key;
import dev.grainline.config.Settings;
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
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A row in each partition for every entity seen so far, carried on from the partition before. */
public record CumulativeKind() implements Materialization {
  private static final Key<Aggregate> AGG = AggregateKeys.agg(Aggregates.SCANNABLE);
  private static final Key<Span> FORGET_AFTER =
      Key.of(
          "forget_after",
          Shapes.SPAN,
          "Drops an entity with no input row in this long. If it returns, it starts afresh.");

  /** The length of a range bounds the arrays that each entity is gathered into. */
  private static final int MOST_PARTITIONS = 400;

  private static final int LONGEST_WINDOW = 20_000;

  @Override
  public String name() {
    return "cumulative";
  }

  @Override
  public String description() {
    return "A row in each partition for every entity seen so far, with running and windowed aggregates.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), FORGET_AFTER);
  }

  @Override
  public List<Key<?>> columnKeys() {
    return List.of(
        AGG, AggregateKeys.OF, AggregateKeys.WHERE, AggregateKeys.WINDOW, AggregateKeys.NULLS);
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input input = Input.of(definition);
    Timing timing =
        definition.advancing(Timing.Form.PARTITIONED, Optional.of(TimeSql.DS), List.of(input));
    PartitionSize size = timing.size().orElseThrow();
    List<Measure<Aggregate>> measures = Measure.declared(definition, AGG);
    Measure.requireComputed(definition, AGG);
    OptionalInt forgetAfter =
        partitions(definition, definition.model().settings(), FORGET_AFTER, size);
    int lookback = forgetAfter.orElse(0);
    List<OptionalInt> windows = new ArrayList<>();
    List<Edge> edges = new ArrayList<>();
    for (Measure<Aggregate> measure : measures) {
      OptionalInt window = partitions(definition, measure.settings(), AggregateKeys.WINDOW, size);
      if (window.isPresent() == measure.settings().has(AggregateKeys.WINDOW)) {
        measure
            .aggregate()
            .objectTo(window)
            .ifPresent(
                objection ->
                    definition
                        .diagnostics()
                        .error(
                            measure.settings().at(AggregateKeys.WINDOW),
                            "\"" + measure.name() + "\" has no window that fits",
                            objection));
      }
      windows.add(window);
      lookback = Math.max(lookback, measure.aggregate().lookback(window));
      edges.addAll(measure.edges(definition, timing));
    }
    edges.addAll(input.edges(timing, Span.of(lookback, size)));
    return new Scanning(
        definition.model(),
        timing,
        List.of(input),
        edges,
        measures,
        windows,
        forgetAfter,
        lookback);
  }

  private static OptionalInt partitions(
      Definition definition, Settings settings, Key<Span> key, PartitionSize size) {
    Optional<Span> span = settings.find(key);
    OptionalInt count = span.map(each -> each.partitions(size)).orElse(OptionalInt.empty());
    if (span.isPresent() && (count.isEmpty() || count.getAsInt() > LONGEST_WINDOW)) {
      definition
          .diagnostics()
          .error(
              settings.at(key),
              span.get()
                  + " is not a whole number of "
                  + size
                  + " partitions, from 1 to "
                  + LONGEST_WINDOW,
              "write it in " + size + "s, such as " + Span.of(7, size));
      return OptionalInt.empty();
    }
    return count;
  }

  private record Scanning(
      Model model,
      Timing timing,
      List<Input> inputs,
      List<Edge> edges,
      List<Measure<Aggregate>> measures,
      List<OptionalInt> windows,
      OptionalInt forgetAfter,
      int lookback)
      implements ReshapingRecipe {

    @Override
    public Flow trace(Tracer tracer) {
      Flow input = inputs.get(0).trace(tracer, timing);
      List<TracedColumn> columns = new ArrayList<>(tracer.keys(model, input));
      List<TracedOperand> operands =
          TracedOperand.of(tracer, input, inputs.get(0).tracedTime(input), measures);
      Calendar calendar = timing.calendar().orElseThrow();
      Scan scan =
          new Scan(
              new TimeSql(tracer.dialect(), timing.zone()),
              calendar.size(),
              calendar.partitionAt(timing.span().start()),
              Grouping.partition(timing).get(0),
              lookback);
      for (int i = 0; i < measures.size(); i++) {
        Aggregate aggregate = measures.get(i).aggregate();
        OptionalInt window = windows.get(i);
        // What cannot be folded tells in which partitions the rows were.
        List<TracedColumn> partition =
            input
                .listed(Input.PARTITION)
                .filter(unused -> !(aggregate instanceof Foldable))
                .stream()
                .toList();
        columns.addAll(
            operands
                .get(i)
                .columns(true, partition, operand -> aggregate.scan(operand, window, scan)));
      }
      return Flow.of(columns).endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Calendar calendar = timing.calendar().orElseThrow();
      Input input = inputs.get(0);
      Rows read =
          input.rows(
              context, timing, new Interval(calendar.plus(range.start(), -lookback), range.end()));
      List<Column> keys = Grouping.entityKeys(context.dialect(), model, timing, read);
      Column partition = read.require(Input.PARTITION, model.origin());
      List<Column> kept = Stream.concat(keys.stream(), Stream.of(partition)).toList();
      MeasureOperands operands =
          MeasureOperands.of(context, read, kept, input.timeColumn(read), measures, true);

      Scan scan = new Scan(context.time(), calendar.size(), range, partition, lookback);
      List<Output> outputs = new ArrayList<>();
      for (int i = 0; i < measures.size(); i++) {
        outputs.addAll(
            measures.get(i).aggregate().scan(operands.operands().get(i), windows.get(i), scan));
      }
      List<Column> columns = new ArrayList<>(keys);
      outputs.forEach(output -> columns.add(output.column()));
      columns.add(TimeSql.dsColumn(calendar.size()));
      Optional<String> seed = context.partitionBefore(timing, range.start());
      Rows events =
          new JsonKeys(new StoredJson(context, model, inputs), keys)
              .continuing(operands.rows(), partition, seed);
      return new Rows(scan.query(events.select(), seed, keys, outputs, forgetAfter), columns);
    }

    @Override
    public List<String> withheld(Context context, Interval partition) {
      return List.of();
    }

    @Override
    public Profile profile(Definition definition) {
      Input input = inputs.get(0);
      Profile rows = InputProfile.shaped(definition, input, timing);
      PartitionSize size = timing.size().orElseThrow();
      Predicate<Settings> isSeries = measure -> measure.get(AGG).name().equals("series");
      Predicate<Settings> isOfOnePartition =
          isSeries.or(
              measure ->
                  measure
                      .find(AggregateKeys.WINDOW)
                      .filter(window -> window.partitions(size).orElse(0) == 1)
                      .isPresent());
      AggregateProfile aggregates = new AggregateProfile(definition, AGG);
      Profile running =
          aggregates.regrouped(rows, false, Stay.ALWAYS, isOfOnePartition.negate()).groups();
      boolean keepsTime = InputProfile.keepsTime(timing, input);
      Profile all =
          aggregates
              .regrouped(rows, keepsTime, Stay.of(Optional.of(size)), isOfOnePartition)
              .over(running);
      for (Measure<Aggregate> measure : measures) {
        if (measure.aggregate().name().equals("history")) {
          all = Reshaping.listing(all, measure.name(), rows, model.grain(), measure.of());
        }
      }
      return Reshaping.restated(
          Reshaping.slotted(all, aggregates.names(isSeries)),
          model.name() + " is cumulative",
          model.grain(),
          aggregates.names(isOfOnePartition.and(isSeries.negate())),
          aggregates.names(measure -> measure.get(AGG).name().equals("growth")));
    }

    @Override
    public boolean isSequential() {
      return true;
    }

    @Override
    public int mostPartitions(Dialect dialect) {
      return MOST_PARTITIONS;
    }

    @Override
    public OptionalInt cheapestPartitions() {
      // What is saved is the work on the masks of windows; totals alone are quicker in a long
      // range.
      boolean suits =
          lookback > 0
              && forgetAfter.isEmpty()
              && IntStream.range(0, measures.size())
                  .allMatch(i -> measures.get(i).aggregate().suitsShortRanges(windows.get(i)));
      return suits ? OptionalInt.of(Scan.cheapestLength(lookback)) : OptionalInt.empty();
    }

    @Override
    public boolean isGrid() {
      return true;
    }

    @Override
    public boolean allowsQuarantine() {
      return false;
    }

    @Override
    public boolean hasStateAsOf() {
      return true;
    }
  }
}
