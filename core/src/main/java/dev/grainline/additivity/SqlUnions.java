package dev.grainline.additivity;

import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Query;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the set operations of SQL do to profiles. */
final class SqlUnions {
  private SqlUnions() {}

  static Profile of(Rel rel, List<Profile> inputs, Set<String> unlisted, String route) {
    List<Profile> branches = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      branches.add(branch(rel, i, inputs.get(i), unlisted));
    }
    if (rel.op() instanceof Op.SetOperation set && set.combination() != Query.Combination.UNION) {
      return branches.get(0).map(Hazard::filtered);
    }
    Optional<Slot> tag =
        rel.columns().stream().filter(slot -> labels(slot).size() == inputs.size()).findFirst();
    Profile united =
        Uniting.of(
                branches,
                tag.map(SqlScope::name),
                tag.map(SqlUnions::labels).orElse(List.of()),
                route)
            .map(hazard -> hazard.reason() instanceof Hazard.Overlap ? hazard.doubted() : hazard);
    boolean isDistinct =
        rel.op() instanceof Op.SetOperation set && !set.isAll() && rel.isComplete();
    return isDistinct ? united.map(Hazard::filtered).uniqueBy(united.columns.keySet()) : united;
  }

  /** One input, under the names of the result. */
  private static Profile branch(Rel rel, int index, Profile input, Set<String> unlisted) {
    List<Slot> own = rel.inputs().get(index).columns();
    Map<String, String> oldNames = new LinkedHashMap<>();
    Map<String, Quantity> unsure = new LinkedHashMap<>();
    for (Slot slot : rel.columns()) {
      Scalar value = Scalars.children(slot.value()).get(index);
      // Beside a star, columns are taken to line up by name; one that finds none may be any.
      Optional<Slot> same =
          own.stream()
              .filter(
                  each ->
                      slot.isRest()
                          ? each.isRest()
                          : slot.name() != null && slot.name().equalsIgnoreCase(each.name()))
              .findFirst();
      Optional<String> old =
          SqlScope.nameOf(value)
              .or(() -> same.filter(unused -> value instanceof Scalar.Call).map(SqlScope::name));
      old.ifPresent(name -> oldNames.put(SqlScope.name(slot), name));
      for (String column : slot.isRest() && same.isPresent() ? unlisted : Set.<String>of()) {
        oldNames.put(SqlScope.name(slot, column), SqlScope.name(same.orElseThrow(), column));
      }
      if (old.isEmpty() || (slot.isRest() && value instanceof Scalar.Call)) {
        Scalars.all(value).stream()
            .flatMap(each -> SqlScope.nameOf(each).stream())
            .filter(
                name ->
                    rel.columns().stream()
                        .noneMatch(each -> ColumnSets.shown(name).equalsIgnoreCase(each.name())))
            .map(
                name ->
                    input.quantity(name).map(hazard -> hazard.gathered(input.marks()).doubted()))
            .reduce(Quantity::or)
            .ifPresent(any -> unsure.put(SqlScope.name(slot), any));
      }
    }
    Profile branch = input.selecting(oldNames);
    Map<String, Quantity> columns = new LinkedHashMap<>(branch.columns);
    unsure.forEach((name, any) -> columns.merge(name, any, Quantity::or));
    rel.columns().forEach(slot -> columns.putIfAbsent(SqlScope.name(slot), Quantity.PLAIN));
    return branch.withColumns(columns);
  }

  /** The different texts that a column is fixed to in the branches. */
  private static List<String> labels(Slot slot) {
    return Scalars.children(slot.value()).stream()
        .map(value -> value instanceof Scalar.Ref ref ? ref.slot().value() : value)
        .flatMap(
            value ->
                value instanceof Scalar.Literal literal
                        && literal.kind() == Expr.Literal.Kind.STRING
                    ? Stream.of(literal.text())
                    : Stream.empty())
        .map(text -> text.substring(1, text.length() - 1).replace("''", "'"))
        .distinct()
        .toList();
  }
}
