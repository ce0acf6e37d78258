package dev.grainline.materialization.internal.event;

import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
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
import dev.grainline.materialization.internal.aggregating.AggregateProfile;
import dev.grainline.materialization.internal.aggregating.FoldedGroups;
import dev.grainline.materialization.internal.aggregating.Grouping;
import dev.grainline.materialization.internal.aggregating.TracedOperand;
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.materialization.internal.input.StoredJson;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One row for each grain in a partition; or, with a window, for each burst of copies. */
public record DedupedKind() implements Materialization {
  /** Which copy stays. */
  enum Keep {
    FIRST,
    LAST
  }

  private static final Key<Keep> KEEP =
      Key.of("keep", Shapes.choice(Keep.class), "Which copy stays, in the order of order_by.")
          .orElse(Keep.FIRST);
  private static final Key<List<String>> ORDER_BY =
      Key.of(
              "order_by",
              Shapes.NAMES,
              "Orders the copies; a name may be followed by desc. The other columns' values break ties. Default: time.")
          .orElse(List.of());
  private static final Key<Span> WINDOW =
      Key.of(
          "window",
          Shapes.SPAN,
          "Drops a row when another of its grain precedes it by at most this long, in this partition or an earlier one.");

  private static final Column IS_KEPT = new Column("__is_kept", SqlType.Simple.BOOLEAN);
  private static final Column BURST = new Column("__burst", SqlType.Simple.BIGINT);

  @Override
  public String name() {
    return "deduped";
  }

  @Override
  public String description() {
    return "One row for each grain in a partition, or within a window of time; copies are dropped or merged.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), KEEP, ORDER_BY, WINDOW);
  }

  @Override
  public List<Key<?>> columnKeys() {
    return FoldedGroups.KEYS;
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input input = Input.of(definition);
    Timing timing = definition.partitionedIfTimed(input.time(), input.time(), List.of(input));
    List<Measure<Foldable>> measures = Measure.declared(definition, FoldedGroups.AGG);
    Optional<ElapsedTime> window = ElapsedTime.of(definition, WINDOW);
    window.ifPresent(unused -> checkWindow(definition, input, timing, measures));
    List<Edge> edges =
        new ArrayList<>(
            input.edges(timing, window.map(each -> each.readOf(input, timing)).orElse(Span.ZERO)));
    measures.forEach(measure -> edges.addAll(measure.edges(definition, timing)));
    if (timing.calendar().isEmpty() && timing.isTimed()) {
      // A new row can displace one of any other time, so readers learn of changes by comparing.
      edges.replaceAll(edge -> Edge.of(edge.input(), Edge.Mode.COMPARED));
    }
    return new Deduping(definition.model(), timing, List.of(input), edges, measures, window);
  }

  private static void checkWindow(
      Definition definition, Input input, Timing timing, List<Measure<Foldable>> measures) {
    if (input.time().isEmpty()) {
      definition.error(
          WINDOW,
          "window measures the time between copies, and the input has no time",
          "add time: COLUMN");
    }
    if (definition.model().get(KEEP) == Keep.LAST) {
      definition.error(
          KEEP,
          "a window can only keep the first copy, since the last may be yet to come",
          "remove keep: last, or remove window");
    }
    if (!measures.isEmpty() && timing.calendar().isPresent()) {
      definition
          .diagnostics()
          .warning(
              measures.get(0).at(),
              "with a window, agg merges only the copies in the kept row's partition: those in a later one are dropped unmerged",
              "to merge every copy, remove window and use a longer partition, or partition: none");
    }
  }

  private record Deduping(
      Model model,
      Timing timing,
      List<Input> inputs,
      List<Edge> edges,
      List<Measure<Foldable>> measures,
      Optional<ElapsedTime> window)
      implements ReshapingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      Flow input = inputs.get(0).trace(tracer, timing);
      List<TracedColumn> keys = tracer.keys(model, input);
      tracer.order(input, model.get(ORDER_BY), model.at(ORDER_BY));
      // Every column breaks ties.
      tracer.useAll(input);
      return input
          .listing(keys)
          .passed(timing)
          .putting(TracedOperand.folded(tracer, input, inputs.get(0).tracedTime(input), measures))
          .endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Rows input = inputs.get(0).rows(context, timing, withWindow(range));
      List<Column> keys = Grouping.keys(model, timing, input);
      Rows marked =
          window.isPresent() ? byWindow(context, input, keys, range) : byRank(context, input, keys);
      List<Column> passed = Grouping.passed(timing, input);
      if (!measures.isEmpty()) {
        return merged(context, marked, keys, passed);
      }
      return Rows.of(
          Stream.concat(passed.stream().map(Rows::same), IncrementalKind.ds(timing).stream())
              .toList(),
          marked.as("copies") + Sql.where(IS_KEPT.sql()));
    }

    @Override
    public Profile profile(Definition definition) {
      Profile rows = InputProfile.passed(definition, inputs.get(0), timing);
      Stay span = Stay.of(timing.calendar().map(Calendar::size));
      Profile merged =
          new AggregateProfile(definition, FoldedGroups.AGG)
              .regrouped(rows, timing.calendar().isPresent(), span, measure -> true)
              .over(rows);
      List<String> beyond = new ArrayList<>(beyondGrain());
      timing.calendar().ifPresent(unused -> beyond.add(TimeSql.DS));
      return Reshaping.chosen(merged, model.grain(), beyond);
    }

    @Override
    public List<String> beyondGrain() {
      return window.flatMap(unused -> timing.time()).stream().toList();
    }

    private Interval withWindow(Interval range) {
      if (window.isEmpty() || timing.calendar().isEmpty()) {
        return range;
      }
      LocalDateTime start =
          timing.calendar().get().floor(window.get().span().before(range.start(), timing.zone()));
      return new Interval(Interval.later(start, timing.span().start()), range.end());
    }

    private Rows byRank(Context context, Rows input, List<Column> keys) {
      List<Column> time =
          model.get(ORDER_BY).isEmpty()
              ? inputs.get(0).timeColumn(input).stream().toList()
              : List.of();
      String order =
          Grouping.order(
              context.dialect(),
              input,
              model.get(ORDER_BY),
              model.at(ORDER_BY),
              Grouping.concat(time, input.visible()),
              model.get(KEEP) == Keep.LAST);
      return adding(
          input,
          IS_KEPT,
          "row_number() "
              + over(context, Grouping.concat(keys, Grouping.partition(timing)), order)
              + " = 1");
    }

    /** The nearest earlier copy decides, whether or not it is kept itself. */
    private Rows byWindow(Context context, Rows input, List<Column> keys, Interval range) {
      Column time = inputs.get(0).timeColumn(input).orElseThrow();
      String order =
          time.sql()
              + ", "
              + Grouping.order(
                  context.dialect(),
                  input,
                  model.get(ORDER_BY),
                  model.at(ORDER_BY),
                  input.visible(),
                  false);
      String isFirst =
          "coalesce(%1$s - lag(%1$s) %2$s > %3$s, TRUE)"
              .formatted(
                  context.dialect().epochMicros(time.sql(), time.type()),
                  over(context, keys, order),
                  window.orElseThrow().micros());
      Rows marked = adding(input, IS_KEPT, isFirst);
      if (!measures.isEmpty()) {
        // Rows of one time are peers, so all of them fall into the burst that one of them begins.
        marked =
            adding(
                marked,
                BURST,
                "count(CASE WHEN "
                    + IS_KEPT.sql()
                    + " THEN 1 END) "
                    + over(context, keys, time.sql()));
      }
      String inRange =
          Sql.and(
              Grouping.partition(timing).stream()
                  .map(ds -> context.time().within(ds, range))
                  .toList());
      return new Rows(
          "SELECT * FROM " + marked.as("marked") + Sql.where(inRange), marked.columns());
    }

    /** A column with an {@code agg} takes the place of the input's column of its name. */
    private Rows merged(Context context, Rows marked, List<Column> keys, List<Column> passed) {
      List<Column> groups =
          Grouping.concat(
              Grouping.concat(keys, Grouping.partition(timing)),
              window.map(unused -> BURST).stream().toList());
      List<Column> kept = Grouping.concat(Grouping.concat(groups, passed), List.of(IS_KEPT));
      FoldedGroups folded =
          FoldedGroups.of(context, marked, kept, inputs.get(0).timeColumn(marked), measures);
      List<Output> unplaced = new ArrayList<>(folded.values());
      List<Output> outputs = new ArrayList<>();
      for (Column column : passed) {
        Optional<Output> own =
            unplaced.stream().filter(value -> value.column().isNamed(column.name())).findFirst();
        own.ifPresent(unplaced::remove);
        outputs.add(
            own.orElse(
                keys.contains(column) && alike(context, List.of(column)).equals(column.sql())
                    ? Rows.same(column)
                    : new Output(
                        column,
                        context
                            .dialect()
                            .anyValue("copies." + column.sql(), column.type(), IS_KEPT.sql()))));
      }
      outputs.addAll(unplaced);
      IncrementalKind.ds(timing).ifPresent(outputs::add);
      return Rows.of(
          outputs,
          folded.rows().as("copies")
              + (groups.isEmpty() ? "" : "\nGROUP BY " + alike(context, groups))
              + "\nHAVING bool_or("
              + IS_KEPT.sql()
              + ")");
    }

    private static Rows adding(Rows rows, Column column, String value) {
      return new Rows(
          Sql.select(List.of("*", new Output(column, value).item()), rows.as("input")),
          Grouping.concat(rows.columns(), List.of(column)));
    }

    /** What is equal in copies. */
    private String alike(Context context, List<Column> groups) {
      return groups.stream()
          .map(new StoredJson(context, model, inputs)::comparable)
          .collect(joining(", "));
    }

    private String over(Context context, List<Column> groups, String order) {
      return "OVER ("
          + (groups.isEmpty() ? "" : "PARTITION BY " + alike(context, groups) + " ")
          + "ORDER BY "
          + order
          + ")";
    }
  }
}
