package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Rel} does. A SELECT is, from the bottom: its FROM, Filter, Aggregate, Filter,
 * Window, Filter, Unnest, Opaque, Sort, Distinct (ON), Project, Distinct and Limit. Unless an
 * operator says otherwise, it has one input, and that input's columns.
 */
public sealed interface Op {
  /** Reads an input. Its slots' values are {@link Scalar.Stored}. */
  record Scan(Relation relation, boolean isTag) implements Op {}

  /** Rows that are written out, with no input. A SELECT with no FROM reads one, of no columns. */
  record Values(int rows) implements Op {}

  /**
   * A table function, with no input. As the right side of a lateral join, it unnests the left.
   *
   * @param isGenerator whether its rows follow from its arguments
   * @param ordinality the column that numbers its rows
   */
  record Function(Scalar call, boolean isGenerator, @Nullable Slot ordinality) implements Op {}

  /** One mention of a CTE or a subquery in FROM: a new slot for each of the input's, in order. */
  record Alias() implements Op {}

  /** New columns, and only those, for each row. */
  record Project() implements Op {}

  /** WHERE, HAVING or QUALIFY. */
  record Filter(Scalar condition) implements Op {}

  /**
   * The columns of both inputs, or for a semi or anti join those of the left. USING and NATURAL are
   * spelled out as equalities.
   *
   * @param isLateral whether the right input may read the left's row
   */
  record Join(From.JoinKind kind, boolean isAsOf, boolean isLateral, @Nullable Scalar condition)
      implements Op {}

  /**
   * A row for each group: its keys, then its aggregates, whose values are {@link Scalar.Aggregate}.
   *
   * @param sets empty for a plain GROUP BY; else its elements with each key's index, such as {@code
   *     0,rollup(1,2)}
   */
  record Aggregate(List<Slot> keys, String sets, List<Slot> aggregates) implements Op {}

  /** The input's columns, and these, whose values are {@link Scalar.Windowed}. */
  record Window(List<Slot> functions) implements Op {}

  /** The input's columns, and these, whose values are calls that give any number of rows. */
  record Unnest(List<Slot> elements) implements Op {}

  /** One row for each value of {@code on}; for a plain DISTINCT, that is every column. */
  record Distinct(List<Scalar> on) implements Op {}

  /** Orders the rows, for any Distinct or Limit above. */
  record Sort(List<Scalar.SortKey> keys) implements Op {}

  /** LIMIT, OFFSET and FETCH, in words, with {@code ?} for each of {@code bounds}. */
  record Limit(String clause, List<Scalar> bounds) implements Op {}

  /** Combines two or more inputs. Its slots' values are {@link Scalar.Merged}. */
  record SetOperation(Query.Combination combination, boolean isAll) implements Op {
    public boolean isUnionAll() {
      return isAll && combination == Query.Combination.UNION;
    }
  }

  /** A recursive CTE: the union of its inputs, of which the last reads a {@link Feedback}. */
  record Recursive(boolean isAll) implements Op {}

  /** The rows of a recursive CTE's last turn, with no input. */
  record Feedback() implements Op {}

  /**
   * Anything else, which may drop, repeat or merge rows: PIVOT, UNPIVOT, a sample, or a call of an
   * unknown function, which may be an aggregate or give many rows. It may have new columns.
   */
  record Opaque(String what, List<Scalar> deciders) implements Op {}
}
