package dev.grainline.profile;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Node;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import java.util.List;

/** What the values of a model or a source are like. Every count is exact. */
public final class Profiler {
  private Profiler() {}

  /** For each column: its NULLs, distinct count, range and commonest values. */
  public static Table columns(Warehouse warehouse, Node node) {
    try (Bench bench = warehouse.bench("profile")) {
      return new ColumnProfile(bench.session(), bench.context().whole(node))
          .of(bench.columns(node));
    }
  }

  /** How long after the previous row of its key each copy comes, and what each window catches. */
  public static Table duplicates(Warehouse warehouse, Node node, List<String> keys) {
    if (!node.timing().isTimed()) {
      throw GrainlineException.invalid(
          node.name()
              + " has no time, so its copies are no distance apart: give it time: COLUMN in "
              + node.declared().path());
    }
    try (Bench bench = warehouse.bench("profile")) {
      List<Column> columns = bench.columns(node);
      List<Column> found =
          keys.stream()
              .map(
                  key ->
                      Column.find(columns, key)
                          .orElseThrow(
                              () ->
                                  GrainlineException.invalid(
                                      node.name()
                                          + " has no column \""
                                          + key
                                          + "\": "
                                          + Suggestions.fix(key, Column.names(columns)))))
              .distinct()
              .toList();
      Context context = bench.context();
      return DuplicateGaps.of(
          bench.session(), context.whole(node), found, context.timeColumn(node));
    }
  }
}
