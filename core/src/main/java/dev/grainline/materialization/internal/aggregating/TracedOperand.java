package dev.grainline.materialization.internal.aggregating;

import dev.grainline.aggregate.Fold;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Operand;
import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What one measure aggregates, with no warehouse. The aggregate itself says which columns it makes.
 *
 * @param values those of its {@code of}
 * @param condition its {@code where}, if it has one
 */
public record TracedOperand(
    Measure<?> measure,
    List<TracedColumn> values,
    List<TracedColumn> condition,
    Optional<TracedColumn> time,
    Dialect dialect) {

  /** Types that stand for those that are not known. A result is sure if it is the same for both. */
  private record StandIn(SqlType value, SqlType time) {}

  private static final StandIn NARROW = new StandIn(SqlType.Simple.BIGINT, SqlType.Simple.DATE);
  private static final StandIn WIDE = new StandIn(SqlType.Simple.DOUBLE, SqlType.Simple.TIMESTAMP);

  /** One for each measure, as {@link MeasureOperands} computes them. */
  public static List<TracedOperand> of(
      Tracer tracer, Flow input, Optional<TracedColumn> time, List<? extends Measure<?>> measures) {
    List<Tracer.Item> items = new ArrayList<>();
    for (Measure<?> measure : measures) {
      Stream.concat(measure.of().stream(), measure.where().stream())
          .forEach(sql -> items.add(new Tracer.Item("__operand" + items.size(), sql)));
    }
    List<TracedColumn> values = tracer.select(input, "input", TimeSql.DS, items, Optional.empty());
    List<TracedOperand> operands = new ArrayList<>();
    int next = 0;
    for (Measure<?> measure : measures) {
      int where = next + measure.of().size();
      int end = where + (measure.where().isPresent() ? 1 : 0);
      operands.add(
          new TracedOperand(
              measure,
              values.subList(next, where),
              values.subList(where, end),
              time,
              tracer.dialect()));
      next = end;
      if (measure.aggregate().isOrdered()) {
        tracer.use(time.stream().toList());
      }
    }
    return operands;
  }

  /** Each measure's value over a group of rows. */
  public static List<TracedColumn> folded(
      Tracer tracer, Flow input, Optional<TracedColumn> time, List<Measure<Foldable>> measures) {
    List<TracedOperand> operands = of(tracer, input, time, measures);
    return IntStream.range(0, measures.size())
        .mapToObj(i -> operands.get(i).stored(measures.get(i).aggregate()).get(0))
        .toList();
  }

  /** The value over a group of rows, and then any state. */
  List<TracedColumn> stored(Foldable aggregate) {
    return columns(
        false, List.of(), operand -> stored(aggregate.fold(operand), measure.name(), dialect));
  }

  static List<Output> stored(Fold fold, String name, Dialect dialect) {
    return fold.valueAndState(name, fold.lifted(), dialect);
  }

  /**
   * The columns that an aggregate makes of it.
   *
   * @param also what else they are computed from
   */
  List<TracedColumn> columns(
      boolean isScanned, List<TracedColumn> also, Function<Operand, List<Output>> make) {
    List<TracedColumn> parts = Stream.of(also, values, condition).flatMap(List::stream).toList();
    List<Output> some;
    List<Output> others;
    try {
      some = make.apply(operand(NARROW, isScanned));
      others = make.apply(operand(WIDE, isScanned));
    } catch (GrainlineException ofWrongType) {
      // A run reports it, once the warehouse has told the type.
      List<TracedColumn> untyped =
          values.stream().map(value -> value.typed(Optional.empty())).toList();
      if (untyped.equals(values)) {
        throw ofWrongType;
      }
      return new TracedOperand(measure, untyped, condition, time, dialect)
          .columns(isScanned, also, make);
    }
    List<TracedColumn> columns = new ArrayList<>();
    for (int i = 0; i < some.size(); i++) {
      Column column = some.get(i).column();
      boolean isSure =
          column.equals(others.get(i).column()) && !(column.type() instanceof SqlType.Native);
      columns.add(isSure ? TracedColumn.of(column, parts) : TracedColumn.of(column.name(), parts));
    }
    return columns;
  }

  private Operand operand(StandIn standIn, boolean isScanned) {
    return new Operand(
        measure.name(),
        dialect,
        measure.settings(),
        values.stream()
            .map(value -> new Column(value.name(), value.type().orElse(standIn.value())))
            .toList(),
        MeasureOperands.labels(measure),
        condition.isEmpty() ? "TRUE" : condition.get(0).name(),
        Optional.of(new Column("__time", time.flatMap(TracedColumn::type).orElse(standIn.time()))),
        isScanned);
  }
}
