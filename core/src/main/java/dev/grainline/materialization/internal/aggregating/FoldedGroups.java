package dev.grainline.materialization.internal.aggregating;

import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Aggregates;
import dev.grainline.aggregate.Fold;
import dev.grainline.aggregate.Foldable;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Measure;
import dev.grainline.materialization.Rows;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Measures folded over groups of input rows. */
public record FoldedGroups(Rows rows, List<String> names, List<Fold> folds) {
  public static final Key<Foldable> AGG = AggregateKeys.agg(Aggregates.FOLDABLE);

  /** The keys of a column that is folded. */
  public static final List<Key<?>> KEYS =
      List.of(AGG, AggregateKeys.OF, AggregateKeys.WHERE, AggregateKeys.NULLS);

  /**
   * Reduces the input to what the measures aggregate.
   *
   * @param kept the input's columns that stay
   * @param time the input's column that orders its rows
   */
  public static FoldedGroups of(
      Context context,
      Rows input,
      List<Column> kept,
      Optional<Column> time,
      List<Measure<Foldable>> measures) {
    MeasureOperands operands =
        MeasureOperands.of(
            context, input, kept.stream().distinct().toList(), time, measures, false);
    return new FoldedGroups(
        operands.rows(),
        measures.stream().map(Measure::name).toList(),
        IntStream.range(0, measures.size())
            .mapToObj(i -> measures.get(i).aggregate().fold(operands.operands().get(i)))
            .toList());
  }

  /** Each measure's value, in a query that groups {@link #rows}. */
  public List<Output> values() {
    return IntStream.range(0, folds.size())
        .mapToObj(i -> folds.get(i).value(names.get(i)))
        .toList();
  }

  /** The unfinished parts, as items of a query that groups {@link #rows}. */
  public List<String> parts() {
    List<String> items = new ArrayList<>();
    for (int i = 0; i < folds.size(); i++) {
      for (Fold.Part part : folds.get(i).parts()) {
        items.add(part.lift() + " AS " + column(i, part));
      }
    }
    return items;
  }

  /** Each measure's value from its {@link #parts}, which an outer join may have left NULL. */
  public List<Output> finished() {
    return IntStream.range(0, folds.size())
        .mapToObj(
            i ->
                folds
                    .get(i)
                    .value(
                        names.get(i),
                        folds.get(i).parts().stream().map(part -> column(i, part)).toList()))
        .toList();
  }

  private String column(int measure, Fold.Part part) {
    return Sql.quote("__" + names.get(measure) + "_" + part.name());
  }
}
