package dev.grainline.materialization.internal.event;

import dev.grainline.additivity.Groups;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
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
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.aggregating.AggregateProfile;
import dev.grainline.materialization.internal.aggregating.FoldedGroups;
import dev.grainline.materialization.internal.aggregating.Grouping;
import dev.grainline.materialization.internal.aggregating.TracedOperand;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One row for each run of an entity's events, in the partition where it starts. */
public record SessionsKind() implements Materialization {
  private static final String START = "session_start";
  private static final String END = "session_end";
  private static final List<String> BOUNDS = List.of(START, END);

  private static final Key<Span> GAP =
      Key.of(
              "gap",
              Shapes.SPAN,
              "An event more than this long after its entity's last one starts a session.")
          .required();

  @Override
  public String name() {
    return "sessions";
  }

  @Override
  public String description() {
    return "One row for each session: a run of an entity's events with no long gap between them.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), GAP);
  }

  @Override
  public List<Key<?>> columnKeys() {
    return FoldedGroups.KEYS;
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input input = Input.of(definition);
    Timing timing =
        definition.advancing(Timing.Form.PARTITIONED, Optional.of(START), List.of(input));
    if (input.time().isEmpty()) {
      definition.error(
          GAP,
          "gap measures the time between events, and the input has no time",
          "add time: COLUMN");
    }
    checkBounds(definition);
    Measure.requireComputed(definition, FoldedGroups.AGG, BOUNDS);
    ElapsedTime gap = ElapsedTime.of(definition, GAP).orElse(ElapsedTime.NONE);
    List<Measure<Foldable>> measures = Measure.declared(definition, FoldedGroups.AGG);
    List<Edge> read = input.edges(timing, gap.readOf(input, timing));
    List<Edge> edges = new ArrayList<>(read);
    read.stream()
        .filter(edge -> edge.mode() == Edge.Mode.WINDOW)
        .forEach(edge -> edges.add(edge.peeking(Span.ALL)));
    measures.forEach(measure -> edges.addAll(measure.edges(definition, timing)));
    return new Sessions(definition.model(), timing, List.of(input), edges, measures, gap);
  }

  private static void checkBounds(Definition definition) {
    for (String name : definition.model().grain()) {
      if (isBound(name) || name.equalsIgnoreCase(TimeSql.DS)) {
        definition.error(
            ModelKeys.GRAIN,
            "the grain of a sessions model names whose sessions they are, and so not \""
                + name
                + "\"",
            "remove it: the grain is tested unique together with " + START);
      }
    }
    for (Named<Settings> column : definition.model().columns()) {
      Settings settings = column.value();
      if (isBound(column.name())
          && (settings.has(FoldedGroups.AGG)
              || settings.has(ModelKeys.EXPR)
              || settings.find(Keys.TYPE).filter(type -> !type.isTemporal()).isPresent())) {
        definition
            .diagnostics()
            .error(
                column.at(),
                "\""
                    + column.name()
                    + "\" is the time of an event, which the model gives by itself",
                "give this column another name, or only describe and test it");
      }
    }
  }

  private static boolean isBound(String name) {
    return BOUNDS.stream().anyMatch(name::equalsIgnoreCase);
  }

  private record Sessions(
      Model model,
      Timing timing,
      List<Input> inputs,
      List<Edge> edges,
      List<Measure<Foldable>> measures,
      ElapsedTime gap)
      implements ReshapingRecipe, ChainedRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      Flow input = inputs.get(0).trace(tracer, timing);
      List<TracedColumn> keys = tracer.keys(model, input);
      Optional<TracedColumn> time = inputs.get(0).tracedTime(input);
      if (time.isEmpty()) {
        return tracer.giveUp();
      }
      tracer.use(List.of(time.get()));
      return Flow.of(keys)
          .plus(
              BOUNDS.stream()
                  .map(name -> TracedColumn.of(name, List.of(time.get())).typed(time.get().type()))
                  .toList())
          .plus(TracedOperand.folded(tracer, input, time, measures))
          .endingInDs(input);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      SessionEvents reader = events(context);
      SessionEvents.Labelled events = reader.startingIn(range);
      Column time = events.time();
      List<Column> groups = Grouping.concat(events.keys(), List.of(events.session()));
      FoldedGroups folded =
          FoldedGroups.of(
              context,
              events.rows(),
              Grouping.concat(groups, List.of(time)),
              Optional.of(time),
              measures);
      List<Output> outputs = new ArrayList<>(events.keys().stream().map(Rows::same).toList());
      outputs.add(new Output(time.named(START), events.session().sql()));
      outputs.add(new Output(time.named(END), "max(events." + time.sql() + ")"));
      outputs.addAll(folded.values());
      outputs.add(
          new Output(
              TimeSql.dsColumn(timing.size().orElseThrow()),
              reader.partitionOf(events.session(), range)));
      return Rows.of(outputs, folded.rows().as("events") + Grouping.groupBy(groups));
    }

    @Override
    public Profile profile(Definition definition) {
      List<String> key = new ArrayList<>(model.grain());
      key.add(START);
      Groups groups =
          new Groups(
              model.name(), key, Groups.Time.MERGED, Stay.ALWAYS, false, Groups.Asker.OTHER_KIND);
      return new AggregateProfile(definition, FoldedGroups.AGG)
          .regrouped(
              InputProfile.shaped(definition, inputs.get(0), timing), groups, measure -> true)
          .groups();
    }

    @Override
    public List<String> beyondGrain() {
      return List.of(START);
    }

    /** It passes no column on. */
    @Override
    public List<String> withheld(Context context, Interval partition) {
      return List.of();
    }

    @Override
    public Span link() {
      return gap.span();
    }

    @Override
    public String lastLink() {
      return END;
    }

    @Override
    public IntervalSet reaching(Context context, LocalDateTime time) {
      return events(context).reaching(time);
    }

    private SessionEvents events(Context context) {
      return new SessionEvents(context, model, timing, inputs.get(0), gap);
    }
  }
}
