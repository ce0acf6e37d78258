package dev.grainline.cli.internal.lsp;

import static java.util.stream.Collectors.toSet;

import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.NodeColumns;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What a source or a model computes, in a form that a rename must leave as it is.
 *
 * @param uses the inputs' columns that decide its rows
 * @param shapes each piece of its SQL and of its tests', with every name resolved and left out
 */
record Meaning(List<Column> columns, Set<ColumnRef> uses, List<String> shapes) {
  /** One of its columns, and the inputs' columns that it is computed from. */
  record Column(ColumnRef name, Optional<SqlType> type, Set<ColumnRef> from) {}

  /** Reads it, with the columns as {@code naming} calls them. */
  static Meaning of(Project project, Ref ref, UnaryOperator<ColumnRef> naming) {
    UnaryOperator<ColumnRef> called = column -> called(column, naming);
    NodeColumns traced = project.columns().of(ref);
    return new Meaning(
        traced.output().stream()
            .map(
                column ->
                    new Column(
                        called.apply(new ColumnRef(ref, column.name())),
                        column.type(),
                        column.from().stream().map(called).collect(toSet())))
            .toList(),
        traced.uses().stream().map(called).collect(toSet()),
        new Recording(project, ref).pieces.stream().map(piece -> shape(piece.bound())).toList());
  }

  /** The state that an aggregate stores, such as {@code hosts__set}, is named after it. */
  private static ColumnRef called(ColumnRef column, UnaryOperator<ColumnRef> naming) {
    ColumnRef named = naming.apply(column);
    int cut = column.name().lastIndexOf("__");
    String name =
        cut > 0 && named.name().equals(column.name())
            ? naming.apply(new ColumnRef(column.relation(), column.name().substring(0, cut))).name()
                + column.name().substring(cut)
            : named.name();
    return new ColumnRef(named.relation(), name.toLowerCase(Locale.ROOT));
  }

  /** How another's columns differ, as the end of a sentence about the model. */
  Optional<String> difference(Meaning other) {
    if (!Set.copyOf(columns).equals(Set.copyOf(other.columns))) {
      return Optional.of("would have other columns, or compute them from others");
    }
    return uses.equals(other.uses)
        ? Optional.empty()
        : Optional.of("would join, filter or group by other columns");
  }

  /** A column is known by the place of the scan or the expression that first makes it. */
  private static String shape(Bound bound) {
    Map<Slot, Integer> numbers = new HashMap<>();
    List<Scalar> values = new ArrayList<>();
    for (Rel rel : bound.nodes()) {
      for (Slot slot : rel.columns()) {
        if (!(slot.value() instanceof Scalar.Ref)
            && numbers.putIfAbsent(slot, numbers.size()) == null) {
          values.add(slot.value());
        }
      }
      values.addAll(rel.deciders());
    }
    bound
        .root()
        .ifPresent(root -> root.columns().forEach(slot -> values.add(new Scalar.Ref(slot))));
    StringBuilder shape = new StringBuilder();
    for (Scalar value : values) {
      Scalars.all(value).forEach(part -> shape.append(word(part, numbers)).append(' '));
      shape.append('\n');
    }
    return shape.toString();
  }

  private static String word(Scalar part, Map<Slot, Integer> numbers) {
    if (part instanceof Scalar.Ref column) {
      Slot slot = column.slot();
      while (slot.value() instanceof Scalar.Ref passed) {
        slot = passed.slot();
      }
      return "#" + numbers.get(slot);
    } else if (part instanceof Scalar.Literal literal) {
      return literal.text();
    }
    if (part instanceof Scalar.Call call && call.name().startsWith("unpivot ")) {
      // The names of the columns that it takes become values.
      return call.name()
          + call.arguments().stream()
              .map(
                  taken ->
                      taken instanceof Scalar.Ref column
                          ? String.valueOf(column.slot().name())
                          : "")
              .toList();
    }
    return part instanceof Scalar.Call call ? call.name() : part.getClass().getSimpleName();
  }
}
