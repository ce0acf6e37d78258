package dev.grainline.additivity;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Follows additivity through an expression. {@code revenue - cost} adds where both do; {@code price
 * * quantity} adds although a price does not; {@code revenue / orders} does not add.
 */
final class Arithmetic {
  private static final Set<String> LOGIC =
      Set.of(
          "=", "<>", "<", "<=", ">", ">=", "||", "and", "or", "not", "in", "like", "ilike",
          "between");

  /** Functions whose value is of the kind of their first argument. */
  private static final Set<String> OF_FIRST =
      Set.of("try round floor ceil ceiling abs nullif".split(" "));

  private static final Set<String> OF_ANY = Set.of("coalesce", "ifnull", "greatest", "least");

  private final Function<Term, Quantity> columns;

  /** Reads expressions in which {@code columns} tells what a name, qualified or not, stands for. */
  Arithmetic(Function<Term, Quantity> columns) {
    this.columns = columns;
  }

  /** Nothing for a constant, a condition, or a function that is not known to keep a quantity. */
  Optional<Quantity> of(Term expression) {
    return expression.column().isPresent()
        ? Optional.of(columns.apply(expression))
        : value(expression.tree());
  }

  /** Whether it only tells cases apart, so that adding it up counts rows. */
  boolean isFlag(Term expression) {
    Expr tree = expression.tree();
    if (tree instanceof Expr.Subquery
        || (tree instanceof Expr.Operation operation && isLogic(operation.operator()))) {
      return true;
    }
    List<Outcome> outcomes = outcomes(tree);
    return !outcomes.isEmpty()
        && of(expression).isEmpty()
        && outcomes.stream().allMatch(each -> each.isConstant() || isFlag(new Term(each.value())));
  }

  /** Such as {@code is null} and {@code = any} go by their first word. */
  private static boolean isLogic(String operator) {
    return operator.startsWith("is ") || LOGIC.contains(operator.split(" ", -1)[0]);
  }

  /**
   * A value that an expression may take, with the condition that it then meets, if that is known.
   */
  private record Outcome(Expr value, Optional<Expr> condition) {
    boolean isConstant() {
      return new Term(value).names().isEmpty();
    }
  }

  /** Those of a CASE, an IF or a cast; none of anything else. */
  private static List<Outcome> outcomes(Expr code) {
    if (code instanceof Expr.Cast cast) {
      return List.of(new Outcome(cast.value(), Optional.empty()));
    }
    List<Expr> parts = List.of();
    boolean isSearched = true;
    if (code instanceof Expr.Operation operation && operation.operator().startsWith("case")) {
      isSearched = operation.operator().equals("case");
      parts = operation.operands().subList(isSearched ? 0 : 1, operation.operands().size());
    } else if (code instanceof Expr.Call call && name(call).equals("if")) {
      parts = call.arguments();
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (int i = 0; i < parts.size(); i += 2) {
      boolean isElse = i + 1 == parts.size();
      outcomes.add(
          new Outcome(
              parts.get(isElse ? i : i + 1),
              isSearched && !isElse ? Optional.of(parts.get(i)) : Optional.empty()));
    }
    return outcomes;
  }

  private Optional<Quantity> value(Expr code) {
    if (new Term(code).column().isPresent()) {
      return Optional.of(columns.apply(new Term(code)).derived());
    } else if (code instanceof Expr.Cast cast) {
      return value(cast.value());
    } else if (code instanceof Expr.Operation operation) {
      List<Expr> operands = operation.operands();
      return switch (operation.operator()) {
        case "+", "-" -> any(operands);
        case "*" ->
            operands.stream().map(this::value).reduce(Optional.empty(), Arithmetic::product);
        case "/", "//" ->
            quotient(value(operands.get(0)), value(operands.get(operands.size() - 1)));
        default -> choice(outcomes(code));
      };
    } else if (code instanceof Expr.Call call && !call.arguments().isEmpty()) {
      if (OF_FIRST.contains(name(call))) {
        return value(call.arguments().get(0));
      }
      return OF_ANY.contains(name(call)) ? any(call.arguments()) : choice(outcomes(code));
    }
    return Optional.empty();
  }

  /** A function's name, with any schema before it. */
  static String name(Expr.Call call) {
    return ColumnSets.of(call.name().stream().map(Name::text).collect(Collectors.joining(".")));
  }

  /** A value that is chosen only where a column is fixed is not added across that column. */
  private Optional<Quantity> choice(List<Outcome> outcomes) {
    List<Outcome> varying = outcomes.stream().filter(each -> !each.isConstant()).toList();
    Set<String> pinned =
        varying.size() == 1
            ? varying.get(0).condition().map(Term::new).map(Term::pinned).orElse(Set.of())
            : Set.of();
    return any(varying.stream().map(Outcome::value).toList()).map(each -> each.pinned(pinned));
  }

  /** A sum of values, or a choice between them: whatever forbids adding one forbids it. */
  private Optional<Quantity> any(List<Expr> parts) {
    return parts.stream().flatMap(part -> value(part).stream()).reduce(Arithmetic::either);
  }

  static Quantity either(Quantity a, Quantity b) {
    Quantity.Nature nature = a.nature();
    if (!nature.equals(b.nature())) {
      boolean areTotals =
          Stream.of(a, b)
              .allMatch(each -> each.isMeasure() && !(each.nature() instanceof Quantity.Folded));
      nature = areTotals ? Quantity.Simple.TOTAL : Quantity.Simple.VALUE;
    }
    return new Quantity(nature, a.barriers()).plus(b.barriers());
  }

  private static Optional<Quantity> product(Optional<Quantity> left, Optional<Quantity> right) {
    if (left.isEmpty() || right.isEmpty()) {
      return left.or(() -> right);
    }
    Quantity a = left.get();
    Quantity b = right.get();
    if (isRate(a) || isRate(b)) {
      return isRate(b) ? left : right;
    }
    return Optional.of(
        new Quantity(Quantity.Simple.VALUE, a.only(b.barriers()::contains).barriers()));
  }

  private static Optional<Quantity> quotient(Optional<Quantity> left, Optional<Quantity> right) {
    if (right.isEmpty()) {
      return left;
    }
    Quantity divisor = right.get();
    boolean isConversion = divisor.has(NonAdditiveReason.Intensive.class);
    if (left.filter(Quantity::isMeasure).isPresent() && divisor.isMeasure() && !isConversion) {
      // A part of a total that was joined to it is a share, and shares add.
      return divisor.has(NonAdditiveReason.Copy.class)
          ? left
          : Optional.of(
              new Quantity(
                  Quantity.Simple.TOTAL,
                  List.of(
                      NonAdditiveReason.always(
                          new NonAdditiveReason.Intensive("a ratio of measures")))));
    }
    // To divide a parent's value is how it is shared out among its rows.
    return left.map(
        each -> each.only(barrier -> !(barrier.reason() instanceof NonAdditiveReason.Copy)));
  }

  /** Whether it is a price, a share or the like, which weighs the other factor. */
  private static boolean isRate(Quantity quantity) {
    return quantity.has(NonAdditiveReason.Intensive.class)
        || quantity.has(NonAdditiveReason.Copy.class);
  }
}
