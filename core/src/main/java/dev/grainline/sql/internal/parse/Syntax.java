package dev.grainline.sql.internal.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of the syntax tree. No tree is more than {@link Parser#TALLEST} nodes high, so recursion
 * over one is safe; {@link Trees} walks one without any.
 */
public sealed interface Syntax
    permits Expr, Query, From, Syntax.Item, Syntax.Order, Syntax.Window, Syntax.Cte {
  Range range();

  /** An expression with its aliases: usually none or one, and several for {@code f() AS (k, v)}. */
  record Item(Expr value, List<Name> aliases, Range range) implements Syntax {}

  /**
   * A key of an ordering.
   *
   * @param direction such as {@code desc nulls last}, or empty
   */
  record Order(Expr key, String direction, Range range) implements Syntax {}

  /**
   * What follows OVER, or is named by WINDOW.
   *
   * @param base the named window that it extends
   * @param frame the frame's words, with {@code ?} for each of {@code bounds}; or empty
   */
  record Window(
      @Nullable Name base,
      List<Expr> partition,
      List<Order> order,
      String frame,
      List<Expr> bounds,
      Range range)
      implements Syntax {}

  /** A query that WITH names. */
  record Cte(Name name, List<Name> columns, Query query, Range range) implements Syntax {}
}
