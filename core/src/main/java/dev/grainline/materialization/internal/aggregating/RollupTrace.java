package dev.grainline.materialization.internal.aggregating;

import dev.grainline.additivity.Combination;
import dev.grainline.additivity.Pick;
import dev.grainline.aggregate.Fold;
import dev.grainline.aggregate.Foldable;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The columns of a rollup, in the order in which {@link Merging} stores them. */
final class RollupTrace {
  private final RollupKind.Rolling rollup;
  private final Tracer tracer;
  private final Flow input;
  private final List<String> names = new ArrayList<>();
  private final Map<String, List<TracedColumn>> made = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Combination.Recomputed> formulas =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  RollupTrace(RollupKind.Rolling rollup, Tracer tracer) {
    this.rollup = rollup;
    this.tracer = tracer;
    this.input = rollup.inputs().get(0).trace(tracer, rollup.timing());
  }

  Flow columns() {
    Flow keys = Flow.of(tracer.keys(rollup.model(), input));
    keys.endingInDs(input).columns().forEach(key -> made.put(key.name(), List.of(key)));
    if (rollup.slot().isPresent()) {
      tracer.use(input, List.of(TimeSql.DS));
    }
    for (TracedOperand operand :
        TracedOperand.of(
            tracer, input, rollup.inputs().get(0).tracedTime(input), rollup.measures())) {
      String name = operand.measure().name();
      names.add(name);
      if (operand.measure().aggregate() instanceof Foldable aggregate) {
        made.put(name, operand.stored(aggregate));
      }
      rollup.combinations().stream()
          .filter(each -> each.owner().equals(name))
          .forEach(each -> combine(each, operand));
    }
    return keys.plus(names.stream().distinct().flatMap(name -> columnsOf(name).stream()).toList())
        .endingInDs(input);
  }

  private void combine(Combination combination, TracedOperand listed) {
    names.add(combination.name());
    if (combination instanceof Combination.Recomputed formula) {
      formulas.put(formula.name(), formula);
      return;
    }
    Combination.Merged merged = (Combination.Merged) combination;
    TracedColumn value = tracer.require(input, merged.column(), listed.measure().at());
    Measure<Foldable> measure =
        new Measure<>(
            merged.name(),
            merged.aggregate(),
            merged.settings(),
            listed.measure().at(),
            List.of(),
            Optional.empty());
    // What it was first an aggregate of is not known, so neither is a type that depends on that.
    List<TracedColumn> columns =
        new TracedOperand(
                measure,
                List.of(value.typed(Optional.empty())),
                listed.condition(),
                Optional.empty(),
                tracer.dialect())
            .stored(merged.aggregate());
    if (merged.pick().equals(Optional.of(Pick.AVG))) {
      columns = List.of(columns.get(0).typed(Optional.of(SqlType.Simple.DOUBLE)));
    }
    List<TracedColumn> parts = new ArrayList<>(columns);
    input
        .find(merged.column() + Fold.STATE)
        .filter(state -> parts.size() > 1 || input.listed(state.name()).isPresent())
        .ifPresent(parts::add);
    made.put(
        merged.name(),
        columns.stream()
            .map(column -> TracedColumn.of(column.name(), parts).typed(column.type()))
            .toList());
  }

  /** A formula may use a column that is listed after it. */
  private List<TracedColumn> columnsOf(String name) {
    Combination.Recomputed formula = formulas.remove(name);
    if (formula != null) {
      List<TracedColumn> parts = new ArrayList<>();
      formula.operands().values().forEach(operand -> parts.addAll(columnsOf(operand)));
      if (formula.formula().holes().stream().anyMatch(hole -> hole.ref().isPresent())) {
        tracer.giveUp();
      }
      made.put(name, List.of(TracedColumn.of(name, parts)));
    }
    return made.getOrDefault(name, List.of(TracedColumn.of(name, List.of())));
  }
}
