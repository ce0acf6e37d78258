package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds queries, and keeps the CTEs that are in reach. */
final class QueryBinder {
  /** The CTEs of one WITH. */
  private static final class Ctes {
    final Map<String, Table> bound = new HashMap<>();

    /** Those that are not bound yet, but that the engine may let an earlier one read. */
    final Set<String> pending = new HashSet<>();

    final Set<String> read = new HashSet<>();
  }

  private final Binding binding;
  private final SetOperations sets;
  private final List<Ctes> withs = new ArrayList<>();

  QueryBinder(Binding binding) {
    this.binding = binding;
    this.sets = new SetOperations(binding);
  }

  Table bind(Query query, @Nullable Scope outer) {
    binding.descend(1);
    Table table = table(query, outer);
    binding.descend(-1);
    return table;
  }

  private Table table(Query query, @Nullable Scope outer) {
    if (query instanceof Query.Select select) {
      return new SelectBinder(binding, this, select).bind(List.of(), outer, select.range(), false);
    } else if (query instanceof Query.With with) {
      return with(with, outer);
    } else if (query instanceof Query.Ordered ordered) {
      return ordered(ordered, outer);
    } else if (query instanceof Query.SetOperation operation) {
      return sets.combine(operation, bindAll(operation.operands(), outer), false);
    } else if (query instanceof Query.Values values) {
      return values(values, outer);
    }
    return new Table(binding.unknown("a query is missing", query.range()), Set.of());
  }

  private List<Table> bindAll(List<Query> operands, @Nullable Scope outer) {
    List<Table> tables = new ArrayList<>();
    for (Query operand : operands) {
      tables.add(bind(operand, outer));
    }
    return tables;
  }

  /** The CTE of this name, or null if there is none. */
  @Nullable Table cte(Name name) {
    String key = key(name);
    for (int i = withs.size() - 1; i >= 0; i--) {
      Ctes ctes = withs.get(i);
      Table table = ctes.bound.get(key);
      if (table != null) {
        ctes.read.add(key);
        return table;
      } else if (ctes.pending.contains(key)) {
        return new Table(
            binding.unknown("a CTE is read before it is defined", name.range()), Set.of());
      }
    }
    return null;
  }

  private String key(Name name) {
    return binding.has(Trait.EXACT_NAMES) ? binding.spell(name) : Entries.key(name.text());
  }

  private Table with(Query.With with, @Nullable Scope outer) {
    Ctes ctes = new Ctes();
    withs.add(ctes);
    if (with.isRecursive()) {
      with.ctes().forEach(cte -> ctes.pending.add(key(cte.name())));
    }
    for (Syntax.Cte cte : with.ctes()) {
      Table table =
          with.isRecursive()
                  && cte.query() instanceof Query.SetOperation union
                  && union.combination() == Query.Combination.UNION
              ? recursive(cte, union, ctes, outer)
              : bind(cte.query(), outer);
      if (!cte.columns().isEmpty()) {
        table = new Table(renamed(table, cte.columns(), cte.range()), table.shapedBy());
      }
      ctes.bound.put(key(cte.name()), table);
      binding.definitions.add(new Binding.Definition(cte.range(), table.rel()));
    }
    Table body = bind(with.body(), outer);
    withs.remove(withs.size() - 1);
    return body;
  }

  private Table recursive(
      Syntax.Cte cte, Query.SetOperation union, Ctes ctes, @Nullable Scope outer) {
    List<Query> operands = union.operands();
    List<Table> tables = bindAll(operands.subList(0, operands.size() - 1), outer);
    List<Slot> slots = new ArrayList<>();
    for (Slot column : tables.get(0).rel().columns()) {
      Scalar value = Scalars.operator("last turn " + withs.size() + "." + slots.size(), List.of());
      slots.add(binding.slot(column.name(), value, null, column.range()).rest(column.omissions()));
    }
    Table turn = new Table(binding.rel(new Op.Feedback(), List.of(), slots, cte.range()), Set.of());
    String key = key(cte.name());
    ctes.bound.put(key, new Table(renamed(turn, cte.columns(), cte.range()), Set.of()));
    tables.add(bind(operands.get(operands.size() - 1), outer));
    boolean isRecursive = ctes.read.contains(key);
    Table table = sets.combine(union, tables, isRecursive);
    if (isRecursive && (union.isByName() || table.rel().columns().size() != slots.size())) {
      binding.giveUp("the columns of a recursive CTE are not known", cte.range());
    } else if (isRecursive) {
      for (int i = 0; i < slots.size(); i++) {
        binding.feedback.put(slots.get(i), table.rel().columns().get(i));
      }
    }
    return table;
  }

  /** A query's columns as new slots, the first of them with these names. */
  Rel renamed(Table table, List<Name> names, Range range) {
    List<Slot> columns = table.rel().columns();
    if (!names.isEmpty()) {
      binding.wholeInputs.addAll(table.shapedBy());
      if (!table.rel().isComplete() || names.size() > columns.size()) {
        binding.giveUp("it is not known which columns the aliases name", range);
      }
    }
    Map<String, Integer> seen = new HashMap<>();
    List<Slot> slots = new ArrayList<>(columns.size());
    for (Slot column : columns) {
      Name alias = slots.size() < names.size() ? names.get(slots.size()) : null;
      String name = alias == null ? column.name() : binding.spell(alias);
      if (name != null && binding.has(Trait.RENAMES_DUPLICATES)) {
        name = unique(name, seen);
      }
      Slot slot =
          binding.slot(name, column.ref(), column.type(), alias == null ? range : alias.range());
      slots.add(slot.rest(column.omissions()).aliased(alias != null));
    }
    return binding.rel(new Op.Alias(), List.of(table.rel()), slots, range);
  }

  private static String unique(String name, Map<String, Integer> seen) {
    String key = Entries.key(name);
    String unique = name;
    while (seen.putIfAbsent(Entries.key(unique), 0) != null) {
      unique = name + "_" + seen.merge(key, 1, Integer::sum);
    }
    return unique;
  }

  private Table ordered(Query.Ordered ordered, @Nullable Scope outer) {
    ExpressionBinder expressions = new ExpressionBinder(binding, this, List.of());
    Table table;
    Rel rel;
    if (ordered.body() instanceof Query.Select select) {
      table =
          new SelectBinder(binding, this, select)
              .bind(ordered.order(), outer, select.range().through(ordered.range()), false);
      rel = table.rel();
    } else {
      table = bind(ordered.body(), outer);
      rel = ordered.order().isEmpty() ? table.rel() : sorted(table, ordered, expressions, outer);
    }
    if (!ordered.limit().isEmpty()) {
      binding.leniency++;
      Scope scope = new Scope(Scope.Kind.COLUMNS, new Entries(), List.of(), binding.depth, outer);
      rel =
          binding.above(
              rel,
              new Op.Limit(ordered.limit(), expressions.bind(ordered.bounds(), scope)),
              ordered.range());
      binding.leniency--;
    }
    if (expressions.hasAggregates || expressions.hasWindows || expressions.hasRowMakers) {
      binding.giveUp("an aggregate or a window orders or limits a whole query", ordered.range());
    }
    return new Table(rel, table.shapedBy());
  }

  /** Engines also let the keys name what is inside the query, so no name here is an error. */
  private Rel sorted(
      Table table, Query.Ordered ordered, ExpressionBinder expressions, @Nullable Scope outer) {
    binding.wholeInputs.addAll(table.shapedBy());
    Entries columns = Entries.of(table.rel().columns(), "");
    binding.leniency++;
    binding.depth++;
    Scope scope = new Scope(Scope.Kind.COLUMNS, columns, List.of(), binding.depth, outer);
    List<Scalar.SortKey> keys =
        Ordering.keys(ordered.order(), columns, scope, expressions, binding);
    binding.depth--;
    binding.leniency--;
    return binding.above(table.rel(), new Op.Sort(keys), ordered.range());
  }

  private Table values(Query.Values values, @Nullable Scope outer) {
    binding.depth++;
    ExpressionBinder expressions = new ExpressionBinder(binding, this, List.of());
    Scope scope = new Scope(Scope.Kind.COLUMNS, new Entries(), List.of(), binding.depth, outer);
    List<List<Scalar>> columns = new ArrayList<>();
    for (List<Expr> written : values.rows()) {
      List<Expr> row = fieldsOf(written);
      if (!columns.isEmpty() && row.size() != columns.size()) {
        binding.giveUp("the rows of VALUES differ in length", values.range());
      }
      for (int i = 0; i < row.size(); i++) {
        if (i == columns.size()) {
          columns.add(new ArrayList<>());
        }
        columns.get(i).add(expressions.bind(row.get(i), scope));
      }
    }
    if (expressions.hasAggregates || expressions.hasWindows || expressions.hasRowMakers) {
      binding.giveUp("VALUES has an aggregate or a window", values.range());
    }
    List<Slot> slots = new ArrayList<>();
    for (List<Scalar> column : columns) {
      String name =
          switch (binding.grammar) {
            case DUCKDB -> "col" + slots.size();
            case POSTGRES -> "column" + (slots.size() + 1);
            case SPARK -> "col" + (slots.size() + 1);
            case TRINO -> null;
          };
      slots.add(binding.slot(name, new Scalar.Merged(column), values.range()));
    }
    binding.depth--;
    return new Table(
        binding.rel(new Op.Values(values.rows().size()), List.of(), slots, values.range()),
        Set.of());
  }

  /** Some engines spread a lone row over the columns. */
  private List<Expr> fieldsOf(List<Expr> row) {
    if (row.size() == 1 && binding.has(Trait.ALIASES_NAME_EVERY_COLUMN)) {
      if (row.get(0) instanceof Expr.Call call
          && call.name().get(0).text().equalsIgnoreCase("row")) {
        return call.arguments();
      } else if (row.get(0) instanceof Expr.Cast cast
          ? cast.type().startsWith("row")
          : row.get(0) instanceof Expr.Column) {
        binding.giveUp("a row of VALUES may be several columns", row.get(0).range());
      }
    }
    return row;
  }
}
