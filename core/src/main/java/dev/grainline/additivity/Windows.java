package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.additivity.Quantity.Simple;
import dev.grainline.sql.internal.bind.Scalar;
import java.util.List;
import java.util.Set;

/** What window functions give: mostly the value of a group, copied to each of its rows. */
record Windows(Profile rows, Scope scope, Arithmetic arithmetic, Sums sums) {
  private static final Set<String> RANKS =
      Set.of("row_number rank dense_rank rank_dense ntile percent_rank cume_dist".split(" "));

  Quantity of(Scalar.Windowed window) {
    String name = window.call().name();
    if (RANKS.contains(name)) {
      return rows.rows.as(Simple.FLAG);
    }
    Set<String> kept = partition(window);
    boolean isWhole =
        window.order().isEmpty() && window.frame().isEmpty() && window.call().filter() == null;
    Quantity of = SqlAggregates.operand(window.call(), arithmetic, scope, rows);
    if (SqlAggregates.adds(window.call())) {
      sums.added(of, kept);
    }
    Quantity result = of.derived().map(hazard -> hazard.gathered(kept).doubted());
    if (name.equals("lag") || name.equals("lead")) {
      // Each value moves to one other row, unless NULLs are passed over.
      List<Scalar> arguments = window.call().arguments();
      if (window.call().modifiers().isEmpty()
          && arguments.stream().skip(1).allMatch(each -> scope.reads(each).isEmpty())) {
        return result;
      }
    }
    boolean isSize = name.equals("count") && isWhole && window.call().arguments().isEmpty();
    Set<String> read =
        ColumnSets.plus(
            rows.marks(),
            window.partition().stream().flatMap(each -> scope.reads(each).stream()).toList());
    Hazard copy =
        new Hazard(
            new Hazard.Copy(
                "a window function, "
                    + name
                    + " over "
                    + kept.stream().map(ColumnSets::shown).toList()
                    + ", puts it in many rows",
                "add up the column that the window reads"),
            isWhole ? Verdict.WRONG_UNLESS_FILTERED : Verdict.UNPROVED,
            kept,
            List.of());
    result = result.plus(copy.keyed(rows.keys).stream().toList());
    if (isSize) {
      return result.as(new Quantity.Size(read));
    } else if (SqlAggregates.adds(window.call())) {
      return result.as(Simple.TOTAL);
    }
    return name.equals("avg")
        ? result.plus(Hazard.always(new Hazard.Intensive("an average"), Verdict.UNPROVED))
        : result;
  }

  /** The columns that have one value in each of a window's partitions. */
  Set<String> partition(Scalar.Windowed window) {
    return ColumnSets.plus(
        rows.marks(),
        window.partition().stream().flatMap(each -> scope.column(each).stream()).toList());
  }
}
