package dev.grainline.sql.internal.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression, as written. Parentheses leave no node. */
public sealed interface Expr extends Syntax {
  /** A dotted name, which only binding can split into a relation, a column and its fields. */
  record Column(List<Name> parts, Range range) implements Expr {}

  /** A template's hole that is a value, such as {@code ds}. */
  record Tag(String name, Range range) implements Expr {}

  /** A constant. A string's text has its quotes; a keyword's is in lower case. */
  record Literal(Kind kind, String text, Range range) implements Expr {
    /** What a constant is. */
    public enum Kind {
      NULL,
      BOOLEAN,
      NUMBER,
      STRING,
      /** A word of the syntax that stands among arguments, as {@code year} does in EXTRACT. */
      KEYWORD
    }
  }

  /**
   * An operator or a special form, in lower case.
   *
   * <p>A run of one of {@code and or + * ||} is one node, to be read from the left. A negated
   * predicate is {@code not} of the plain one. The forms are {@code between}, {@code in}, {@code
   * like} and its kin, {@code is null}, {@code is true}, {@code is distinct from}, {@code = any},
   * {@code case} (when, then, …, else), {@code case of} (value, when, then, …, else), {@code []},
   * {@code [:]}, {@code array}, {@code row}, {@code struct}, {@code map}, {@code interval UNIT},
   * {@code at time zone} and {@code collate NAME}; in GROUP BY, also {@code rollup}, {@code cube}
   * and {@code grouping sets}.
   */
  record Operation(String operator, List<Expr> operands, Range range) implements Expr {}

  /**
   * A call. {@code count(*)} has no arguments.
   *
   * @param modifiers such as {@code ignore nulls} and {@code within group}, or empty
   */
  record Call(
      List<Name> name,
      List<Expr> arguments,
      boolean isDistinct,
      List<Order> order,
      @Nullable Expr filter,
      @Nullable Window over,
      String modifiers,
      Range range)
      implements Expr {}

  /** A named argument, or a struct's field. */
  record Named(Name name, Expr value, Range range) implements Expr {}

  /** A cast in any spelling, {@code DATE '2024-01-01'} included. */
  record Cast(Expr value, String type, boolean isTry, Range range) implements Expr {}

  /** A field of something other than a dotted name. */
  record Field(Expr value, Name name, Range range) implements Expr {}

  /** A function that is an argument. */
  record Lambda(List<Name> parameters, Expr body, Range range) implements Expr {}

  /**
   * A query in an expression.
   *
   * @param form {@code scalar}, {@code exists}, {@code array}, {@code in}, or such as {@code > all}
   * @param operand what is compared with its rows
   */
  record Subquery(String form, @Nullable Expr operand, Query query, Range range) implements Expr {}

  /**
   * {@code *} or {@code of.*}.
   *
   * @param renamed each column, with its new name as the alias
   */
  record Star(
      @Nullable Expr of,
      List<Column> excluded,
      List<Item> replaced,
      List<Item> renamed,
      Range range)
      implements Expr {}

  /** {@code COLUMNS(selector)}, which repeats the expression around it for each column. */
  record Columns(Expr selector, Range range) implements Expr {}

  /** Where an expression is missing or could not be read. */
  record Invalid(Range range) implements Expr {}
}
