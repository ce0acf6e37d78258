package dev.grainline.additivity;

import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.parse.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The rows of a source that pass, or that fail, a test of one of its columns. Slices show that the
 * branches of a union hold different rows.
 *
 * @param test {@code in}, {@code <} or {@code <=}
 * @param values what the column is compared with, spelt so that equal values are equal text
 */
record Slice(String column, String test, Set<String> values, boolean passes) {
  private static final String IN = "in";
  private static final String NULL = "null";
  private static final Pattern QUOTES = Pattern.compile("^'|'$");
  private static final Pattern NUMBER = Pattern.compile("\\d+\\.?\\d*");
  private static final Pattern DATE_OR_WORD = Pattern.compile("(?s)\\d{4}-\\d\\d-\\d\\d|\\p{L}.*|");
  private static final Pattern FLAG = Pattern.compile("(?i)true|false");

  /** What a condition says of the columns that it compares with constants. */
  static List<Slice> of(Scalar condition, Scope scope) {
    return of(condition, true, scope);
  }

  private static List<Slice> of(Scalar root, boolean holds, Scope scope) {
    Scalar condition = scope.resolve(root);
    Optional<String> flag = scope.column(condition);
    if (flag.isPresent()) {
      return List.of(new Slice(flag.get(), IN, Set.of(holds ? "1" : "0"), true));
    }
    String operator = condition instanceof Scalar.Call call ? call.name() : "";
    List<Scalar> sides = Scalars.children(condition);
    if (operator.equals("not") || (holds && operator.equals("is false"))) {
      return of(sides.get(0), !holds, scope);
    } else if (holds ? List.of("and", "is true").contains(operator) : operator.equals("or")) {
      return sides.stream().flatMap(side -> of(side, holds, scope).stream()).toList();
    } else if (sides.isEmpty()) {
      return List.of();
    }
    boolean isMirrored =
        sides.size() == 2 && !operator.equals(IN) && scope.column(sides.get(0)).isEmpty();
    List<Scalar> others = new ArrayList<>(sides);
    Optional<String> column = scope.column(others.remove(isMirrored ? 1 : 0));
    List<String> constants =
        others.stream().flatMap(each -> constant(scope.resolve(each)).stream()).toList();
    if (column.isEmpty() || constants.size() < others.size()) {
      return List.of();
    }
    String name = column.get();
    Set<String> values = new TreeSet<>(constants);
    boolean isUpper = operator.startsWith("<") != isMirrored;
    return switch (operator) {
      case "=", IN -> List.of(new Slice(name, IN, values, holds));
      case "<>" -> List.of(new Slice(name, IN, values, !holds));
      case "is null" -> List.of(new Slice(name, IN, Set.of(NULL), holds));
      case "<", "<=", ">", ">=" ->
          List.of(
              new Slice(
                  name,
                  isUpper == (operator.length() == 1) ? "<" : "<=",
                  values,
                  isUpper == holds));
      default -> List.of();
    };
  }

  /** Nothing for what may equal a constant that is spelt otherwise, as '2024-1-5' may. */
  private static Optional<String> constant(Scalar value) {
    if (value instanceof Scalar.Cast cast && cast.type().equalsIgnoreCase("date")) {
      return constant(cast.value());
    }
    if (!(value instanceof Scalar.Literal literal)) {
      return Optional.empty();
    }
    boolean isText = literal.kind() == Expr.Literal.Kind.STRING;
    String text = isText ? QUOTES.matcher(literal.text()).replaceAll("") : literal.text();
    if (NUMBER.matcher(text).matches()) {
      return Optional.of(new BigDecimal(text).stripTrailingZeros().toPlainString())
          .filter(number -> !isText || number.equals(text));
    } else if (FLAG.matcher(text).matches()) {
      return Optional.of(text.equalsIgnoreCase("true") ? "1" : "0")
          .filter(unused -> !isText || text.matches("true|false"));
    }
    return Optional.of(literal.text())
        .filter(unused -> isText && DATE_OR_WORD.matcher(text).matches());
  }

  /** The same, of the source's column that this one holds. */
  Slice at(String origin) {
    return new Slice(origin, test, values, passes);
  }

  /** Whether no row is in both. */
  boolean excludes(Slice other) {
    if (!column.equals(other.column) || !test.equals(other.test)) {
      return false;
    } else if (passes == other.passes) {
      return passes && test.equals(IN) && Collections.disjoint(values, other.values);
    }
    return passes ? other.values.containsAll(values) : values.containsAll(other.values);
  }
}
