package dev.grainline.materialization.internal.input;

import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Rows;
import dev.grainline.model.Model;
import dev.grainline.sql.Column;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A PIVOT with no IN list takes its columns from the rows, so each partition may have others. They
 * are matched by name to the columns that the query has over all time.
 */
public final class Pivots {
  private static final Pattern KEYWORD = Pattern.compile("(?i)pivot(_wider)?");

  private Pivots() {}

  /** Whether the query's columns may depend on its rows. */
  public static boolean isIn(String sql) {
    return KEYWORD.matcher(sql).find()
        && Lexer.tokens(sql, Grammar.WIDEST).stream()
            .anyMatch(token -> KEYWORD.matcher(token.key()).matches());
  }

  /**
   * A partition's rows with the model's columns, which are NULL where it lacks them.
   *
   * @param ever the columns of the query over all time
   */
  public static Rows aligned(Model model, Context context, Rows partition, List<Column> ever) {
    // Values that differ by case alone are numbered, in an order that each partition has anew.
    for (Column column : ever) {
      if (Column.find(ever, column.name() + "_1")
          .filter(numbered -> !numbered.name().startsWith(column.name()))
          .isPresent()) {
        throw refusal(model, "values that differ from \"" + column.name() + "\" by case alone");
      }
    }
    for (Column column : partition.columns()) {
      if (!ever.contains(column)) {
        throw refusal(model, "the column \"" + column + "\" in some partitions only");
      }
    }
    return partition.columns().equals(ever)
        ? partition
        : Rows.of(
            ever.stream()
                .map(
                    column ->
                        partition.columns().contains(column)
                            ? Rows.same(column)
                            : new Output(column, context.dialect().cast("NULL", column.stored())))
                .toList(),
            partition.as("pivoted"));
  }

  private static GrainlineException refusal(Model model, String found) {
    return GrainlineException.failed(
        model.origin(),
        "the PIVOT of " + model.name() + " has " + found + ", so its columns cannot be told",
        "list the values: ON column IN ('a', 'b')");
  }
}
