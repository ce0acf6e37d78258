package dev.grainline.additivity;

import dev.grainline.sql.internal.bind.Functions;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Says which columns of a profile an expression's names stand for. */
interface Scope {
  /** The column that all of an expression is. */
  Optional<String> column(Scalar value);

  /** An expression in place of a slot that only stands for it. */
  default Scalar resolve(Scalar value) {
    return value;
  }

  /** What a query in an expression gives, if that is followed. */
  default Optional<Quantity> subquery(Scalar.Subquery query) {
    return Optional.empty();
  }

  /** The columns that an expression reads. A query in it reads those of its own that it names. */
  default Set<String> reads(Scalar root) {
    Set<String> read = new TreeSet<>();
    collectReads(root, read);
    return read;
  }

  private void collectReads(Scalar root, Set<String> read) {
    Scalar value = resolve(root);
    Optional<String> column = column(value);
    if (column.isPresent()) {
      read.add(column.get());
    } else {
      for (Scalar child : Scalars.children(value)) {
        collectReads(child, read);
      }
    }
    if (value instanceof Scalar.Subquery subquery) {
      outerNames(subquery.query()).forEach(name -> column(name).ifPresent(read::add));
    }
  }

  /** Whether an expression has one value wherever the columns that it reads have. */
  default boolean isOfItsRow(Scalar root) {
    Scalar value = resolve(root);
    if (column(value).isPresent()) {
      return true;
    }
    boolean varies =
        value instanceof Scalar.Windowed
            || value instanceof Scalar.Aggregate
            || (value instanceof Scalar.Call call
                && (call.kind() == Scalar.Kind.SET_RETURNING
                    || call.kind() == Scalar.Kind.UNKNOWN
                    || Functions.of(Grammar.WIDEST).is(call.name(), Functions.Group.VOLATILE)
                    || call.name().equals("rand")));
    return !varies && Scalars.children(value).stream().allMatch(this::isOfItsRow);
  }

  /** The names in a query that are not of its own relations. */
  static List<Scalar> outerNames(Rel query) {
    Set<Slot> own = new HashSet<>();
    List<Scalar> names = new ArrayList<>();
    Set<Rel> seen = new HashSet<>();
    Deque<Rel> rels = new ArrayDeque<>(List.of(query));
    while (!rels.isEmpty()) {
      Rel rel = rels.pop();
      if (!seen.add(rel)) {
        continue;
      }
      rels.addAll(rel.inputs());
      Deque<Scalar> open = new ArrayDeque<>(rel.deciders());
      rel.columns().stream().filter(own::add).forEach(slot -> open.add(slot.value()));
      while (!open.isEmpty()) {
        Scalar value = open.pop();
        names.add(value);
        // Where a name may be of either, the nearest relation has it.
        open.addAll(
            value instanceof Scalar.Either either
                ? either.choices().subList(0, 1)
                : Scalars.children(value));
        if (value instanceof Scalar.Subquery subquery) {
          rels.add(subquery.query());
        }
      }
    }
    names.removeIf(name -> Scalars.slot(name) == null || own.contains(Scalars.slot(name)));
    return names;
  }
}
