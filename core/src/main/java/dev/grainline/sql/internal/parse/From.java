package dev.grainline.sql.internal.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What stands in FROM, as written. */
public sealed interface From extends Syntax {
  /**
   * A table, a view or a CTE. A tag's name is its parts: {@code ref} and {@code daily}.
   *
   * @param version the clause that reads it as of another time, or empty
   */
  record Table(List<Name> name, boolean isTag, String version, Range range) implements From {}

  /** A table function, UNNEST included. A quoted path is a call of {@code read_file}. */
  record Function(Expr.Call call, boolean hasOrdinality, Range range) implements From {}

  /** A subquery. */
  record Derived(Query query, boolean isLateral, Range range) implements From {}

  /** A relation with another name, or with other names for its columns. */
  record Aliased(From input, @Nullable Name alias, List<Name> columns, Range range)
      implements From {}

  /** Which rows a join keeps. A comma is a cross join. */
  enum JoinKind {
    CROSS,
    INNER,
    LEFT,
    RIGHT,
    FULL,
    SEMI,
    ANTI,
    POSITIONAL
  }

  /** A join. LATERAL VIEW is a cross or left join to a function. */
  record Join(
      JoinKind kind,
      boolean isAsOf,
      boolean isNatural,
      From left,
      From right,
      @Nullable Expr on,
      List<Name> using,
      Range range)
      implements From {}

  /** What a pivot turns into columns. It has no values when the data decides them. */
  record PivotKey(Expr key, List<Item> values) {}

  /** PIVOT, in either spelling. With no {@code groups}, it groups by the columns that are left. */
  record Pivot(
      From input, List<Item> aggregates, List<PivotKey> keys, List<Expr> groups, Range range)
      implements From {}

  /** UNPIVOT, in either spelling. */
  record Unpivot(
      From input,
      List<Name> values,
      Name label,
      List<Item> columns,
      boolean keepsNulls,
      Range range)
      implements From {}

  /** Some of a relation's rows, by chance. */
  record Sample(From input, String clause, Range range) implements From {}

  /** Where a relation is missing or could not be read. */
  record Invalid(Range range) implements From {}
}
