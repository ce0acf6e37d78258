package dev.grainline.materialization.internal.aggregating;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Operand;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.Rows;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Input rows reduced to what some measures aggregate.
 *
 * @param operands one for each measure, in order
 */
record MeasureOperands(Rows rows, List<Operand> operands) {
  private static final List<String> ADDING = List.of("sum", "avg", "series");
  private static final String TIME = "__time";

  /**
   * Computes each measure's expressions once for each row.
   *
   * @param kept the input's columns that stay, to group by
   * @param time the input's column that orders its rows
   */
  static MeasureOperands of(
      Context context,
      Rows input,
      List<Column> kept,
      Optional<Column> time,
      List<? extends Measure<?>> measures,
      boolean isScanned) {
    List<String> items = new ArrayList<>(kept.stream().map(Column::sql).toList());
    if (measures.stream().anyMatch(measure -> measure.aggregate().isOrdered())) {
      time.ifPresent(column -> items.add(column.sql() + " AS " + TIME));
    }
    for (Measure<?> measure : measures) {
      Optional<String> condition = measure.where().map(context::expression);
      condition.ifPresent(sql -> items.add(sql + " AS " + quote(conditionName(measure))));
      for (int i = 0; i < measure.of().size(); i++) {
        String value = context.expression(measure.of().get(i));
        items.add(
            condition.map(sql -> "CASE WHEN " + sql + " THEN " + value + " END").orElse(value)
                + " AS "
                + quote(valueName(measure, i)));
      }
    }
    if (items.isEmpty()) {
      items.add("1 AS __row");
    }
    Rows rows = context.describe(Sql.select(items, input.as("input"))).asStored(context.dialect());
    return new MeasureOperands(
        rows,
        measures.stream().map(measure -> operand(context, rows, measure, isScanned)).toList());
  }

  private static Operand operand(
      Context context, Rows rows, Measure<?> measure, boolean isScanned) {
    Optional<Column> time = Column.find(rows.columns(), TIME);
    if (measure.aggregate().isOrdered() && time.isEmpty()) {
      throw GrainlineException.failed(
          measure.at(),
          measure.aggregate().name() + " goes by time, and the input has none",
          "add time: COLUMN, or use min or max");
    }
    return new Operand(
        measure.name(),
        context.dialect(),
        measure.settings(),
        IntStream.range(0, measure.of().size())
            .mapToObj(i -> rows.require(valueName(measure, i), measure.at()))
            .map(
                value ->
                    ADDING.contains(measure.aggregate().name()) ? context.summable(value) : value)
            .toList(),
        labels(measure),
        measure.where().isPresent() ? quote(conditionName(measure)) : "TRUE",
        time,
        isScanned);
  }

  /** What the expressions of its {@code of} are called. */
  static List<String> labels(Measure<?> measure) {
    return measure.settings().get(AggregateKeys.OF).stream()
        .map(sql -> sql.toString().strip().replace("\"", ""))
        .toList();
  }

  private static String conditionName(Measure<?> measure) {
    return measure.name() + "__where";
  }

  private static String valueName(Measure<?> measure, int index) {
    return measure.name() + "__of" + (index == 0 ? "" : index + 1);
  }
}
