package dev.grainline.sql.internal.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query, as written. */
public sealed interface Query extends Syntax {
  /** One SELECT. A query that starts with FROM and has no SELECT has the one item {@code *}. */
  record Select(
      boolean isDistinct,
      List<Expr> distinctOn,
      List<Item> items,
      @Nullable From from,
      @Nullable Expr where,
      @Nullable GroupBy groupBy,
      @Nullable Expr having,
      List<NamedWindow> windows,
      @Nullable Expr qualify,
      Range range)
      implements Query {}

  /** The elements of GROUP BY, or none for {@code GROUP BY ALL}. */
  record GroupBy(List<Expr> elements, boolean isDistinct) {}

  /** An entry of WINDOW. */
  record NamedWindow(Name name, Window window) {}

  /** How a set operation combines rows. */
  enum Combination {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** A run of one set operator, to be read from the left. */
  record SetOperation(
      Combination combination, boolean isAll, boolean isByName, List<Query> operands, Range range)
      implements Query {}

  /** VALUES. */
  record Values(List<List<Expr>> rows, Range range) implements Query {}

  /** WITH. */
  record With(boolean isRecursive, List<Cte> ctes, Query body, Range range) implements Query {}

  /**
   * A query with ORDER BY or a limit. The key of {@code ORDER BY ALL} is a star.
   *
   * @param limit the words of LIMIT, OFFSET and FETCH, with {@code ?} for each of {@code bounds};
   *     or empty
   */
  record Ordered(Query body, List<Order> order, String limit, List<Expr> bounds, Range range)
      implements Query {}

  /** Where a query is missing or could not be read. */
  record Invalid(Range range) implements Query {}
}
