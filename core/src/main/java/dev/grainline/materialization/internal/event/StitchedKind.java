package dev.grainline.materialization.internal.event;

import dev.grainline.additivity.Groups;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.MatchingRecipe;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.aggregating.AggregateProfile;
import dev.grainline.materialization.internal.aggregating.FoldedGroups;
import dev.grainline.materialization.internal.aggregating.Grouping;
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.InputProfile;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Base rows, with aggregates of the events that follow each of them. */
public record StitchedKind() implements Materialization {
  private static final Key<Span> WITHIN =
      Key.of(
              "within",
              Shapes.SPAN,
              "An event belongs to a base row from that row's time up to, not including, this much later.")
          .required();
  private static final Key<Span> BEFORE =
      Key.of(
          "before",
          Shapes.SPAN,
          "Also takes events up to this much before the base row, for clocks that disagree.");
  private static final Key<Reference> FROM =
      Key.of(
          "from",
          Reference.SHAPE,
          "The events to aggregate. They have a time, and the columns of match.");
  private static final Key<List<String>> MATCH =
      Key.of(
          "match",
          Shapes.NAMES,
          "The columns in which an event equals its base row. Default: the grain.");

  @Override
  public String name() {
    return "stitched";
  }

  @Override
  public String description() {
    return "Base rows, with aggregates of the events that arrive for them later.";
  }

  @Override
  public List<Key<?>> keys() {
    return ModelKeys.partitioned(ModelKeys.GRAIN.required(), WITHIN, BEFORE, MATCH, Credit.KEY);
  }

  @Override
  public List<Key<?>> columnKeys() {
    return Stream.<Key<?>>concat(Stream.of(FROM), FoldedGroups.KEYS.stream()).toList();
  }

  @Override
  public Recipe prepare(Definition definition) {
    Input base = Input.of(definition);
    Timing timing = definition.advancing(Timing.Form.PARTITIONED, base.time(), List.of(base));
    if (base.time().isEmpty()) {
      definition.error(
          WITHIN,
          "within counts from a base row's time, and the input has none",
          "add time: COLUMN");
    }
    ElapsedTime within = ElapsedTime.of(definition, WITHIN).orElse(ElapsedTime.NONE);
    ElapsedTime before = ElapsedTime.of(definition, BEFORE).orElse(ElapsedTime.NONE);
    List<Edge> edges =
        new ArrayList<>(
            definition.model().get(Credit.KEY).edges(base, timing, within.plus(before)));
    definition.model().columns().forEach(column -> check(definition, column));
    Map<Reference, List<Measure<Foldable>>> byInput = new LinkedHashMap<>();
    for (Measure<Foldable> measure : Measure.declared(definition, FoldedGroups.AGG)) {
      edges.addAll(measure.edges(definition, timing));
      measure
          .settings()
          .find(FROM)
          .ifPresent(
              from -> {
                Reference first =
                    byInput.keySet().stream()
                        .filter(other -> other.ref().equals(from.ref()))
                        .findFirst()
                        .orElse(from);
                byInput.computeIfAbsent(first, unused -> new ArrayList<>()).add(measure);
              });
    }
    List<StitchedEvents> events = new ArrayList<>();
    byInput.forEach(
        (from, measures) -> {
          Node node = definition.node(from.ref());
          events.add(new StitchedEvents(node, from.at(), measures));
          edges.add(
              new Edge(
                  node.ref(),
                  Edge.Mode.WINDOW,
                  before.span(),
                  within.span(),
                  false,
                  Optional.empty()));
        });
    return new Stitching(definition.model(), timing, List.of(base), edges, events, before, within);
  }

  private static void check(Definition definition, Named<Settings> column) {
    Settings settings = column.value();
    Diagnostics diagnostics = definition.diagnostics();
    Optional<Reference> from = settings.find(FROM);
    if (from.isEmpty() && settings.has(FoldedGroups.AGG)) {
      diagnostics.error(
          column.at(),
          "\"" + column.name() + "\" does not say which events it aggregates",
          "add from: ref.NAME or from: source.NAME");
    } else if (from.isPresent() && !settings.has(FoldedGroups.AGG)) {
      diagnostics.error(
          column.at(),
          "\"" + column.name() + "\" does not say how its events are aggregated",
          "add agg, such as agg: count");
    } else if (from.isPresent() && !definition.node(from.get().ref()).timing().isTimed()) {
      diagnostics.error(
          from.get().at(),
          from.get() + " has no time, so its rows cannot be matched as events",
          "give it time: COLUMN, or add its columns with join");
    }
  }

  private record Stitching(
      Model model,
      Timing timing,
      List<Input> inputs,
      List<Edge> edges,
      List<StitchedEvents> events,
      ElapsedTime before,
      ElapsedTime within)
      implements ReshapingRecipe, MatchingRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      Flow base = inputs.get(0).trace(tracer, timing);
      List<TracedColumn> keys = tracer.keys(model, base);
      List<TracedColumn> match =
          model.find(MATCH).map(names -> tracer.require(base, names, model.at(MATCH))).orElse(keys);
      tracer.use(match);
      Flow attached =
          Flow.of(
              events.stream()
                  .flatMap(each -> each.trace(tracer, timing, Flow.of(match).names()).stream())
                  .toList());
      return base.listing(keys)
          .passed()
          .plus(
              model.columns().stream()
                  .flatMap(column -> attached.listed(column.name()).stream())
                  .toList())
          .endingInDs(base);
    }

    @Override
    public Rows rows(Context context, Interval range) {
      Credit credit = model.get(Credit.KEY);
      Rows base =
          inputs
              .get(0)
              .rows(context, timing, credit.withRivals(range, timing, within.plus(before)));
      Column baseTime = inputs.get(0).timeColumn(base).orElseThrow();
      List<Column> keys = Grouping.keys(model, timing, base);
      List<Column> match = match(base);
      List<Column> identity = Grouping.concat(keys, Grouping.partition(timing));

      With steps = new With().step("__base", base.select());
      StringBuilder from = new StringBuilder("__base");
      Map<String, Output> attached = new HashMap<>();
      for (int i = 0; i < events.size(); i++) {
        Rows read =
            events
                .get(i)
                .distinct(context, reach(range), timing, Grouping.concat(match, List.of(baseTime)));
        Column time = events.get(i).time(read);
        List<Column> matched = read.require(Column.names(match), events.get(i).at());
        FoldedGroups folded =
            FoldedGroups.of(
                context,
                read,
                Grouping.concat(matched, List.of(time)),
                Optional.of(time),
                events.get(i).measures());
        String step = "__events" + (i + 1);
        List<String> items = new ArrayList<>();
        List<String> names = new ArrayList<>();
        List<String> same = new ArrayList<>();
        for (int k = 0; k < identity.size(); k++) {
          items.add("__base." + identity.get(k).sql() + " AS __key" + (k + 1));
          names.add("__key" + (k + 1));
          same.add(step + ".__key" + (k + 1) + " = __base." + identity.get(k).sql());
        }

        String join =
            "__base\nJOIN "
                + folded.rows().as("events")
                + " ON "
                + matches(context, match, baseTime, time);
        if (credit != Credit.ALL) {
          items.add("events.*");
          join =
              credit.only(
                  context.dialect(),
                  items,
                  join,
                  Grouping.concat(matched, List.of(time)),
                  Grouping.concat(List.of(baseTime), keys));
          items = names;
        }
        items.addAll(folded.parts());
        steps.step(step, Sql.select(items, join) + Sql.groupByFirst(identity.size()));
        from.append("\nLEFT JOIN ").append(step).append(" ON ").append(Sql.and(same));
        folded.finished().forEach(value -> attached.put(value.column().name(), value));
      }

      if (credit != Credit.ALL) {
        from.append(Sql.where(context.time().within(Grouping.partition(timing).get(0), range)));
      }

      List<Output> outputs = new ArrayList<>(base.passed().stream().map(Rows::same).toList());
      model
          .columns()
          .forEach(
              column -> Optional.ofNullable(attached.get(column.name())).ifPresent(outputs::add));
      IncrementalKind.ds(timing).ifPresent(outputs::add);
      Rows rows = Rows.of(outputs, from.toString());
      return new Rows(steps.then(rows.select()), rows.columns());
    }

    @Override
    public boolean onlyMatches(Ref input) {
      return eventsOf(input).isPresent()
          && edges.stream().filter(edge -> edge.input().equals(input)).count() == 1;
    }

    @Override
    public Rows matched(Context context, Interval range, Ref input, IntervalSet times) {
      Rows base = inputs.get(0).rows(context, timing, range);
      Column baseTime = inputs.get(0).timeColumn(base).orElseThrow();
      List<Column> match = match(base);
      StitchedEvents source = eventsOf(input).orElseThrow();
      Rows read =
          source.during(
              context,
              source.distinct(
                  context, reach(range), timing, Grouping.concat(match, List.of(baseTime))),
              times.intersect(reach(range)));
      Column ds = TimeSql.dsColumn(timing.size().orElseThrow());
      return Rows.of(
          List.of(new Output(ds, "__base." + Input.PARTITION)),
          base.as("__base")
              + "\nJOIN "
              + read.as("events")
              + " ON "
              + matches(context, match, baseTime, source.time(read))
              + Sql.groupByFirst(1));
    }

    /** The times of the events that the base rows of a range can have. */
    private Interval reach(Interval range) {
      return new Interval(
          before.span().before(range.start(), timing.zone()),
          within.span().after(range.end(), timing.zone()));
    }

    private Optional<StitchedEvents> eventsOf(Ref input) {
      return events.stream().filter(each -> each.node().ref().equals(input)).findFirst();
    }

    private List<Column> match(Rows base) {
      return model
          .find(MATCH)
          .map(names -> base.require(names, model.at(MATCH)))
          .orElseGet(() -> Grouping.keys(model, timing, base));
    }

    @Override
    public Profile profile(Definition definition) {
      Profile rows = InputProfile.passed(definition, inputs.get(0), timing);
      AggregateProfile aggregates = new AggregateProfile(definition, FoldedGroups.AGG);
      List<String> match = model.find(MATCH).orElse(model.grain());
      for (Reference from :
          aggregates.columns().map(column -> column.value().get(FROM)).distinct().toList()) {
        Node read = definition.node(from.ref());
        Groups.Time time = meetsOnePartition(read.timing()) ? Groups.Time.KEPT : Groups.Time.MERGED;
        Groups groups =
            new Groups(model.name(), match, time, Stay.ALWAYS, true, Groups.Asker.OTHER_KIND);
        rows =
            aggregates
                .regrouped(Inference.of(read), groups, measure -> measure.get(FROM).equals(from))
                .over(rows);
      }
      return Reshaping.stitched(
          rows,
          model.name(),
          aggregates.columns().map(Named::name).toList(),
          match,
          model.get(Credit.KEY) == Credit.ALL,
          inputs
              .get(0)
              .time()
              .filter(unused -> reachInSeconds() <= Span.of(1, PartitionSize.DAY).seconds()));
    }

    private long reachInSeconds() {
      return model.get(WITHIN).seconds() + model.find(BEFORE).map(Span::seconds).orElse(0L);
    }

    /** Whether the events that are stitched to one base row all have the same {@code ds}. */
    private boolean meetsOnePartition(Timing read) {
      return read.timeColumn().equalsIgnoreCase(TimeSql.DS)
          && read.size().filter(size -> reachInSeconds() <= Span.of(1, size).seconds()).isPresent();
    }

    private String matches(Context context, List<Column> keys, Column baseTime, Column eventTime) {
      List<String> conditions =
          new ArrayList<>(
              keys.stream().map(key -> "events." + key.sql() + " = __base." + key.sql()).toList());
      String delay =
          micros(context, "events", eventTime, baseTime)
              + " - "
              + micros(context, "__base", baseTime, eventTime);
      conditions.add(delay + " BETWEEN " + -before.micros() + " AND " + (within.micros() - 1));
      return String.join("\n  AND ", conditions);
    }

    /** Against a time with no zone, a zoned one counts as the project's clocks show it. */
    private static String micros(Context context, String relation, Column time, Column other) {
      String value = relation + "." + time.sql();
      return time.type() == SqlType.Simple.TIMESTAMPTZ && other.type() != time.type()
          ? context
              .dialect()
              .epochMicros(context.time().wallClock(value, time.type()), SqlType.Simple.TIMESTAMP)
          : context.dialect().epochMicros(value, time.type());
    }
  }
}
