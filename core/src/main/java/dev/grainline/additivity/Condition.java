package dev.grainline.additivity;

import dev.grainline.sql.Sql;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.parse.Expr;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What holds among the rows that meet a condition. */
final class Condition {
  private static final String TRUE = "= true";
  private static final String STARTED = "<= a moment";
  private static final String UNENDED = "> that moment";

  final List<Dependency> dependencies = new ArrayList<>();

  /** Those of columns that are a source's own: no other says which of its rows are kept. */
  private final List<Slice> slices;

  /** The columns that are compared with {@code =}, and so are not NULL. */
  final Set<String> present = new TreeSet<>();

  /** The columns that are equal to a constant. */
  private final Set<String> chosen = new TreeSet<>();

  private final List<Order> orders = new ArrayList<>();
  private final Scope scope;
  private final Profile rows;
  private boolean isUnderstood = true;

  /** The columns that have one value in each period of some length. */
  private final Map<String, Stay> sampled = new TreeMap<>();

  private record Order(Scalar low, Scalar high, boolean isStrict) {}

  Condition(Scalar condition, Scope scope, Profile rows) {
    this.scope = scope;
    this.rows = rows;
    this.slices =
        Slice.of(condition, scope).stream()
            .filter(slice -> rows.quantity(slice.column()).traits().isVerbatim())
            .toList();
    read(condition);
    for (Order from : orders) {
      orders.stream().filter(Order::isStrict).forEach(to -> span(from, to));
    }
  }

  static String isTrue(String column) {
    return ColumnSets.fact(column, TRUE);
  }

  static String isNull(String column) {
    return ColumnSets.fact(column, "= null");
  }

  static String isEqual(String column, String text) {
    return ColumnSets.fact(column, "= " + Sql.text(text));
  }

  /** That one moment lies from one column up to another. */
  static Set<String> spans(String from, String to) {
    return Set.of(ColumnSets.fact(from, STARTED), ColumnSets.fact(to, UNENDED));
  }

  /** The columns that have one value, and the facts that hold. */
  Set<String> fixed() {
    return Dependency.closure(Set.of(), dependencies);
  }

  /** For how long a period the condition leaves one value of a column, if it does. */
  Optional<Stay> samples(String column) {
    return Optional.ofNullable(sampled.get(column));
  }

  /** A value in the rows that meet it. */
  Quantity narrow(Quantity quantity) {
    Quantity given = among(quantity).map(this::picked).given(dependencies);
    return isUnderstood ? given : given.map(Hazard::filtered);
  }

  Profile narrow(Profile input) {
    Profile given = input.each(this::among).map(this::picked).given(dependencies).settled();
    return (isUnderstood ? given : given.map(Hazard::filtered))
        .alsoClaiming(
            fixed().stream()
                .filter(ColumnSets::isColumn)
                .map(column -> new Claim(Claim.ANY, column, Stay.ALWAYS))
                .toList());
  }

  /** To fix a column in which copies may differ, such as a rank, may leave one of them. */
  private Hazard picked(Hazard hazard) {
    boolean isOfCopies = hazard.isCopy() || hazard.reason() instanceof Hazard.Level;
    boolean mayPick =
        chosen.stream()
            .anyMatch(
                column ->
                    !hazard.owner().contains(column)
                        && (isOfCopies || rows.quantity(column).nature() == Quantity.Simple.FLAG));
    return mayPick ? hazard.filtered() : hazard;
  }

  /** A slice keeps a thing out only if all of its copies are on one side of the test. */
  private Quantity among(Quantity quantity) {
    Traits traits = quantity.traits();
    for (Slice slice : slices) {
      Quantity tested = rows.quantity(slice.column());
      boolean isOfItsOwner =
          quantity.hazards().stream()
                  .filter(Hazard::isBetweenRows)
                  .allMatch(hazard -> hazard.owner().contains(slice.column()))
              && tested.hazards().stream()
                  .filter(Hazard::isCopy)
                  .allMatch(hazard -> quantity.has(hazard.reason()));
      traits = isOfItsOwner ? traits.among(slice, tested.traits()) : traits;
    }
    return slices.isEmpty() ? quantity : quantity.with(traits);
  }

  private void read(Scalar root) {
    Scalar condition = scope.resolve(root);
    Optional<String> flag = scope.column(condition);
    String operator = condition instanceof Scalar.Call call ? call.name() : "";
    List<Scalar> sides = Scalars.children(condition);
    if (flag.isPresent()) {
      fix(flag.get(), "true");
    } else if (operator.equals("and") || operator.equals("is true")) {
      sides.forEach(this::read);
    } else if (sides.size() == 2 && (operator.equals("=") || operator.equals("in"))) {
      sides.forEach(side -> scope.column(side).ifPresent(present::add));
      equate(sides.get(0), sides.get(1));
    } else if (operator.equals("between") && sides.get(1).equals(sides.get(2))) {
      equate(sides.get(0), sides.get(1));
    } else if (List.of("not", "is false", "is null").contains(operator)
        && scope.column(sides.get(0)).isPresent()) {
      fix(scope.column(sides.get(0)).orElseThrow(), operator.equals("is null") ? "null" : "false");
    } else if (operator.equals("not")
        && sides.get(0) instanceof Scalar.Call negated
        && negated.name().equals("is distinct from")) {
      equate(negated.arguments().get(0), negated.arguments().get(1));
    } else if (operator.equals("or") && sides.size() == 2 && openEnded(sides).isPresent()) {
      read(openEnded(sides).orElseThrow());
    } else {
      isUnderstood = false;
      if (sides.size() == 2 && List.of("<", "<=", ">", ">=").contains(operator)) {
        int low = operator.startsWith("<") ? 0 : 1;
        orders.add(new Order(sides.get(low), sides.get(1 - low), operator.length() == 1));
      }
    }
  }

  /** Of {@code x is null or x > t}, the comparison: an end that is missing is later than any. */
  private Optional<Scalar> openEnded(List<Scalar> sides) {
    for (int i = 0; i < 2; i++) {
      if (scope.resolve(sides.get(i)) instanceof Scalar.Call missing
          && missing.name().equals("is null")
          && scope.resolve(sides.get(1 - i)) instanceof Scalar.Call order
          && List.of("<", ">").contains(order.name())) {
        Optional<String> end =
            scope.column(order.arguments().get(order.name().equals("<") ? 1 : 0));
        if (end.isPresent() && end.equals(scope.column(missing.arguments().get(0)))) {
          return Optional.of(order);
        }
      }
    }
    return Optional.empty();
  }

  private void fix(String column, String value) {
    chosen.add(column);
    dependencies.add(Dependency.fixing(Set.of(column, ColumnSets.fact(column, "= " + value))));
  }

  private void equate(Scalar left, Scalar right) {
    boolean isFixed = decide(left, right);
    isFixed |= decide(right, left);
    isUnderstood &= isFixed;
  }

  /** Notes what the other side decides of a side; says whether it fixes it. */
  private boolean decide(Scalar side, Scalar other) {
    Optional<String> column = recoverable(side);
    if (column.isEmpty() || !scope.isOfItsRow(other)) {
      return false;
    }
    String name = column.get();
    Set<String> read = scope.reads(other);
    boolean isBare = scope.column(side).isPresent();
    if (isBare && scope.resolve(other) instanceof Scalar.Literal literal) {
      fix(name, literal.kind() == Expr.Literal.Kind.STRING ? literal.text() : number(literal));
    } else if (read.contains(name)) {
      period(scope.resolve(other), name).ifPresent(stay -> sampled.put(name, stay));
    } else if (read.isEmpty()
        || !isBare
        || !rows.quantity(name).traits().isCoercedTo(Projection.type(other, scope, rows))) {
      dependencies.add(new Dependency(read, Set.of(name)));
    }
    return read.isEmpty();
  }

  /** Spelt so that equal numbers are equal text. */
  private static String number(Scalar.Literal literal) {
    String text = ColumnSets.of(literal.text());
    return text.matches("\\d+\\.?\\d*")
        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
        : text;
  }

  /** The column that an expression's value gives away: itself, shifted, or as text. */
  private Optional<String> recoverable(Scalar root) {
    Scalar value = scope.resolve(root);
    if (value instanceof Scalar.Cast cast
        && List.of("varchar", "text").contains(ColumnSets.of(cast.type()))) {
      return recoverable(cast.value());
    }
    if (value instanceof Scalar.Call call
        && List.of("+", "-").contains(call.name())
        && call.arguments().size() == 2
        && scope.reads(call.arguments().get(1)).isEmpty()
        && !call.arguments()
            .get(1)
            .toString()
            .toLowerCase(Locale.ROOT)
            .matches("(?s).*(month|quarter|year).*")) {
      return recoverable(call.arguments().get(0));
    }
    return scope.column(value);
  }

  /** The period of which an expression is the first or the last day. */
  private Optional<Stay> period(Scalar value, String column) {
    if (value instanceof Scalar.Cast cast) {
      return period(cast.value(), column);
    }
    List<Scalar> arguments = Scalars.children(value);
    if (!(value instanceof Scalar.Call call)
        || arguments.isEmpty()
        || !scope.column(arguments.get(arguments.size() - 1)).equals(Optional.of(column))) {
      return Optional.empty();
    }
    if (List.of("last_day", "last_day_of_month").contains(call.name()) && arguments.size() == 1) {
      return Optional.of(Stay.MONTH);
    }
    return Stream.of(Stay.WEEK, Stay.MONTH, Stay.YEAR)
        .filter(
            stay ->
                call.name().equals("date_trunc")
                    && arguments.get(0) instanceof Scalar.Literal unit
                    && unit.text().equalsIgnoreCase("'" + stay + "'"))
        .findFirst();
  }

  /** Reads {@code a <= b AND b < c}: a version that holds a moment, or a time in the partition. */
  private void span(Order from, Order to) {
    Optional<String> start = scope.column(from.low);
    Optional<String> end =
        scope.column(
            scope.resolve(to.high) instanceof Scalar.Call call
                    && List.of("coalesce", "ifnull").contains(call.name())
                ? call.arguments().get(0)
                : to.high);
    if (from.equals(to)
        || !from.high.equals(to.low)
        || start.isEmpty()
        || end.isEmpty()
        || !scope.isOfItsRow(to.low)) {
      return;
    }
    boolean isPartition =
        from.low.equals(new Scalar.Parameter("ds"))
            && to.high.equals(new Scalar.Parameter("next_ds"));
    dependencies.add(
        new Dependency(
            scope.reads(to.low),
            isPartition ? Set.of(start.get()) : spans(start.get(), end.get())));
  }
}
