package dev.grainline.materialization.internal.aggregating;

import dev.grainline.additivity.Combination;
import dev.grainline.additivity.Groups;
import dev.grainline.additivity.Pick;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Regrouping;
import dev.grainline.additivity.Shaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Aggregates;
import dev.grainline.aggregate.Fold;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Operand;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.Merging;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Periods;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.DependencyRules;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The input, grouped by the grain and the partition. */
public record RollupKind() implements Materialization {
  /** Which of a period's input partitions are read. */
  enum At {
    LAST
  }

  private static final Key<Aggregate> AGG =
      AggregateKeys.agg(
          Stream.<Aggregate>concat(Aggregates.FOLDABLE.stream(), Stream.of(new CombineAggregate()))
              .toList());
  private static final Key<At> AT =
      Key.of(
          "at",
          Shapes.choice(At.class),
          "Reads only the last input partition of each period, as a snapshot or a cumulative needs.");

  /** Bounds the list of closing partitions that is written into the query. */
  private static final int MOST_PERIODS = 2_000;

  @Override
  public String name() {
    return "rollup";
  }

  @Override
  public String description() {
    return "Aggregates by the grain and the partition. It refuses to add what does not add.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), AT);
  }

  @Override
  public List<Key<?>> columnKeys() {
    return List.of(
        AGG, AggregateKeys.OF, AggregateKeys.WHERE, AggregateKeys.NULLS, AggregateKeys.STORE);
  }

  @Override
  public Recipe prepare(Definition definition) {
    Model model = definition.model();
    Input input = Input.of(definition);
    boolean listsDs = model.grain().stream().anyMatch(TimeSql.DS::equalsIgnoreCase);
    Optional<String> ds = Optional.of(TimeSql.DS);
    Timing timing =
        definition.partitionedIfTimed(
            ds,
            ds.filter(unused -> listsDs && input.size().isPresent() && isCut(input)),
            List.of(input));
    List<Measure<Aggregate>> measures = Measure.declared(definition, AGG);
    Measure.requireComputed(definition, AGG);
    if (measures.isEmpty() && model.grain().isEmpty() && timing.calendar().isEmpty()) {
      definition.error(
          ModelKeys.GRAIN,
          "the rollup has no grain and no aggregate",
          "add columns: {n: {agg: count}}");
    }
    List<Edge> edges = new ArrayList<>(input.edges(timing, Span.ZERO));
    measures.forEach(measure -> edges.addAll(measure.edges(definition, timing)));

    Groups groups = groups(definition, input, timing, listsDs);
    Profile read =
        InputProfile.shaped(definition, input, timing, groups.time() == Groups.Time.SAMPLED);
    Regrouping regrouping =
        new Regrouping(
                Inference.declaration(model, timing, input)
                    .map(
                        own ->
                            Shaping.living(own.withClaims(read), input.time().orElse(TimeSql.DS)))
                    .orElse(read),
                groups,
                definition.diagnostics())
            .declaring(InputProfile.declaration(definition));
    List<Regrouping.Wanted> combined = new ArrayList<>();
    for (Measure<Aggregate> measure : measures) {
      if (measure.aggregate() instanceof CombineAggregate) {
        combined.add(wanted(measure));
      } else {
        regrouping.aggregate(measure.aggregate(), wanted(measure));
      }
    }
    regrouping.combine(combined);
    return new Rolling(
        model,
        timing,
        List.of(input),
        edges,
        measures,
        regrouping.combinations(),
        groups.time() == Groups.Time.SAMPLED,
        regrouping.groups());
  }

  private static Groups groups(Definition definition, Input input, Timing timing, boolean listsDs) {
    Model model = definition.model();
    Optional<PartitionSize> size = timing.calendar().map(Calendar::size);
    PartitionSize step = step(input);
    boolean keepsTime = size.map(each -> each.tiles(step)).orElse(listsDs);
    Groups.Time time = keepsTime ? Groups.Time.KEPT : Groups.Time.MERGED;
    Stay span = Stay.of(size.or(() -> input.size().filter(unused -> listsDs)));
    if (model.find(AT).isPresent() && input.time().isEmpty()) {
      definition.error(
          AT,
          "at picks the last partition of the input, and nothing places its rows in time",
          "add time: COLUMN, or remove at");
    } else if (model.find(AT).isPresent() && !keepsTime) {
      if (size.filter(each -> !step.tiles(each)).isPresent()) {
        definition.error(
            AT,
            "the last " + step + " of a " + size.orElseThrow() + " does not end with it",
            "read a model with daily partitions");
      }
      time = Groups.Time.SAMPLED;
      span = Stay.of(Optional.of(step));
    } else if (InputProfile.keepsTime(timing, input)) {
      time = Groups.Time.KEPT;
    }
    boolean hasDs = size.isPresent() || listsDs;
    return new Groups(model.name(), model.grain(), time, span, hasDs, Groups.Asker.ROLLUP);
  }

  private static Regrouping.Wanted wanted(Measure<?> measure) {
    return new Regrouping.Wanted(
        measure.name(),
        measure.settings(),
        measure.of().stream().findFirst(),
        measure.where(),
        measure.at());
  }

  /** The length of the input's partitions. */
  private static PartitionSize step(Input input) {
    return input.size().orElse(PartitionSize.DAY);
  }

  /** Whether the input's rows keep the time and the partitions of what {@code from} names. */
  private static boolean isCut(Input input) {
    return input.shape().isPresent() && input.isTimed() && !input.isRetimed();
  }

  public record Rolling(
      Model model,
      Timing timing,
      List<Input> inputs,
      List<Edge> edges,
      List<Measure<Aggregate>> measures,
      List<Combination> combinations,
      boolean isSampled,
      Profile groups)
      implements ReshapingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      return new RollupTrace(this, tracer).columns();
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Input input = inputs.get(0);
      Rows all = input.rows(context, timing, range);
      Supplier<Periods> periods = () -> periods(context, all, range);
      Rows read =
          isSampled
              ? new Rows(
                  "SELECT * FROM " + all.as("input") + Sql.where(periods.get().picks(Pick.CLOSING)),
                  all.columns())
              : all;
      Optional<Output> ds = IncrementalKind.ds(timing);
      List<Column> keys =
          read.require(model.grain(), model.at(ModelKeys.GRAIN)).stream()
              .filter(key -> ds.isEmpty() || !key.isNamed(TimeSql.DS))
              .distinct()
              .toList();
      MeasureOperands operands =
          MeasureOperands.of(
              context, read, kept(read, keys, periods), input.timeColumn(read), measures, false);
      List<Output> groupedBy = Stream.concat(keys.stream().map(Rows::same), ds.stream()).toList();
      Rows grouped =
          new JsonKeys(new StoredJson(context, model, inputs), keys)
              .within(operands.rows(), ds.stream().map(Output::sql).toList());
      Merging merging = new Merging(context, grouped, groupedBy, periods);
      List<String> names = new ArrayList<>(Column.names(keys));
      for (int i = 0; i < measures.size(); i++) {
        Measure<Aggregate> measure = measures.get(i);
        Operand operand = operands.operands().get(i);
        names.add(measure.name());
        if (measure.aggregate() instanceof Foldable foldable) {
          Fold fold = foldable.fold(operand);
          merging.add(measure.name(), fold, fold.lifted());
        }
        for (Combination each : combinations) {
          if (each.owner().equals(measure.name())) {
            merging.combine(each, operand.condition(), measure.at());
            names.add(each.name());
          }
        }
      }
      ds.ifPresent(unused -> names.add(TimeSql.DS));
      return context.describe(merging.stored(names.stream().distinct().toList()));
    }

    @Override
    public List<String> withheld(Context context, Interval partition) {
      return List.of();
    }

    @Override
    public Profile profile(Definition definition) {
      return groups;
    }

    @Override
    public boolean groupsByGrain() {
      return true;
    }

    @Override
    public boolean grainMayHoldNull() {
      return true;
    }

    @Override
    public Optional<PartitionSize> slot() {
      return Optional.of(step(inputs.get(0)))
          .filter(unused -> isSampled || picks().findAny().isPresent());
    }

    @Override
    public int mostPartitions(Dialect dialect) {
      int most = ReshapingRecipe.super.mostPartitions(dialect);
      return slot().isPresent() ? Math.min(most, MOST_PERIODS) : most;
    }

    @Override
    public List<String> inferred() {
      return picks().toList();
    }

    private Stream<String> picks() {
      return merged()
          .flatMap(each -> each.pick().map(pick -> each.name() + " " + pick.name()).stream());
    }

    private Stream<Combination.Merged> merged() {
      return combinations.stream()
          .filter(Combination.Merged.class::isInstance)
          .map(Combination.Merged.class::cast);
    }

    /** The input's columns that merging reads as they are. */
    private List<Column> kept(Rows read, List<Column> keys, Supplier<Periods> periods) {
      List<String> names = new ArrayList<>(Column.names(keys));
      names.add(Input.PARTITION);
      merged().forEach(each -> names.addAll(List.of(each.column(), each.column() + Fold.STATE)));
      if (picks().findAny().isPresent()) {
        names.add(periods.get().placing().name());
      }
      return read.columns().stream().filter(column -> column.isAmong(names)).toList();
    }

    private Periods periods(Context context, Rows read, Interval range) {
      Input input = inputs.get(0);
      Optional<Node> origin = input.origin().filter(unused -> isCut(input));
      String placing =
          origin.flatMap(node -> node.timing().size()).isPresent()
              ? TimeSql.DS
              : input.time().orElse(TimeSql.DS);
      Interval known = range;
      if (timing.calendar().isPresent()) {
        LocalDateTime end = origin.map(node -> node.timing().span().end()).orElse(Interval.END);
        known =
            DependencyRules.from(timing, range)
                .intersect(Interval.until(Interval.earlier(end, context.readyThrough())));
      }
      Interval cut = DependencyRules.from(timing, range);
      return new Periods(
          context.time(),
          origin.map(node -> context.cut(node, cut)).orElse(Sql.subquery(read.select())),
          read.require(placing, model.at(Keys.TIME)),
          step(input),
          timing.calendar().map(Calendar::size),
          known);
    }
  }
}
