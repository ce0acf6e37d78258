package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Functions.Group;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds one table function, and says what is known of its columns. */
final class TableFunctions {
  private final Binding binding;
  private final ExpressionBinder expressions;
  private final From.Function function;
  private final String name;
  private final List<Slot> slots = new ArrayList<>();

  TableFunctions(Binding binding, QueryBinder queries, From.Function function) {
    this.binding = binding;
    this.expressions = new ExpressionBinder(binding, queries, List.of());
    this.function = function;
    this.name = Reads.nameOf(function);
  }

  Joined bind(
      @Nullable String alias, List<Name> names, @Nullable Scope lateral, UnaryOperator<Rel> place) {
    Read read = Reads.of(function, alias != null, binding.functions);
    binding.reads.add(read);
    boolean isGenerator = read.kind() == Read.Kind.GENERATOR;
    Scope scope = new Scope(Scope.Kind.COLUMNS, new Entries(), List.of(), binding.depth, lateral);
    // An engine may take a bare name here for a string, or for a table.
    boolean isLenient = !binding.functions.is(name, Group.ROWS) && !name.equals("unnest");
    binding.leniency += isLenient ? 1 : 0;
    List<Scalar> arguments = expressions.bind(function.call().arguments(), scope);
    binding.leniency -= isLenient ? 1 : 0;
    if (expressions.hasAggregates || expressions.hasWindows || name.startsWith("query")) {
      binding.giveUp("it is not known what " + name + " reads", function.range());
    }
    Scalar call = new Scalar.Call(Scalar.Kind.SET_RETURNING, name, arguments);
    int width = width(arguments, names);
    int listed = width >= 0 ? width : names.size();
    for (int i = 0; i < listed; i++) {
      boolean isOwn = name.equals("unnest") && width == arguments.size() && width > 1;
      Scalar made =
          isOwn
              ? new Scalar.Call(Scalar.Kind.SET_RETURNING, name, List.of(arguments.get(i)))
              : call;
      Scalar value =
          width == 1
              ? call
              : Scalars.operator(
                  "part " + i + (isGenerator ? "" : " " + names.get(i).text()), List.of(made));
      add(
          names,
          width == 1 && alias != null ? alias : name,
          value,
          width == 1 ? binding.types.of(call) : null);
    }
    Slot ordinality = null;
    if (width < 0) {
      slots.add(binding.rest(call, function.range()));
    } else if (function.hasOrdinality()) {
      ordinality =
          add(
              names,
              "ordinality",
              Scalars.operator("ordinality", List.of(call)),
              SqlType.Simple.BIGINT);
    }
    Scalar whole = function.hasOrdinality() ? Scalars.operator("ordinality", List.of(call)) : call;
    Rel rel =
        binding.rel(
            new Op.Function(width < 0 ? whole : call, isGenerator, ordinality),
            List.of(),
            slots,
            function.range());
    return Joined.of(place.apply(rel), alias == null ? name : alias, false, Set.of());
  }

  private Slot add(List<Name> names, String otherwise, Scalar value, @Nullable SqlType type) {
    boolean isNamed = slots.size() < names.size();
    String column =
        isNamed
            ? binding.spell(names.get(slots.size()))
            : binding.has(Trait.EXACT_NAMES) ? Entries.key(otherwise) : otherwise;
    Slot slot =
        binding
            .slot(column, value, type, isNamed ? names.get(slots.size()).range() : function.range())
            .aliased(isNamed);
    slots.add(slot);
    return slot;
  }

  /** How many columns it has beside its ordinality, or -1 if that is not known. */
  private int width(List<Scalar> arguments, List<Name> names) {
    if (binding.has(Trait.ALIASES_NAME_EVERY_COLUMN)) {
      return names.isEmpty() ? -1 : names.size() - (function.hasOrdinality() ? 1 : 0);
    }
    if (name.equals("generate_series") || name.equals("range")) {
      return 1;
    }
    if (!name.equals("unnest") || arguments.size() != 1) {
      return -1;
    }
    SqlType element =
        binding.types.of(arguments.get(0)) instanceof SqlType.ArrayOf array
            ? array.element()
            : null;
    return binding.grammar == Grammar.DUCKDB || element instanceof SqlType.Simple ? 1 : -1;
  }
}
