package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds one PIVOT or UNPIVOT. */
final class Pivots {
  private final Binding binding;
  private final ExpressionBinder expressions;
  private final Joined input;
  private final Scope scope;
  private final List<Slot> slots = new ArrayList<>();
  private final List<Scalar> deciders = new ArrayList<>();

  Pivots(Binding binding, QueryBinder queries, Joined input, @Nullable Scope outer) {
    this.binding = binding;
    this.expressions = new ExpressionBinder(binding, queries, List.of());
    this.input = input;
    this.scope = input.scope(binding.depth, outer);
    binding.wholeInputs.addAll(input.shapedBy());
  }

  Table pivot(From.Pivot pivot) {
    List<Scalar> parts = new ArrayList<>();
    for (From.PivotKey key : pivot.keys()) {
      parts.add(expressions.bind(key.key(), scope));
    }
    List<Scalar> keys = List.copyOf(parts);
    if (keys.isEmpty()) {
      binding.giveUp("PIVOT has no ON", pivot.range());
    }
    for (Syntax.Item aggregate : pivot.aggregates()) {
      parts.add(expressions.bind(aggregate.value(), scope));
    }
    if (pivot.groups().isEmpty()) {
      keepAllBut(parts);
    }
    for (Expr group : pivot.groups()) {
      Scalar value = expressions.bind(group, scope);
      String name =
          group instanceof Expr.Column column
              ? column.parts().get(column.parts().size() - 1).text()
              : null;
      slots.add(binding.slot(name, value, group.range()));
    }
    deciders.addAll(Scalars.refs(slots));
    deciders.addAll(keys);
    List<Syntax.Item> values = pivot.keys().size() == 1 ? pivot.keys().get(0).values() : List.of();
    for (From.PivotKey key : pivot.keys()) {
      for (Syntax.Item value : key.values()) {
        deciders.add(
            Scalars.keyword(
                constant(value.value()) + " " + value.aliases().stream().map(Name::text).toList()));
      }
    }
    if (values.isEmpty() || pivot.aggregates().isEmpty()) {
      pivot
          .aggregates()
          .forEach(
              item -> item.aliases().forEach(alias -> parts.add(Scalars.keyword(alias.text()))));
      slots.add(binding.rest(Scalars.operator("pivot", parts), pivot.range()));
      return finish("pivot", pivot.range());
    }
    for (Syntax.Item value : values) {
      for (int i = 0; i < pivot.aggregates().size(); i++) {
        List<Scalar> cell =
            List.of(parts.get(i + 1), keys.get(0), Scalars.keyword(constant(value.value())));
        String name = name(value, pivot.aggregates().get(i), pivot.aggregates().size() == 1);
        Slot slot = binding.slot(name, Scalars.operator("pivot", cell), null, value.range());
        slots.add(slot.rest(name == null ? "" : null));
      }
    }
    return finish("pivot", pivot.range());
  }

  private String constant(Expr value) {
    if (value instanceof Expr.Literal literal) {
      return literal.text();
    } else if (value instanceof Expr.Column column && column.parts().size() == 1) {
      return column.parts().get(0).text();
    } else if (value instanceof Expr.Operation row && row.operator().equals("row")) {
      return row.operands().stream().map(this::constant).toList().toString();
    }
    binding.giveUp("a value of PIVOT is computed", value.range());
    return "";
  }

  private @Nullable String name(Syntax.Item value, Syntax.Item aggregate, boolean isOnly) {
    String label = NamePatterns.text(value.value());
    if (!value.aliases().isEmpty()) {
      label = value.aliases().get(0).text();
    } else if (value.value() instanceof Expr.Literal number
        && number.text().matches("0|[1-9][0-9]*")) {
      label = number.text();
    }
    if (label == null || label.isEmpty()) {
      return null;
    }
    if (isOnly && (aggregate.aliases().isEmpty() || binding.grammar == Grammar.SPARK)) {
      return label;
    }
    return aggregate.aliases().isEmpty() ? null : label + "_" + aggregate.aliases().get(0).text();
  }

  Table unpivot(From.Unpivot unpivot) {
    List<Scalar> parts = new ArrayList<>();
    List<Scalar> labels = new ArrayList<>();
    for (Syntax.Item item : unpivot.columns()) {
      binding.leniency++;
      List<Entry> columns =
          item.value() instanceof Expr.Star star
              ? expressions.stars.expand(star, scope, binding.wholeInputs)
              : expressions.stars.repeat(item.value(), scope);
      binding.leniency--;
      for (Entry column : columns) {
        if (column.isRest() || column.value() instanceof Scalar.Literal) {
          binding.giveUp("it is not known which columns UNPIVOT takes", item.range());
        }
        parts.add(column.value());
      }
      labels.add(Scalars.keyword(item.aliases().stream().map(Name::text).toList().toString()));
      for (Syntax node : Trees.all(item)) {
        if (node instanceof Expr.Column column) {
          labels.add(Scalars.keyword(column.parts().get(column.parts().size() - 1).text()));
        }
      }
    }
    keepAllBut(parts);
    deciders.addAll(parts);
    deciders.addAll(labels);
    Name label = unpivot.label();
    slots.add(
        binding.slot(label.text(), Scalars.operator("unpivot label", labels), null, label.range()));
    for (Name value : unpivot.values()) {
      Scalar cell = Scalars.operator("unpivot " + unpivot.values().indexOf(value), parts);
      slots.add(binding.slot(value.text(), cell, null, value.range()));
    }
    return finish(unpivot.keepsNulls() ? "unpivot with nulls" : "unpivot", unpivot.range());
  }

  private void keepAllBut(List<Scalar> taken) {
    Set<Scalar> mentioned = new HashSet<>();
    taken.forEach(value -> mentioned.addAll(Scalars.all(value)));
    for (Entry entry : input.columns().all()) {
      if (!mentioned.contains(entry.value())) {
        slots.add(binding.slot(entry.name(), entry.value(), entry.range()).rest(entry.omissions()));
      }
    }
  }

  private Table finish(String what, Range range) {
    return new Table(
        binding.rel(new Op.Opaque(what, deciders), List.of(input.rel()), slots, range), Set.of());
  }
}
