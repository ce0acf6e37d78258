package dev.grainline.materialization;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.internal.change.Reading;
import dev.grainline.materialization.internal.basic.IncrementalKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.DependencyRules;
import dev.grainline.materialization.internal.input.Pivots;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.materialization.internal.locality.Batching;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Hand-written SQL: evaluated once for each partition, unless it is declared or proved to batch.
 */
final class SqlInput implements Input {
  private final Definition definition;
  private final Model model;
  private final Template sql;
  private final Map<Ref, Span> lookbacks = new HashMap<>();
  private final Batching batching;

  SqlInput(Definition definition) {
    this.definition = definition;
    this.model = definition.model();
    this.sql =
        model
            .find(ModelKeys.SQL)
            .map(definition::template)
            .orElse(new Template(List.of(), model.origin()));
    for (Key<?> key : List.of(ModelKeys.JOIN, ModelKeys.WHERE, ModelKeys.SELECT)) {
      if (model.settings().has(key) && model.settings().has(ModelKeys.SQL)) {
        definition.error(
            key,
            "\"" + key.name() + "\" shapes from, and this model has SQL",
            "write it in the SQL");
      }
    }
    if (model.get(ModelKeys.BATCH) && time().isEmpty()) {
      definition.error(
          ModelKeys.BATCH, "batch needs to know which partition a row is in", "add time: COLUMN");
    }
    model.get(ModelKeys.READS).forEach(this::addLookback);
    this.batching = new Batching(definition, sql);
  }

  @Override
  public List<Node> nodes() {
    return sql.holes().stream()
        .flatMap(hole -> hole.ref().stream())
        .distinct()
        .map(definition::node)
        .toList();
  }

  @Override
  public Optional<Node> origin() {
    return Optional.empty();
  }

  @Override
  public Optional<String> time() {
    return model.find(Keys.TIME);
  }

  @Override
  public Optional<PartitionSize> size() {
    return Optional.empty();
  }

  @Override
  public boolean isTimed() {
    return time().isPresent()
        || sql.uses(Template.Kind.AS_OF)
        || nodes().stream().anyMatch(node -> node.timing().isTimed());
  }

  @Override
  public boolean isBatched() {
    return model.get(ModelKeys.BATCH) && !sql.uses(Template.Kind.AS_OF) && !readsPrevious();
  }

  @Override
  public boolean isBatchedFor(Timing reader) {
    return isBatched() || batching.provenBy(reader).isPresent();
  }

  @Override
  public Optional<String> placedBy(Timing reader) {
    return time().or(() -> batching.provenBy(reader));
  }

  @Override
  public boolean mayAlterDs(Timing reader) {
    return batching.mayAlterDs(reader);
  }

  @Override
  public boolean readsPrevious() {
    return sql.uses(Template.Kind.PREVIOUS);
  }

  @Override
  public List<Edge> edges(Timing reader, Span back) {
    boolean isRetimed =
        reader.calendar().isEmpty() && reader.isTimed() && !model.get(ModelKeys.BATCH);
    if (isBatched()) {
      batching.warnIfFalse(reader);
    }
    List<Edge> edges = new ArrayList<>();
    for (Template.Hole hole : sql.holes()) {
      check(hole, reader);
      hole.ref()
          .ifPresent(
              ref -> {
                Span own = lookbacks.getOrDefault(ref, Span.ZERO);
                Span both =
                    own.isAll() || back.amount() == 0
                        ? own
                        : own.amount() == 0 ? back : sum(own, back);
                edges.add(
                    isRetimed
                        ? Edge.of(ref, Edge.Mode.COMPARED)
                        : DependencyRules.cut(
                            definition, reader, definition.node(ref), both, hole.at()));
              });
    }
    return edges;
  }

  @Override
  public Rows rows(Context context, Timing reader, Interval interval, Reading reading) {
    return evaluate(context, reader, interval).asStored(context.dialect());
  }

  private Rows evaluate(Context context, Timing reader, Interval interval) {
    if (reader.calendar().isEmpty()) {
      Rows rows = context.describe(sketch(context, reader, Interval.ALL));
      if (reader.isTimed()) {
        timeOf(rows);
      }
      return rows;
    }
    List<Interval> partitions = DependencyRules.partitions(reader, interval);
    if (isBatched()) {
      return evaluate(
          context,
          reader,
          new Interval(partitions.get(0).start(), interval.end()),
          interval,
          time());
    }
    Optional<String> proven = partitions.size() > 1 ? batching.provenBy(reader) : Optional.empty();
    if (proven.isPresent()) {
      Interval all =
          new Interval(partitions.get(0).start(), partitions.get(partitions.size() - 1).end());
      return evaluate(
          context, reader, all, interval.hasStart() ? all : Interval.until(all.end()), proven);
    }
    List<Rows> parts = new ArrayList<>();
    for (Interval partition : partitions) {
      Interval read =
          parts.isEmpty() && !interval.hasStart() ? Interval.until(partition.end()) : partition;
      parts.add(evaluate(context, reader, partition, read, time()));
    }
    return DependencyRules.together(context, parts);
  }

  @Override
  public Flow trace(Tracer tracer, Timing reader, Reading reading) {
    Flow rows = tracer.query(sql);
    List<TracedColumn> time = tracer.require(rows, time().stream().toList(), model.at(Keys.TIME));
    tracer.use(time);
    return reader.calendar().isEmpty()
        ? rows.listing(time)
        : tracer.placed(rows.listing(time), reader, time);
  }

  @Override
  public String sketch(Context context, Timing reader, Interval partition) {
    return render(
        context, reader, partition, reader.calendar().isEmpty() ? Interval.ALL : partition);
  }

  @Override
  public String observable(Context context) {
    return RelationNames.render(
        sql,
        context,
        Optional.empty(),
        hole -> context.whole(context.node(hole.ref().orElseThrow())));
  }

  @Override
  public Rows replay(Context context, Timing reader, Interval interval, Reading reading) {
    Rows rows =
        DependencyRules.observations(context, model.ref(), reader, interval, observable(context));
    return DependencyRules.placed(
        rows,
        reader,
        DependencyRules.partitionOf(context, reader, rows.require(TimeSql.DS, sql.at()), interval),
        "TRUE");
  }

  /** The rows of some partitions; with no column that places them, of one. */
  private Rows evaluate(
      Context context,
      Timing reader,
      Interval partitions,
      Interval read,
      Optional<String> placing) {
    Rows rows = context.describe(render(context, reader, partitions, read));
    if (Pivots.isIn(rows.select())) {
      Rows ever = context.describe(render(context, reader, firstOf(reader), Interval.ALL));
      rows = Pivots.aligned(model, context, rows, ever.columns());
    }
    if (placing.isEmpty()) {
      return DependencyRules.placed(
          rows, reader, context.time().ds(partitions.start(), reader.size().orElseThrow()), "TRUE");
    }
    Column time = time().isPresent() ? timeOf(rows) : rows.require(placing.get(), sql.at());
    // A ds of the SQL's own names a partition, which may begin before the start.
    Interval kept = time.isNamed(TimeSql.DS) ? read : DependencyRules.from(reader, read);
    return DependencyRules.placed(
        rows,
        reader,
        DependencyRules.partitionOf(context, reader, time, read),
        time().isPresent() ? context.time().within(time, kept) : "TRUE");
  }

  private static Interval firstOf(Timing reader) {
    return reader.calendar().orElseThrow().partitionAt(reader.span().start());
  }

  private Column timeOf(Rows rows) {
    return Context.requireTime(
        rows.require(time().orElseThrow(), model.at(Keys.TIME)), model.at(Keys.TIME));
  }

  private String render(Context context, Timing reader, Interval partitions, Interval read) {
    PartitionSize size = reader.size().orElse(PartitionSize.DAY);
    return RelationNames.render(
        sql,
        context,
        Optional.of(model.name()),
        hole ->
            switch (hole.kind()) {
              case REF, SOURCE -> {
                Ref ref = hole.ref().orElseThrow();
                Span back = lookbacks.get(ref);
                yield context.cut(
                    context.node(ref),
                    back == null
                        ? DependencyRules.from(reader, read)
                        : new Interval(back.before(read.start(), context.zone()), read.end()));
              }
              case AS_OF -> context.asOf(context.node(hole.ref().orElseThrow()), partitions.end());
              case DS -> context.time().ds(partitions.start(), size);
              case NEXT_DS ->
                  context.time().boundary(partitions.end(), TimeSql.dsColumn(size).type());
              case PREVIOUS -> previous(context, reader, partitions.start());
              case THIS, COLUMN -> throw new IllegalStateException(hole + " was not refused");
            });
  }

  /** The typed columns of the partition before, so that it has the same shape in the first. */
  private String previous(Context context, Timing reader, LocalDateTime start) {
    List<Column> columns = new ArrayList<>(model.typedColumns());
    if (Column.find(columns, TimeSql.DS).isEmpty()) {
      columns.add(TimeSql.dsColumn(reader.size().orElseThrow()));
    }
    return context
        .partitionBefore(reader, start)
        .map(
            rows ->
                "(SELECT "
                    + Sql.quoteAll(Column.names(columns))
                    + " FROM "
                    + rows
                    + " AS previous)")
        .orElseGet(() -> context.catalog().noRows(columns));
  }

  private void check(Template.Hole hole, Timing reader) {
    Diagnostics diagnostics = definition.diagnostics();
    Template.Kind kind = hole.kind();
    if (kind == Template.Kind.THIS || kind == Template.Kind.COLUMN) {
      diagnostics.error(
          hole.at(),
          hole + " belongs in a test",
          "a partitioned model reads its own past as {{previous}}");
    } else if (kind != Template.Kind.REF
        && kind != Template.Kind.SOURCE
        && reader.calendar().isEmpty()) {
      diagnostics.error(
          hole.at(),
          hole + " needs a partition, and " + definition.noun() + " has none",
          "set materialization: incremental");
    } else if (kind == Template.Kind.PREVIOUS
        && !model.get(ModelKeys.MATERIALIZATION).equals(IncrementalKind.NAME)) {
      diagnostics.error(
          hole.at(), hole + " is for incremental models", "set materialization: incremental");
    } else if (kind == Template.Kind.PREVIOUS && model.typedColumns().isEmpty()) {
      diagnostics.error(
          hole.at(),
          hole + " needs typed columns, since the first partition has none before it",
          "declare the columns that it reads, such as columns: {total: bigint}");
    } else if (kind == Template.Kind.AS_OF
        && !(definition.node(hole.ref().orElseThrow()) instanceof ModelNode other
            && other.recipe().hasStateAsOf())) {
      diagnostics.error(
          hole.at(),
          "as_of reads an scd2, a snapshot or a cumulative model, and "
              + hole.name()
              + " is none of them",
          "use {{ref." + hole.name() + "}}");
    }
  }

  private void addLookback(Named<Span> read) {
    Reference.read(read.key(), definition.diagnostics())
        .ifPresent(
            reference -> {
              List<String> timed =
                  nodes().stream()
                      .filter(node -> node.timing().isTimed())
                      .map(node -> node.ref().toString())
                      .toList();
              if (timed.contains(reference.toString())) {
                lookbacks.put(reference.ref(), read.value());
              } else {
                definition
                    .diagnostics()
                    .error(
                        read.at(),
                        "the SQL reads no timed relation " + reference,
                        Suggestions.fix(reference.toString(), timed));
              }
            });
  }

  /** At least as long as both together, whatever the lengths of months. */
  private static Span sum(Span a, Span b) {
    long hours = (a.seconds() + b.seconds()) / Duration.ofHours(1).toSeconds();
    return a.unit() == b.unit()
        ? new Span(a.amount() + b.amount(), a.unit())
        : new Span(hours + Duration.ofDays(3).toHours(), ChronoUnit.HOURS);
  }
}
