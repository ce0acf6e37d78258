package dev.grainline.additivity;

import dev.grainline.engine.TimeSql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Computes columns for each row, in YAML and in SQL alike. */
final class Projection {
  private final Scope scope;
  private final Map<Scalar, String> elements = new HashMap<>();
  private Profile rows;

  Projection(Profile input, Scope outer) {
    this.rows = input;
    this.scope =
        new Scope() {
          @Override
          public Optional<String> column(Scalar value) {
            return Optional.ofNullable(elements.isEmpty() ? null : elements.get(resolve(value)))
                .or(() -> outer.column(value));
          }

          @Override
          public Scalar resolve(Scalar value) {
            return outer.resolve(value);
          }

          @Override
          public Optional<Quantity> subquery(Scalar.Subquery query) {
            return outer.subquery(query);
          }
        };
  }

  Profile rows() {
    return rows;
  }

  /** The type of a column, a cast or a literal. */
  static Optional<SqlType> type(Scalar root, Scope scope, Profile rows) {
    Scalar value = scope.resolve(root);
    if (value instanceof Scalar.Cast cast) {
      return SqlType.parse(cast.type());
    } else if (value instanceof Scalar.Call call
        && List.of("+", "-", "*", "/").contains(call.name())) {
      return type(call.arguments().get(0), scope, rows);
    }
    return scope.column(value).flatMap(name -> rows.quantity(name).traits().type());
  }

  /** Gives each row as many as the calls of {@code unnest} in some expressions make. */
  void spread(Collection<Scalar> expressions, String route) {
    Map<Scalar, Quantity> found = new LinkedHashMap<>();
    Set<String> arrays = new TreeSet<>();
    Deque<Scalar> open = new ArrayDeque<>(expressions);
    while (!open.isEmpty()) {
      Scalar value = scope.resolve(open.pop());
      if (value instanceof Scalar.Call call && call.kind() == Scalar.Kind.SET_RETURNING) {
        rows = rows.knowing(scope.reads(call));
        boolean isUnnest = List.of("unnest", "unlist").contains(call.name());
        Arithmetic arithmetic = new Arithmetic(rows, scope, Sums.UNHEARD);
        List<Scalar> read = call.arguments().stream().filter(each -> isUnnest).toList();
        found.put(
            call,
            read.stream()
                .flatMap(each -> arithmetic.value(each).stream())
                .map(Quantity::element)
                .reduce(Quantity::or)
                .orElse(rows.rows.as(Quantity.Simple.FLAG)));
        read.forEach(each -> scope.column(each).ifPresent(arrays::add));
      } else {
        open.addAll(Scalars.children(value));
      }
    }
    if (!found.isEmpty()) {
      rows =
          Repeating.spread(
              rows, route, found.size() == 1 && arrays.size() == 1 ? arrays : Set.of());
      found.forEach(
          (call, element) -> {
            String name = ColumnSets.numbered("unnest", rows.columns.size());
            elements.put(call, name);
            rows = rows.with(name, element.map(Hazard::softened));
          });
    }
  }

  /**
   * The column that holds an expression, which is added as {@code name} unless it is one already.
   */
  String column(Scalar value, String name, Sums sums) {
    Optional<String> column =
        value instanceof Scalar.Parameter ? Optional.empty() : scope.column(value);
    rows = rows.knowing(scope.reads(value));
    if (column.isEmpty()) {
      add(name, value, sums);
    }
    return column.orElse(name);
  }

  /** Adds a column under a name that none has. */
  void add(String name, Scalar expression, Sums sums) {
    Scalar value = scope.resolve(expression);
    Set<String> read = scope.reads(value);
    rows = rows.knowing(read);
    Arithmetic arithmetic = new Arithmetic(rows, scope, sums);
    Quantity quantity = arithmetic.of(value);
    boolean isDated =
        read.stream()
            .anyMatch(
                each ->
                    (each.contains(TimeSql.DS) && ColumnSets.shown(each).equals(TimeSql.DS))
                        || rows.quantity(each).traits().isDated());
    Traits traits = quantity.traits().typed(type(value, scope, rows)).dated(isDated);
    List<Dependency> known = new ArrayList<>();
    if (scope.isOfItsRow(value)) {
      known.add(new Dependency(ColumnSets.plus(read, rows.marks()), Set.of(name)));
      scope.column(value).ifPresent(same -> known.add(Dependency.of(name, same)));
      rows = rows.alsoClaiming(claims(name, read));
      if (quantity.nature() == Quantity.Simple.FLAG) {
        Set<String> holding = new Condition(value, scope, rows).fixed();
        known.add(new Dependency(Set.of(Condition.isTrue(name)), holding));
      }
    }
    if (value instanceof Scalar.Windowed window
        && SqlAggregates.adds(window.call())
        && window.order().isEmpty()
        && window.frame().isEmpty()
        && window.partition().stream().allMatch(scope::isOfItsRow)) {
      Set<String> group = new TreeSet<>(rows.marks());
      window.partition().forEach(part -> group.addAll(scope.reads(part)));
      known.add(new Dependency(group, Set.of(name)));
    }
    rows = rows.with(name, quantity.with(traits)).given(known);
    if (value instanceof Scalar.Windowed window && window.call().name().equals("row_number")) {
      Set<String> key = ColumnSets.plus(rows.marks(), Set.of(name));
      for (Scalar part : window.partition()) {
        key.addAll(scope.reads(part));
      }
      rows = rows.uniqueBy(key);
    }
  }

  /** An expression has one value for as long as all the columns in it have. */
  private List<Claim> claims(String name, Set<String> read) {
    if (read.isEmpty()) {
      return List.of(new Claim(Claim.ANY, name, Stay.ALWAYS));
    }
    Set<String> entities = new LinkedHashSet<>();
    rows.claims.forEach(claim -> entities.add(claim.entity()));
    entities.addAll(read);
    List<Claim> claims = new ArrayList<>();
    for (String entity : entities) {
      Stay stay = Stay.ALWAYS;
      for (String column : read) {
        stay = stay.and(Claim.longest(rows.claims, entity, column));
      }
      if (stay != Stay.NEVER) {
        claims.add(new Claim(entity, name, stay));
      }
    }
    return claims;
  }
}
