package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Binds the FROM of one SELECT. */
final class FromBinder {
  private final Binding binding;
  private final QueryBinder queries;
  private final @Nullable Scope outer;
  private int places;

  FromBinder(Binding binding, QueryBinder queries, @Nullable Scope outer) {
    this.binding = binding;
    this.queries = queries;
    this.outer = outer;
  }

  Joined bind(@Nullable From from, Range select) {
    if (from == null) {
      return new Joined(
          binding.rel(new Op.Values(1), List.of(), List.of(), select), new Entries(), List.of());
    }
    return bind(from, null, outer);
  }

  /**
   * Binds a relation.
   *
   * @param lateral the relations before it, and behind them the enclosing queries
   */
  private Joined bind(From from, From.@Nullable Aliased as, @Nullable Scope lateral) {
    String alias = as == null || as.alias() == null ? null : as.alias().text();
    List<Name> names = as == null ? List.of() : as.columns();
    if (from instanceof From.Table table) {
      return table(table, alias, names);
    } else if (from instanceof From.Derived derived) {
      boolean isLateral = derived.isLateral() || binding.has(Trait.IMPLICIT_LATERAL);
      Table table = queries.bind(derived.query(), isLateral ? lateral : outer);
      return mention(table, alias == null ? "" : alias, names, from.range());
    } else if (from instanceof From.Function function) {
      return new TableFunctions(binding, queries, function)
          .bind(alias, names, lateral, this::placed);
    } else if (from instanceof From.Sample sample) {
      Joined input = bind(sample.input(), as, lateral);
      binding.effects.add(new Effect(Effect.Kind.VOLATILE, "sample", sample.range()));
      Op op = new Op.Opaque("sample " + sample.clause(), List.of());
      return new Joined(
          binding.above(input.rel(), op, sample.range()), input.columns(), input.sources());
    } else if (as != null) {
      Joined inner = bind(from, null, lateral);
      List<Slot> slots = new ArrayList<>();
      for (Entry entry : inner.columns().all()) {
        slots.add(binding.slot(entry.name(), entry.value(), entry.range()).rest(entry.omissions()));
      }
      Rel rel = binding.rel(new Op.Project(), List.of(inner.rel()), slots, from.range());
      return mention(
          new Table(rel, inner.shapedBy()), alias == null ? "" : alias, names, from.range());
    } else if (from instanceof From.Aliased aliased) {
      return bind(aliased.input(), aliased, lateral);
    } else if (from instanceof From.Join join) {
      Joined left = bind(join.left(), null, lateral);
      Scope before = left.scope(binding.depth, lateral);
      Joined right = bind(join.right(), null, before);
      return new Joins(binding, queries, join, left, right).bind(before.isRead, lateral);
    } else if (from instanceof From.Pivot pivot) {
      Table table =
          new Pivots(binding, queries, bind(pivot.input(), null, lateral), outer).pivot(pivot);
      return mention(table, "", List.of(), from.range());
    } else if (from instanceof From.Unpivot unpivot) {
      Table table =
          new Pivots(binding, queries, bind(unpivot.input(), null, lateral), outer)
              .unpivot(unpivot);
      return mention(table, "", List.of(), from.range());
    }
    return Joined.of(binding.unknown("a relation is missing", from.range()), "", false, Set.of());
  }

  private Joined table(From.Table table, @Nullable String alias, List<Name> names) {
    List<Name> parts = table.name();
    String last = parts.get(parts.size() - 1).text();
    Table cte = table.isTag() || parts.size() > 1 ? null : queries.cte(parts.get(0));
    if (cte != null) {
      return mention(cte, alias == null ? last : alias, names, table.range());
    }
    Read read = Reads.of(table, alias != null);
    binding.reads.add(read);
    Relation relation = binding.catalog.relation(read.name(), table.isTag());
    List<Slot> slots = new ArrayList<>(relation.columns().size() + 1);
    for (Relation.Attribute column : relation.columns()) {
      Scalar stored = new Scalar.Stored(new InputColumn(relation.name(), column.name()));
      slots.add(binding.slot(column.name(), stored, column.type(), table.range()));
    }
    if (relation.isOpen()) {
      slots.add(binding.rest(new Scalar.Stored(InputColumn.any(relation.name())), table.range()));
    }
    if (!table.version().isEmpty()) {
      binding.giveUp("another version of a table may have other columns", table.range());
    }
    Rel scan =
        placed(binding.rel(new Op.Scan(relation, table.isTag()), List.of(), slots, table.range()));
    boolean isOwn = table.isTag() && parts.size() == 1;
    String name =
        alias != null
            ? alias
            : isOwn ? relation.name().substring(relation.name().indexOf('.') + 1) : last;
    Set<String> shapedBy = Set.of(relation.name());
    List<String> tagNames = new ArrayList<>();
    if (table.isTag() && alias == null) {
      tagNames.addAll(List.of(name, last));
      tagNames.addAll(binding.catalog.otherNames(read.name()));
    }
    return names.isEmpty()
        ? Joined.of(scan, name, alias == null, shapedBy, tagNames)
        : mention(new Table(scan, shapedBy), name, names, table.range());
  }

  private Joined mention(Table table, String name, List<Name> names, Range range) {
    return Joined.of(placed(queries.renamed(table, names, range)), name, false, table.shapedBy());
  }

  private Rel placed(Rel rel) {
    binding.places.put(rel, binding.depth + "." + places++);
    return rel;
  }
}
