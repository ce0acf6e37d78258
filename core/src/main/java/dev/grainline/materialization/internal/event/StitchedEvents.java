package dev.grainline.materialization.internal.event;

import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.aggregating.TracedOperand;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One input whose rows a stitched model attaches to its base rows.
 *
 * @param at where the model first names it
 */
record StitchedEvents(Node node, Location at, List<Measure<Foldable>> measures) {
  private static final int MOST_RANGES = 64;
  private static final Pattern NAME = Pattern.compile("\"([^\"]+)\"|([\\p{L}_][\\p{L}\\p{N}_]*)");

  /**
   * The events in a window, with {@code ds}, and exact duplicates as one.
   *
   * @param base the base rows' keys, and last their time
   */
  Rows distinct(Context context, Interval window, Timing reader, List<Column> base) {
    Rows read =
        context.catalog().exists(node)
            ? new Rows(
                    "SELECT * FROM " + context.cut(node, window) + " AS events",
                    context.catalog().columns(node))
                .asStored(context.dialect())
            : none(context, base);
    List<Output> outputs = new ArrayList<>();
    List<String> groups = new ArrayList<>();
    for (Column column : read.columns()) {
      String value = "events." + column.sql();
      String comparable = context.dialect().comparable(value, column.type());
      groups.add(comparable);
      outputs.add(
          comparable.equals(value)
              ? Rows.same(column)
              : new Output(column, context.dialect().anyValue(value, column.type(), "TRUE")));
    }
    if (Column.find(read.columns(), TimeSql.DS).isEmpty()) {
      Column time = time(read);
      PartitionSize size = reader.size().orElseThrow();
      Interval hours = reader.calendar().orElseThrow().cover(window);
      outputs.add(
          new Output(
              TimeSql.dsColumn(size),
              context.time().partitionOf("events." + time.sql(), time.type(), size, hours)));
    }
    return Rows.of(outputs, read.as("events") + "\nGROUP BY " + String.join(", ", groups));
  }

  /** Its rows at some times. If those are many, also at the times between them. */
  Rows during(Context context, Rows read, IntervalSet times) {
    List<Interval> ranges =
        times.intervals().size() > MOST_RANGES
            ? List.of(new Interval(times.start(), times.end()))
            : times.intervals();

    return new Rows(
        "SELECT * FROM "
            + read.as("events")
            + Sql.where(context.time().withinAny(time(read), ranges)),
        read.columns());
  }

  /** The values of its measures. Every column tells an event from an exact duplicate. */
  List<TracedColumn> trace(Tracer tracer, Timing reader, List<String> keys) {
    Flow events = tracer.relation(node);
    tracer.useAll(events);
    Optional<TracedColumn> time = events.find(node.timing().timeColumn());
    Flow placed = tracer.placed(events, reader, time.stream().toList());
    tracer.require(placed, keys, at);
    return TracedOperand.folded(tracer, placed, time, measures);
  }

  Column time(Rows rows) {
    return Context.requireTime(rows.require(node.timing().timeColumn(), at), at);
  }

  /**
   * Stands for an input that is not in the warehouse yet. Its columns are those that it and its own
   * inputs declare; any other name that the measures use is text, or a number if it is added up. If
   * the types turn out otherwise, the model's columns change, which rebuilds it.
   */
  private Rows none(Context context, List<Column> base) {
    List<Column> candidates = new ArrayList<>(declared(node).toList());
    candidates.addAll(base);
    candidates.add(new Column(node.timing().timeColumn(), base.get(base.size() - 1).type()));
    for (Measure<Foldable> measure : measures) {
      boolean isAdded = List.of("sum", "avg").contains(measure.aggregate().name());
      for (Template sql : measure.of()) {
        boolean isNumber = isAdded && names(context, sql).count() == 1;
        names(context, sql)
            .forEach(
                name ->
                    candidates.add(
                        new Column(
                            name, isNumber ? SqlType.Simple.BIGINT : SqlType.Simple.VARCHAR)));
      }
      measure.where().stream()
          .flatMap(sql -> names(context, sql))
          .forEach(name -> candidates.add(new Column(name, SqlType.Simple.VARCHAR)));
    }
    Set<String> seen = new HashSet<>();
    if (!node.timing().timeColumn().equalsIgnoreCase(TimeSql.DS)) {
      seen.add(TimeSql.DS);
    }
    return Rows.of(
        candidates.stream()
            .filter(column -> seen.add(column.name().toLowerCase(Locale.ROOT)))
            .map(column -> new Output(column, context.dialect().cast("NULL", column.stored())))
            .toList(),
        "(VALUES (1)) AS no_events (__row) WHERE FALSE");
  }

  private static Stream<Column> declared(Node node) {
    Stream<Node> origins =
        node instanceof ModelNode model
            ? model.recipe().inputs().stream().flatMap(input -> input.origin().stream())
            : Stream.empty();
    return Stream.concat(
        node.declared().typedColumns().stream(), origins.flatMap(StitchedEvents::declared));
  }

  /** Every word that could be a column. One too many does no harm. */
  private static Stream<String> names(Context context, Template sql) {
    return NAME.matcher(context.expression(sql))
        .results()
        .map(name -> name.group(name.group(1) == null ? 2 : 1));
  }
}
