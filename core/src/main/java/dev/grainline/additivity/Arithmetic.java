package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Follows additivity through an expression. {@code revenue - cost} adds where both do; {@code price
 * * quantity} adds although a price does not; {@code revenue / orders} does not add.
 */
final class Arithmetic {
  private static final int DEEPEST = 60;
  private static final Set<String> LOGIC =
      Set.of("= <> != < <= > >= || and or not is in like ilike between select".split(" "));

  /** Functions whose value is of the kind of their first argument. */
  private static final Set<String> OF_FIRST =
      Set.of("cast try_cast try round floor ceil ceiling abs nullif".split(" "));

  private static final Set<String> OF_ANY = Set.of("coalesce", "ifnull", "greatest", "least");

  private final Function<Tokens, Quantity> columns;

  /** Reads expressions in which {@code columns} tells what a name, qualified or not, stands for. */
  Arithmetic(Function<Tokens, Quantity> columns) {
    this.columns = columns;
  }

  /** Nothing for a constant, a condition, or a function that is not known to keep a quantity. */
  Optional<Quantity> of(Tokens expression) {
    return expression.column().isPresent()
        ? Optional.of(columns.apply(expression.bare()))
        : value(expression, 0);
  }

  /** Whether it only tells cases apart, so that adding it up counts rows. */
  boolean isFlag(Tokens expression) {
    Tokens inner = expression.bare();
    return !inner.outer(LOGIC).isEmpty()
        || (Set.of("case", "if", "cast").contains(inner.text(0))
            && of(inner).isEmpty()
            && outcomes(inner).stream()
                .allMatch(each -> each.isConstant() || isFlag(each.value())));
  }

  /**
   * A value that an expression may take, with the condition that it then meets, if that is known.
   */
  private record Outcome(Tokens value, Optional<Tokens> condition) {
    boolean isConstant() {
      return value.names().isEmpty();
    }
  }

  /** Those of the CASE, the IF or the CAST that some code begins with. */
  private static List<Outcome> outcomes(Tokens code) {
    List<Outcome> outcomes = new ArrayList<>();
    if (code.text(0).equals("case")) {
      Tokens body = code.slice(1, code.closer(0));
      for (Tokens branch : body.split(Set.of("when", "else")).stream().skip(1).toList()) {
        List<Tokens> parts = branch.split(Set.of("then"));
        boolean isSearched = parts.size() == 2 && body.text(0).equals("when");
        outcomes.add(
            new Outcome(
                parts.get(parts.size() - 1),
                Optional.of(parts.get(0)).filter(unused -> isSearched)));
      }
      return outcomes;
    }
    List<Tokens> arguments = code.slice(2, code.closer(1)).split(Set.of(",", "as"));
    if (code.text(0).equals("cast")) {
      return List.of(new Outcome(arguments.get(0), Optional.empty()));
    }
    for (int i = 1; i < arguments.size(); i++) {
      outcomes.add(
          new Outcome(arguments.get(i), i == 1 ? Optional.of(arguments.get(0)) : Optional.empty()));
    }
    return outcomes;
  }

  private Optional<Quantity> value(Tokens expression, int depth) {
    Tokens code = expression.bare();
    if (depth > DEEPEST || code.size() == 0 || !code.outer(LOGIC).isEmpty()) {
      return Optional.empty();
    }
    if (code.column().isPresent()) {
      return Optional.of(columns.apply(code).derived());
    }
    List<Tokens> terms = code.split(Set.of("+", "-"));
    if (terms.size() > 1) {
      return any(terms, depth);
    }
    Set<String> operators = Set.of("*", "/");
    List<Tokens> factors = code.split(operators);
    if (factors.size() > 1) {
      List<Integer> places = code.outer(operators);
      Optional<Quantity> result = value(factors.get(0), depth + 1);
      for (int i = 1; i < factors.size(); i++) {
        Optional<Quantity> factor = value(factors.get(i), depth + 1);
        result =
            code.text(places.get(i - 1)).equals("*")
                ? product(result, factor)
                : quotient(result, factor);
      }
      return result;
    }
    List<Tokens> cast = code.split(Set.of("::"));
    return cast.size() > 1 ? value(cast.get(0), depth + 1) : call(code, depth);
  }

  private Optional<Quantity> call(Tokens code, int depth) {
    String name = code.text(0);
    if (name.equals("case")) {
      return choice(outcomes(code), depth);
    }
    if (!code.text(1).equals("(") || code.closer(1) != code.size() - 1) {
      return Optional.empty();
    }
    List<Tokens> arguments = code.slice(2, code.size() - 1).split(Set.of(",", "as"));
    if (OF_FIRST.contains(name)) {
      return value(arguments.get(0), depth + 1);
    }
    if (name.equals("if")) {
      return choice(outcomes(code), depth);
    }
    return OF_ANY.contains(name) ? any(arguments, depth) : Optional.empty();
  }

  /** A value that is chosen only where a column is fixed is not added across that column. */
  private Optional<Quantity> choice(List<Outcome> outcomes, int depth) {
    List<Outcome> varying = outcomes.stream().filter(each -> !each.isConstant()).toList();
    Set<String> pinned =
        varying.size() == 1
            ? varying.get(0).condition().map(Tokens::pinned).orElse(Set.of())
            : Set.of();
    return any(varying.stream().map(Outcome::value).toList(), depth)
        .map(each -> each.pinned(pinned));
  }

  /** A sum of values, or a choice between them: whatever forbids adding one forbids it. */
  private Optional<Quantity> any(List<Tokens> parts, int depth) {
    return parts.stream()
        .flatMap(part -> value(part, depth + 1).stream())
        .reduce(Arithmetic::either);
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
