package dev.grainline.additivity;

import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Slot;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The names of hand-written SQL, at one node of its tree. Each slot is a column, and so is each
 * name that the query reads from a slot that stands for many. A column of an enclosing query is a
 * mark.
 *
 * @param closed the slots that stand for no further columns
 */
record SqlScope(Profile rows, Set<Slot> closed, Function<Rel, Optional<Quantity>> subqueries)
    implements Scope {
  static String name(Slot slot) {
    return slot.label(each -> ColumnSets.numbered(Objects.toString(each.name(), ""), each.id()));
  }

  static String name(Slot rest, String column) {
    return ColumnSets.numbered(column, rest.id());
  }

  @Override
  public Optional<String> column(Scalar root) {
    Scalar value = resolve(root);
    if (value instanceof Scalar.Parameter) {
      return Optional.of(ColumnSets.PARTITION);
    }
    Optional<String> name = nameOf(value);
    return name.isEmpty() || rows.columns.containsKey(name.get())
        ? name
        : name.map(ColumnSets::mark);
  }

  static Optional<String> nameOf(Scalar value) {
    if (value instanceof Scalar.Unlisted unlisted) {
      return Optional.of(name(unlisted.rest(), unlisted.name()));
    }
    return value instanceof Scalar.Ref ref ? Optional.of(name(ref.slot())) : Optional.empty();
  }

  /** Of several things that a name may be, only the nearest query's that can have it count. */
  @Override
  public Scalar resolve(Scalar value) {
    if (!(value instanceof Scalar.Either either)) {
      return value;
    }
    List<Scalar> open =
        either.choices().stream()
            .filter(
                each ->
                    !(each instanceof Scalar.Unlisted unlisted && closed.contains(unlisted.rest())))
            .toList();
    List<Scalar> near =
        open.stream()
            .filter(each -> nameOf(each).map(rows.columns::containsKey).orElse(true))
            .toList();
    List<Scalar> choices = near.isEmpty() ? open : near;
    return choices.isEmpty()
        ? value
        : choices.size() == 1 ? choices.get(0) : new Scalar.Either(choices);
  }

  @Override
  public Optional<Quantity> subquery(Scalar.Subquery query) {
    return subqueries.apply(query.query());
  }
}
