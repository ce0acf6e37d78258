package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression with its names resolved. Equal expressions are equal records. One is a few hundred
 * levels deep at most, so recursion is safe as long as it stops at slots; see {@link Scalars}.
 */
public sealed interface Scalar {
  /** A column of an input node, or of an enclosing query. */
  record Ref(Slot slot) implements Scalar {}

  /** The column of this name among those that a slot {@linkplain Slot#isRest stands for}. */
  record Unlisted(Slot rest, String name) implements Scalar {}

  /** One of these; which, depends on columns that are not known. */
  record Either(List<Scalar> choices) implements Scalar {}

  /** What a scan reads. */
  record Stored(InputColumn column) implements Scalar {}

  /** A value for each input of a set operation, or each row of VALUES. */
  record Merged(List<Scalar> branches) implements Scalar {}

  /** A constant, spelled as in {@link Expr.Literal}. */
  record Literal(Expr.Literal.Kind kind, String text) implements Scalar {}

  /** A tag, such as {@code ds}. */
  record Parameter(String tag) implements Scalar {}

  /** What is known of the thing that is called. */
  enum Kind {
    /**
     * An operator or a form of {@link Expr.Operation}. Also {@code name :=} for a named argument,
     * {@code .name} for a field, {@code lambda N} for a lambda and {@code variable D.I} for its
     * parameter, and {@code whole row}.
     */
    OPERATOR,
    /** A built-in function of one row. */
    FUNCTION,
    SET_RETURNING,
    /** It may be an aggregate, or give many rows. */
    UNKNOWN
  }

  /** A function, in lower case, or an operator. */
  record Call(Kind kind, String name, List<Scalar> arguments) implements Scalar {}

  /** A cast to a type, as that is written. */
  record Cast(Scalar value, String type, boolean isTry) implements Scalar {}

  /** A key of an ordering, whose direction is as in {@code Syntax.Order}. */
  record SortKey(Scalar value, String direction) {}

  /** A call of an aggregate, in lower case. {@code count(*)} has no arguments. */
  record Aggregate(
      String name,
      List<Scalar> arguments,
      boolean isDistinct,
      @Nullable Scalar filter,
      List<SortKey> order,
      String modifiers)
      implements Scalar {}

  /** A call with OVER, whose frame is as in {@code Syntax.Window}. */
  record Windowed(
      Aggregate call,
      List<Scalar> partition,
      List<SortKey> order,
      String frame,
      List<Scalar> bounds)
      implements Scalar {}

  /** A query in an expression, whose form is as in {@link Expr.Subquery}. */
  record Subquery(String form, @Nullable Scalar operand, Rel query) implements Scalar {}
}
