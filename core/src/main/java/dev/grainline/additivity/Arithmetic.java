package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.additivity.Quantity.Simple;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Follows additivity through an expression. {@code revenue - cost} adds where both do, and what any
 * other function gives is in doubt wherever one of its arguments is.
 */
final class Arithmetic {
  private static final Pattern LOGIC =
      Pattern.compile("[<>=]+( .*)?|\\|\\||and|or|not|in|between|is .*|.*like.*|similar.*|glob");

  private static final Pattern ZERO = Pattern.compile("(?i)[0.]+|null|false");

  /** Functions whose value is of the kind of their first argument. */
  private static final Set<String> OF_FIRST =
      Set.of("try round round_even floor ceil ceiling trunc truncate abs nullif".split(" "));

  private static final Set<String> OF_ANY = Set.of("coalesce ifnull greatest least".split(" "));
  private static final Set<String> SIZES = Set.of("cardinality len length array_length".split(" "));
  private static final Set<String> DISTINCTS = Set.of("list_distinct", "array_distinct");
  private static final Set<String> UNIQUES = Set.of("list_unique", "array_unique");
  private static final Set<String> INDEXES =
      Set.of("[] element_at list_extract array_extract".split(" "));

  private final Profile rows;
  private final Scope scope;
  private final Windows windows;

  Arithmetic(Profile rows, Scope scope, Sums sums) {
    this.rows = rows;
    this.scope = scope;
    this.windows = new Windows(rows, scope, this, sums);
  }

  /** What it is to add an expression up. To add up a flag is to count the rows that have it. */
  Quantity of(Scalar expression) {
    Optional<String> column = scope.column(expression);
    if (column.isPresent()) {
      return rows.quantity(column.get());
    }
    Optional<Quantity> value = value(expression);
    if (value.isEmpty()) {
      return counted(expression).as(Simple.FLAG);
    }
    return value.get().nature() == Simple.OPAQUE
        ? value.get().plus(rows.rows.hazards())
        : value.get();
  }

  /** The rows in which a flag is other than zero. */
  private Quantity counted(Scalar root) {
    Scalar flag = scope.resolve(root);
    if (flag instanceof Scalar.Cast cast) {
      return counted(cast.value());
    } else if (isZero(flag)) {
      return Quantity.PLAIN;
    } else if (flag instanceof Scalar.Call call && LOGIC.matcher(call.name()).matches()) {
      return new Condition(flag, scope, rows).narrow(rows.rows);
    }
    List<Outcome> others = outcomes(flag).stream().filter(each -> !isZero(each.value)).toList();
    return others.size() == 1 ? narrowed(others.get(0), rows.rows) : rows.rows;
  }

  /** Whether it only tells cases apart, so that adding it up counts rows. */
  boolean isFlag(Scalar expression) {
    return value(expression).isEmpty() && !scope.reads(expression).isEmpty();
  }

  /**
   * A value that an expression may take, with the condition that it then meets, if that is known.
   */
  private record Outcome(Scalar value, Optional<Scalar> condition) {}

  private static List<Outcome> outcomes(Scalar value) {
    List<Outcome> outcomes = new ArrayList<>();
    if (value instanceof Scalar.Call call
        && List.of("case", "case of", "if").contains(call.name())) {
      List<Scalar> parts = call.arguments();
      boolean isSimple = call.name().equals("case of");
      for (int i = isSimple ? 1 : 0; i < parts.size(); i += 2) {
        Scalar test = parts.get(i);
        if (i + 1 == parts.size()) {
          outcomes.add(new Outcome(test, Optional.empty()));
        } else {
          Scalar equal = new Scalar.Call(Scalar.Kind.OPERATOR, "=", List.of(parts.get(0), test));
          outcomes.add(new Outcome(parts.get(i + 1), Optional.of(isSimple ? equal : test)));
        }
      }
    }
    return outcomes;
  }

  private Quantity narrowed(Outcome outcome, Quantity value) {
    return outcome
        .condition
        .map(test -> new Condition(test, scope, rows).narrow(value))
        .orElse(value);
  }

  /** Nothing for a constant or a condition. */
  Optional<Quantity> value(Scalar root) {
    Scalar value = scope.resolve(root);
    if (value instanceof Scalar.Parameter) {
      return Optional.empty();
    }
    Optional<String> column = scope.column(value);
    if (column.isPresent()) {
      return Optional.of(rows.quantity(column.get()).derived());
    } else if (value instanceof Scalar.Cast cast) {
      return value(cast.value());
    } else if (value instanceof Scalar.Windowed window) {
      return Optional.of(windows.of(window));
    } else if (value instanceof Scalar.Subquery query) {
      return query.form().equals("scalar") || query.form().equals("array")
          ? scope.subquery(query).or(() -> Optional.of(lookup(query)))
          : Optional.empty();
    } else if (value instanceof Scalar.Either either) {
      return any(either.choices()).map(each -> each.map(Hazard::doubted));
    }
    return value instanceof Scalar.Call call
        ? call(call)
        : opaque("an aggregate", Scalars.children(value));
  }

  private Quantity lookup(Scalar.Subquery query) {
    Set<String> owner = scope.reads(query);
    return new Quantity(Simple.OPAQUE, List.of(Repeating.bySubquery(owner)))
        .eachOwn(hazard -> hazard.keyed(rows.keys));
  }

  private Optional<Quantity> call(Scalar.Call call) {
    String name = call.name();
    List<Scalar> arguments = call.arguments();
    if (arguments.isEmpty() || LOGIC.matcher(name).matches()) {
      return Optional.empty();
    }
    Scalar first = arguments.get(0);
    Scalar last = arguments.get(arguments.size() - 1);
    if (List.of("+", "-", "add", "subtract").contains(name)) {
      Optional<Quantity> sum = any(arguments);
      return name.equals("-") && isChange(first, last)
          ? sum.map(each -> each.only(hazard -> !(hazard.reason() instanceof Hazard.Version)))
          : sum.map(each -> arguments.size() > 1 ? each.map(Hazard::filtered) : each);
    } else if (OF_ANY.contains(name)) {
      return any(arguments);
    } else if (List.of("*", "multiply").contains(name)) {
      return arguments.stream().flatMap(each -> value(each).stream()).reduce(Factors::product);
    } else if (List.of("/", "//", "divide", "fdiv").contains(name)) {
      return Factors.quotient(value(first), value(last));
    } else if (List.of("pow", "power", "**", "^").contains(name) && isMinusOne(last)) {
      return Factors.quotient(Optional.empty(), value(first));
    } else if (OF_FIRST.contains(name)) {
      return value(first);
    } else if (!outcomes(call).isEmpty()) {
      return choice(outcomes(call));
    } else if (name.startsWith(".")) {
      return value(first).map(whole -> field(whole, ColumnSets.of(name.substring(1))));
    } else if (INDEXES.contains(name)) {
      List<Dependency> place =
          scope.reads(last).isEmpty()
              ? List.of(Dependency.fixing(Set.of(ColumnSets.SLOT)))
              : List.of();
      return value(first)
          .map(array -> array.given(place).element().map(Hazard::doubted).as(Simple.OPAQUE));
    } else if (DISTINCTS.contains(name) && isGathered(first)) {
      return value(first).map(array -> array.as(Simple.SET));
    } else if ((SIZES.contains(name) && value(first).filter(Quantity::isSet).isPresent())
        || (UNIQUES.contains(name) && isGathered(first))) {
      return Optional.of(size(first).plus(SqlAggregates.OF_DISTINCT));
    } else if (SIZES.contains(name) && scope.column(first).isPresent()) {
      return Optional.of(size(first));
    } else if (name.equals("list_sum")) {
      return value(first).map(array -> array.flattened().map(Hazard::doubted).as(Simple.OPAQUE));
    }
    return opaque(name, arguments);
  }

  private Quantity size(Scalar array) {
    Quantity.Nature nature =
        scope
            .column(array)
            .<Quantity.Nature>map(name -> new Quantity.Size(Set.of(Repeating.sizeOf(name))))
            .orElse(Simple.OPAQUE);
    return new Quantity(nature, value(array).orElse(Quantity.PLAIN).map(Hazard::doubted).hazards())
        .plus(rows.rows.hazards());
  }

  private boolean isGathered(Scalar array) {
    return value(array).filter(each -> each.nature() == Simple.LIST || each.isSet()).isPresent();
  }

  private static Quantity field(Quantity whole, String name) {
    Quantity field = whole.fields().get(name);
    return field == null ? whole.flattened() : field.map(Hazard::softened).plus(whole.hazards());
  }

  private Optional<Quantity> opaque(String function, List<Scalar> arguments) {
    List<Quantity> values = arguments.stream().flatMap(each -> value(each).stream()).toList();
    Optional<Quantity> all =
        values.stream()
            .map(Quantity::flattened)
            .reduce(Quantity::or)
            .map(each -> each.map(Hazard::doubted).as(Simple.OPAQUE));
    Hazard unknown =
        Hazard.always(
            new Hazard.Intensive("computed from a measure by " + function), Verdict.UNPROVED);
    return values.stream().anyMatch(Quantity::isMeasure)
        ? all.map(each -> each.plus(unknown))
        : all;
  }

  /** A value that is chosen only where a column is fixed is not added across that column. */
  private Optional<Quantity> choice(List<Outcome> outcomes) {
    List<Outcome> varying = outcomes.stream().filter(each -> !isZero(each.value)).toList();
    Optional<Quantity> any = any(varying.stream().map(Outcome::value).toList());
    if (varying.size() == 1) {
      return any.map(value -> narrowed(varying.get(0), value));
    }
    // Beside constants, a mistake is certain only outside what the one condition fixes.
    List<Outcome> amounts =
        varying.stream().filter(each -> !scope.reads(each.value).isEmpty()).toList();
    return amounts.size() == 1
        ? any.map(
            value -> narrowed(amounts.get(0), value).plus(rows.rows.map(Hazard::doubted).hazards()))
        : any.map(value -> value.map(Hazard::filtered));
  }

  /** A sum of values, or a choice between them. A constant among them is counted once a row. */
  private Optional<Quantity> any(List<Scalar> parts) {
    List<Optional<Quantity>> values =
        parts.stream().filter(part -> !isZero(part)).map(this::value).toList();
    Optional<Quantity> all = values.stream().flatMap(Optional::stream).reduce(Quantity::or);
    return values.contains(Optional.<Quantity>empty())
        ? all.map(each -> each.plus(rows.rows.map(Hazard::doubted).hazards()))
        : all;
  }

  /** Whether it is a value less the one before it, and such steps add up to the last value. */
  private boolean isChange(Scalar after, Scalar before) {
    Set<String> now = scope.reads(after);
    return now.size() == 1
        && scope.reads(before).stream()
            .map(ColumnSets::shown)
            .toList()
            .equals(List.of(ColumnSets.shown(now.iterator().next()) + "_before"));
  }

  private static boolean isZero(Scalar value) {
    return value instanceof Scalar.Cast cast
        ? isZero(cast.value())
        : value instanceof Scalar.Literal literal && ZERO.matcher(literal.text()).matches();
  }

  private static boolean isMinusOne(Scalar value) {
    return value instanceof Scalar.Call call
        && call.name().equals("-")
        && call.arguments().size() == 1
        && call.arguments().get(0) instanceof Scalar.Literal one
        && one.text().matches("1\\.?0*");
  }
}
