package dev.grainline.materialization.internal.input;

import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rules by which a model depends on something that it reads. */
public final class DependencyRules {
  private DependencyRules() {}

  /** The edge to a relation that is cut to the reader's window where it is timed. */
  public static Edge cut(Definition definition, Timing reader, Node input, Span back, Location at) {
    Timing timing = input.timing();
    if (timing.isTimed()) {
      reader.calendar().ifPresent(calendar -> checkTiling(definition, calendar.size(), input, at));
      return Edge.window(input.ref(), back);
    }
    return timing.form() == Timing.Form.VERSIONS && reader.calendar().isPresent()
        ? Edge.window(input.ref(), Span.ZERO)
        : whole(definition, reader, input, at);
  }

  /** The edge to a relation that is read whole. */
  public static Edge whole(Definition definition, Timing reader, Node input, Location at) {
    if (!reader.isTimed() && reader.calendar().isEmpty()) {
      return Edge.window(input.ref(), Span.ZERO);
    }
    if (input.timing().isFromTimedData() || isFromLiveTable(definition, input)) {
      definition
          .diagnostics()
          .warning(
              at,
              "latest-state read: each partition of "
                  + definition.model().name()
                  + " sees "
                  + input.name()
                  + " as it is when that partition is built, and new data in "
                  + input.name()
                  + " does not restate it",
              "for rows that do not depend on when they were built, read an scd2, a snapshot or a partitioned model");
    }
    return Edge.of(input.ref(), Edge.Mode.WHOLE);
  }

  /** The part of an interval that is read: nothing before the start, unless it has no start. */
  public static Interval from(Timing reader, Interval interval) {
    return interval.hasStart()
        ? interval.intersect(Interval.from(reader.extent().start()))
        : interval;
  }

  /** The partitions that an interval is evaluated in; the first reaches as far back as it does. */
  public static List<Interval> partitions(Timing reader, Interval interval) {
    Calendar calendar = reader.calendar().orElseThrow();
    return calendar.partitions(
        calendar.cover(interval.intersect(Interval.from(reader.span().start()))));
  }

  /** The partition of a time in the interval; an earlier time than the start is in the first. */
  public static String partitionOf(Context context, Timing reader, Column time, Interval interval) {
    PartitionSize size = reader.size().orElseThrow();
    String own =
        context
            .time()
            .partitionOf(
                time.sql(),
                time.type(),
                size,
                interval.intersect(Interval.from(reader.span().start())));
    return interval.hasStart()
        ? own
        : "greatest(" + own + ", " + context.time().ds(reader.span().start(), size) + ")";
  }

  /**
   * Adds {@link Input#PARTITION} to the rows that meet a condition, and {@code ds} if it is
   * missing.
   */
  public static Rows placed(Rows rows, Timing reader, String partition, String condition) {
    Column ds = TimeSql.dsColumn(reader.size().orElseThrow());
    List<Output> outputs = new ArrayList<>(rows.columns().stream().map(Rows::same).toList());
    if (Column.find(rows.columns(), TimeSql.DS).isEmpty()) {
      outputs.add(new Output(ds, partition));
    }
    outputs.add(new Output(new Column(Input.PARTITION, ds.type()), partition));
    Rows placed = Rows.of(outputs, rows.as("input"));
    return new Rows(placed.select() + Sql.where(condition), placed.columns());
  }

  /** The rows of several queries with the same columns, as one. */
  public static Rows together(Context context, List<Rows> parts) {
    List<Column> columns = parts.get(0).columns();
    int most = context.dialect().mostBranches();
    List<String> unions = new ArrayList<>();
    for (int from = 0; from < parts.size(); from += most) {
      unions.add(
          Sql.unionAll(
              parts.subList(from, Math.min(parts.size(), from + most)).stream()
                  .map(Rows::select)
                  .toList()));
    }
    return new Rows(
        unions.size() == 1
            ? unions.get(0)
            : "SELECT * FROM " + context.catalog().materialize(unions, columns),
        columns);
  }

  /** The observations in an interval, with their own {@code ds}. */
  public static Rows observations(
      Context context, Ref model, Timing reader, Interval interval, String observable) {
    Column ds = TimeSql.dsColumn(reader.size().orElseThrow());
    return context.describe(
        context
            .catalog()
            .observations(model)
            .map(
                table ->
                    "SELECT * FROM "
                        + table
                        + " AS observations"
                        + Sql.where(
                            context
                                .time()
                                .within(
                                    new Column(TimeSql.DS, SqlType.Simple.TIMESTAMP), interval)))
            .orElseGet(
                () ->
                    "SELECT *, "
                        + context.dialect().cast("NULL", ds.type())
                        + " AS ds FROM "
                        + Sql.subquery(observable)
                        + " AS observations WHERE FALSE"));
  }

  /** Whether it is, or is built from, a warehouse table, whose changes no run can see whole. */
  private static boolean isFromLiveTable(Definition definition, Node input) {
    Deque<Node> open = new ArrayDeque<>(List.of(input));
    Set<Ref> seen = new HashSet<>();
    while (!open.isEmpty()) {
      Node node = open.remove();
      if (node instanceof SourceNode source && !SourceKeys.isFiles(source.declared())) {
        return true;
      }
      node.edges().stream()
          .map(Edge::input)
          .filter(seen::add)
          .map(definition::node)
          .forEach(open::add);
    }
    return false;
  }

  private static void checkTiling(
      Definition definition, PartitionSize size, Node input, Location at) {
    Timing timing = input.timing();
    boolean hasOwnTime =
        !timing.timeColumn().equalsIgnoreCase(TimeSql.DS) || timing.size().isEmpty();
    boolean isByDay =
        Column.find(input.declared().typedColumns(), timing.timeColumn())
            .filter(column -> column.type() == SqlType.Simple.DATE)
            .isPresent();
    Optional<PartitionSize> finest =
        hasOwnTime ? Optional.of(PartitionSize.DAY).filter(unused -> isByDay) : timing.size();
    if (finest.isPresent() && !finest.get().tiles(size)) {
      definition
          .diagnostics()
          .error(
              at,
              input.ref()
                  + " places its rows by the "
                  + finest.get()
                  + ", which does not tile the "
                  + size
                  + " partitions of "
                  + definition.model().name(),
              "use a partition size that is a whole number of "
                  + finest.get()
                  + "s, or give "
                  + input.name()
                  + " a finer time column");
    }
  }
}
