package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Functions.Group;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the items of one SELECT, and names them as the engine does. */
final class Items {
  private static final Set<String> PLAINLY_NAMED = Set.of("sum", "min", "max", "avg", "count");

  final Entries all = new Entries();

  /** The items that other items and clauses may name. */
  final Entries aliases = new Entries();

  private final Binding binding;
  private final ExpressionBinder expressions;

  Items(Binding binding, ExpressionBinder expressions) {
    this.binding = binding;
    this.expressions = expressions;
  }

  void add(Syntax.Item item, Scope scope) {
    Stars stars = expressions.stars;
    if (item.value() instanceof Expr.Star star) {
      if (!item.aliases().isEmpty()) {
        binding.giveUp("a star has an alias", item.range());
      }
      stars.expand(star, scope, stars.shapedBy).forEach(this::add);
      return;
    }
    if (item.value() instanceof Expr.Operation operation
        && item.aliases().isEmpty()
        && Stars.isFiltered(operation)) {
      stars.filtered(operation, scope).forEach(this::add);
      return;
    }
    String alias = item.aliases().isEmpty() ? null : binding.spell(item.aliases().get(0));
    for (Entry turn : stars.repeat(item.value(), scope)) {
      Scalar value = turn.value();
      if (turn.name() != null) {
        String name = alias == null ? turn.name() : alias.replace("\\0", turn.name());
        if (name.contains("\\")
            || Scalars.has(value, part -> Scalars.is(part, Scalar.Kind.SET_RETURNING))) {
          binding.giveUp("it is not known how COLUMNS names its columns", item.range());
        }
        Entry entry = Entry.item(name, value, alias != null, item.range());
        all.add(entry);
        aliases.add(entry);
      } else if (item.aliases().size() > 1) {
        for (Name each : item.aliases()) {
          add(
              Entry.item(
                  each.text(),
                  Scalars.operator("part " + item.aliases().indexOf(each), List.of(value)),
                  true,
                  item.range()));
        }
      } else if (value instanceof Scalar.Call call && mayBeManyColumns(call, alias != null)) {
        addColumnsOf(call, alias, item.range());
      } else {
        add(
            Entry.item(
                alias == null ? name(item.value(), true) : alias,
                value,
                alias != null,
                item.range()));
      }
    }
  }

  private void add(Entry entry) {
    all.add(entry);
    // An engine may take the name of a struct's field for an alias.
    if (entry.isAliased()
        || (entry.name() != null
            && entry.value() instanceof Scalar.Call call
            && call.name().startsWith("."))) {
      aliases.add(entry);
    }
  }

  private boolean mayBeManyColumns(Scalar.Call call, boolean hasAlias) {
    if (binding.grammar == Grammar.SPARK) {
      return !hasAlias
          && (call.kind() == Scalar.Kind.SET_RETURNING || call.kind() == Scalar.Kind.UNKNOWN);
    }
    if (binding.grammar != Grammar.DUCKDB || call.kind() != Scalar.Kind.SET_RETURNING) {
      return false;
    }
    if (!call.name().equals("unnest") && !call.name().equals("unlist")) {
      return false;
    }
    return call.arguments().size() != 1 || !isList(call.arguments().get(0));
  }

  private boolean isList(Scalar value) {
    Scalar at = value;
    while (at instanceof Scalar.Ref ref && ref.slot().type() == null) {
      binding.spend(1);
      at = ref.slot().value();
    }
    return binding.types.of(at) instanceof SqlType.ArrayOf
        || (at instanceof Scalar.Cast cast && cast.type().endsWith("]"))
        || (at instanceof Scalar.Call call && binding.functions.is(call.name(), Group.LIST))
        || (at instanceof Scalar.Aggregate list && binding.functions.is(list.name(), Group.LIST));
  }

  /** An alias is taken to be kept, though it is lost if the argument turns out to be a struct. */
  private void addColumnsOf(Scalar.Call call, @Nullable String alias, Range range) {
    if (call.arguments().size() == 1
        && binding.grammar == Grammar.DUCKDB
        && binding.types.of(call.arguments().get(0)) instanceof SqlType.RowOf) {
      all.addAll(expressions.stars.fields(call.arguments().get(0), range));
      return;
    }
    if (alias != null && call.arguments().size() == 1) {
      add(Entry.item(alias, call, true, range));
    } else if (alias != null) {
      aliases.add(Entry.item(alias, call, true, range));
    }
    add(Entry.rest(call, range));
  }

  /** The name that the engine gives an item with no alias, or null if that is not known. */
  private @Nullable String name(Expr expr, boolean isWhole) {
    if (expr instanceof Expr.Column column) {
      String kept = expressions.resolver.spelling();
      Name last = column.parts().get(column.parts().size() - 1);
      if (kept == null
          && binding.functions.isBare(last)
          && binding.grammar != Grammar.POSTGRES
          && binding.grammar != Grammar.DUCKDB) {
        return null;
      }
      return kept != null && binding.grammar == Grammar.DUCKDB && kept.equalsIgnoreCase(last.text())
          ? kept
          : binding.spell(last);
    }
    return switch (binding.grammar) {
      case DUCKDB -> spelledOut(expr);
      case POSTGRES -> borrowed(expr, isWhole);
      case TRINO ->
          expr instanceof Expr.Field field && name(field.value(), false) != null
              ? field.name().text()
              : null;
      case SPARK -> null;
    };
  }

  private @Nullable String spelledOut(Expr expr) {
    if (!(expr instanceof Expr.Call call)
        || call.name().size() > 1
        || call.arguments().size() > 1
        || call.isDistinct()
        || !call.modifiers().isEmpty()
        || call.filter() != null
        || call.over() != null
        || !call.order().isEmpty()) {
      return null;
    }
    String function = Entries.key(call.name().get(0).text());
    if (call.arguments().isEmpty()) {
      return function.equals("count") ? "count_star()" : null;
    }
    if (!PLAINLY_NAMED.contains(function)
        || !(call.arguments().get(0) instanceof Expr.Column column)) {
      return null;
    }
    List<String> parts = new ArrayList<>();
    for (Name part : column.parts()) {
      if (part.isQuoted()
          || !part.text().chars().allMatch(c -> c < 128 && c != '$')
          || binding.functions.is(Entries.key(part.text()), Group.KEYWORD)) {
        return null;
      }
      parts.add(part.text());
    }
    return function + "(" + String.join(".", parts) + ")";
  }

  private @Nullable String borrowed(Expr expr, boolean isWhole) {
    if (expr instanceof Expr.Field field) {
      return binding.spell(field.name());
    } else if (expr instanceof Expr.Cast cast) {
      return name(cast.value(), false);
    } else if (expr instanceof Expr.Call call) {
      String name = binding.spell(call.name().get(call.name().size() - 1));
      return name.equals("trim") || name.equals("collation") ? null : name;
    } else if (expr instanceof Expr.Operation operation && operation.operator().startsWith("[")) {
      return name(operation.operands().get(0), false);
    }
    boolean isAnonymous =
        (expr instanceof Expr.Literal literal
                && literal.kind() != Expr.Literal.Kind.BOOLEAN
                && !Character.isLetter(literal.text().charAt(0)))
            || (expr instanceof Expr.Operation operation
                && !Character.isLetter(operation.operator().charAt(0)));
    return isWhole && isAnonymous ? "?column?" : null;
  }
}
