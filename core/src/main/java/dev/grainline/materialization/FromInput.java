package dev.grainline.materialization;

import dev.grainline.aggregate.Output;
import dev.grainline.config.Settings;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.internal.change.Reading;
import dev.grainline.materialization.internal.basic.ViewOrTableKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.DependencyRules;
import dev.grainline.materialization.internal.input.FromShape;
import dev.grainline.materialization.internal.input.Join;
import dev.grainline.model.Keys;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The relation that {@code from} names, read for a reader's partitions and given its shape. */
final class FromInput implements Input {
  private final Definition definition;
  private final Settings settings;
  private final Node origin;
  private final FromShape shape;
  private final Optional<String> time;
  private final boolean isRetimed;

  FromInput(Definition definition, Settings settings) {
    this.definition = definition;
    this.settings = settings;
    this.origin = definition.node(settings.get(ModelKeys.FROM).ref());
    Optional<String> inherited =
        Optional.of(origin.timing()).filter(Timing::isTimed).map(Timing::timeColumn);
    this.time = settings.find(Keys.TIME).or(() -> inherited);
    this.shape = new FromShape(definition, settings, origin, time);
    this.isRetimed =
        time.isPresent()
            && (inherited.filter(time.get()::equalsIgnoreCase).isEmpty()
                || shape.redefines(time.get()));
    if (settings.has(ModelKeys.READS)) {
      definition
          .diagnostics()
          .error(
              settings.at(ModelKeys.READS),
              "reads widens the window of hand-written SQL, and this model has from",
              "write the input as sql");
    }
  }

  @Override
  public Optional<FromShape> shape() {
    return Optional.of(shape);
  }

  @Override
  public boolean isRetimed() {
    return isRetimed;
  }

  @Override
  public List<Node> nodes() {
    return Stream.of(
            Stream.of(origin),
            shape.joins().stream().map(Join::other),
            shape.mentioned().map(hole -> definition.node(hole.ref().orElseThrow())))
        .<Node>flatMap(nodes -> nodes)
        .toList();
  }

  @Override
  public Optional<Node> origin() {
    return Optional.of(origin);
  }

  @Override
  public Optional<String> time() {
    return time;
  }

  @Override
  public Optional<PartitionSize> size() {
    return origin.timing().size().filter(unused -> origin.timing().isTimed() || isRetimed);
  }

  @Override
  public boolean isTimed() {
    return time.isPresent();
  }

  @Override
  public boolean isBatched() {
    return isRetimed || (isTimed() && shape.holes().noneMatch(this::variesByPartition));
  }

  @Override
  public List<Edge> edges(Timing reader, Span back) {
    shape.holes().forEach(hole -> check(hole, reader));
    if (isRetimed && (reader.isTimed() || reader.calendar().isPresent())) {
      return nodes().stream()
          .map(
              node ->
                  new Edge(node.ref(), Edge.Mode.COMPARED, back, Span.ZERO, true, Optional.empty()))
          .toList();
    }
    List<Edge> edges =
        new ArrayList<>(
            List.of(
                DependencyRules.cut(
                    definition, reader, origin, back, settings.at(ModelKeys.FROM))));
    shape.joins().forEach(join -> edges.add(join.edge(definition, reader, origin.timing(), back)));
    shape
        .mentioned()
        .forEach(
            hole -> {
              Node node = definition.node(hole.ref().orElseThrow());
              edges.add(
                  reader.calendar().isPresent()
                      ? DependencyRules.cut(definition, reader, node, back, hole.at())
                      : DependencyRules.whole(definition, reader, node, hole.at()));
            });
    return edges;
  }

  @Override
  public Rows rows(Context context, Timing reader, Interval interval, Reading reading) {
    return rows(context, reader, interval, reading, window -> context.cut(origin, window))
        .asStored(context.dialect());
  }

  @Override
  public Flow trace(Tracer tracer, Timing reader, Reading reading) {
    Flow rows = shape.traceJoined(tracer);
    boolean isPartitioned = reader.calendar().isPresent();
    if (isPartitioned && !isRetimed) {
      Timing timing = origin.timing();
      String placing = isByOwnDs(reader) ? TimeSql.DS : timing.timeColumn();
      rows =
          tracer.placed(
              rows,
              reader,
              rows.find(placing).filter(unused -> timing.isTimed()).stream().toList());
    }
    Flow shaped = shape.traceSelect(tracer, rows, reading);
    List<TracedColumn> placing =
        settings.has(Keys.TIME)
            ? tracer.require(shaped, time.stream().toList(), settings.at(Keys.TIME))
            : time.flatMap(shaped::find).stream().toList();
    tracer.use(placing);
    return isPartitioned && isRetimed
        ? tracer.placed(shaped.passed().listing(placing), reader, placing)
        : shaped.listing(placing);
  }

  @Override
  public String sketch(Context context, Timing reader, Interval partition) {
    Interval window = reader.calendar().isEmpty() || isRetimed ? Interval.ALL : partition;
    Rows joined = shape.joined(context, context.cut(origin, window), window, Optional.empty());
    return shape.select(
        context, joined, Reading.PLAIN, hole -> fill(context, reader, hole, window));
  }

  @Override
  public String observable(Context context) {
    Rows joined = shape.joined(context, context.whole(origin), Interval.ALL, Optional.empty());
    return Rows.of(joined.passed().stream().map(Rows::same).toList(), joined.as("input")).select();
  }

  @Override
  public Rows replay(Context context, Timing reader, Interval interval, Reading reading) {
    Rows observed =
        DependencyRules.observations(
            context, definition.model().ref(), reader, interval, observable(context));
    Column ds = observed.require(TimeSql.DS, settings.at());
    Rows placed =
        DependencyRules.placed(
            observed, reader, DependencyRules.partitionOf(context, reader, ds, interval), "TRUE");
    return context
        .describe(
            shape.select(
                context, placed, reading, hole -> fill(context, reader, hole, Interval.ALL)))
        .asStored(context.dialect());
  }

  @Override
  public Optional<Rows> quarantined(
      Context context, Timing reader, Interval interval, Reading reading) {
    return quarantined(context)
        .map(
            relation ->
                rows(
                    context,
                    reader,
                    interval,
                    reading,
                    window -> context.cut(origin, relation, window)));
  }

  @Override
  public Optional<Rows> retimed(Context context) {
    return isRetimed
        ? Optional.of(
            whole(
                context.seeingBeforeStart(),
                Reading.PLAIN,
                window -> context.seeingBeforeStart().cut(origin, window)))
        : Optional.empty();
  }

  /** What the origin set aside, followed through the views and tables that only shape it. */
  private Optional<String> quarantined(Context context) {
    if (origin instanceof ModelNode model
        && model.kind() instanceof ViewOrTableKind
        && model.recipe().inputs().get(0) instanceof FromInput inner) {
      return context
          .catalog()
          .quarantined(origin)
          .or(
              () ->
                  inner
                      .quarantined(context)
                      .map(
                          relation ->
                              Sql.subquery(
                                  inner
                                      .whole(context, Reading.PLAIN, unused -> relation)
                                      .select())));
    }
    return context.catalog().quarantined(origin);
  }

  private Rows rows(
      Context context,
      Timing reader,
      Interval interval,
      Reading reading,
      Function<Interval, String> relation) {
    if (reader.calendar().isEmpty()) {
      return whole(context, reading, relation);
    }
    if (isRetimed) {
      Rows rows = whole(context, reading, relation);
      Column placing = timeOf(rows);
      // The input's ds says nothing about the new time.
      List<Output> kept =
          rows.columns().stream()
              .filter(column -> !column.isNamed(TimeSql.DS) || column.equals(placing))
              .map(Rows::same)
              .toList();
      return DependencyRules.placed(
          Rows.of(kept, rows.as("retimed")),
          reader,
          DependencyRules.partitionOf(context, reader, placing, interval),
          context.time().within(placing, DependencyRules.from(reader, interval)));
    }
    if (isBatched()) {
      return evaluate(context, reader, interval, reading, relation);
    }
    List<Rows> parts = new ArrayList<>();
    for (Interval partition : DependencyRules.partitions(reader, interval)) {
      Interval read =
          parts.isEmpty() && !interval.hasStart() ? Interval.until(partition.end()) : partition;
      parts.add(evaluate(context, reader, read, reading, relation));
    }
    return DependencyRules.together(context, parts);
  }

  private Rows whole(Context context, Reading reading, Function<Interval, String> relation) {
    Rows joined =
        shape.joined(context, relation.apply(Interval.ALL), Interval.ALL, Optional.empty());
    Rows rows =
        context.describe(
            shape.select(
                context,
                joined,
                reading,
                hole -> context.whole(context.node(hole.ref().orElseThrow()))));
    time.ifPresent(unused -> timeOf(rows));
    return rows;
  }

  private Rows evaluate(
      Context context,
      Timing reader,
      Interval interval,
      Reading reading,
      Function<Interval, String> relation) {
    PartitionSize size = reader.size().orElseThrow();
    Timing timing = origin.timing();
    Interval window = DependencyRules.from(reader, interval);
    if (timing.timeColumn().equalsIgnoreCase(TimeSql.DS) && timing.size().isPresent()) {
      // Rows that are placed by their partition alone are read in whole partitions.
      window = new Calendar(timing.size().get(), timing.zone()).cover(window);
    }
    String partition = context.time().ds(interval.end().minusSeconds(1), size);
    if (timing.isTimed()) {
      Column placing =
          isByOwnDs(reader)
              ? TimeSql.dsColumn(timing.size().orElseThrow())
              : context.timeColumn(origin);
      partition = DependencyRules.partitionOf(context, reader, placing, interval);
    }
    Rows joined =
        shape.joined(
            context,
            relation.apply(window),
            window,
            Optional.of(new Output(TimeSql.dsColumn(size), partition)));
    Rows placed = DependencyRules.placed(joined, reader, partition, "TRUE");
    return context.describe(
        shape.select(context, placed, reading, hole -> fill(context, reader, hole, interval)));
  }

  private String fill(Context context, Timing reader, Template.Hole hole, Interval partition) {
    PartitionSize size = reader.size().orElse(PartitionSize.DAY);
    return switch (hole.kind()) {
      case REF, SOURCE -> context.cut(context.node(hole.ref().orElseThrow()), partition);
      case AS_OF -> context.asOf(context.node(hole.ref().orElseThrow()), partition.end());
      case DS -> PARTITION;
      case NEXT_DS -> context.time().boundary(partition.end(), TimeSql.dsColumn(size).type());
      case PREVIOUS, THIS, COLUMN -> throw new IllegalStateException(hole + " was not refused");
    };
  }

  /** Whether each of the origin's partitions lies within one of the reader's. */
  private boolean isByOwnDs(Timing reader) {
    return origin
        .calendar()
        .filter(own -> own.size().tiles(reader.size().orElseThrow()))
        .isPresent();
  }

  private Column timeOf(Rows rows) {
    return Context.requireTime(
        rows.require(time.orElseThrow(), settings.at(Keys.TIME)), settings.at(Keys.TIME));
  }

  private boolean variesByPartition(Template.Hole hole) {
    return hole.kind() == Template.Kind.NEXT_DS
        || hole.ref()
            .map(ref -> definition.node(ref).timing())
            .filter(timing -> timing.isTimed() || timing.form() == Timing.Form.VERSIONS)
            .isPresent();
  }

  private void check(Template.Hole hole, Timing reader) {
    boolean hasWindow = reader.calendar().isPresent() && !isRetimed;
    boolean fits =
        switch (hole.kind()) {
          case REF, SOURCE -> true;
          case AS_OF ->
              hasWindow
                  && definition.node(hole.ref().orElseThrow()) instanceof ModelNode other
                  && other.recipe().hasStateAsOf();
          case DS, NEXT_DS -> hasWindow;
          case PREVIOUS, THIS, COLUMN -> false;
        };
    if (!fits) {
      definition
          .diagnostics()
          .error(
              hole.at(),
              hole + " cannot be used here",
              "write the input as sql in an incremental model");
    }
  }
}
