package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Binds one SELECT, with its ORDER BY, and stacks its clauses as {@link Op} describes. */
final class SelectBinder {
  private final Binding binding;
  private final QueryBinder queries;
  private final Query.Select select;
  private final ExpressionBinder expressions;
  private final Items items;

  private List<Entry> columns = List.of();
  private @Nullable Scalar having;
  private @Nullable Scalar qualify;
  private List<Scalar> distinctOn = new ArrayList<>();
  private List<Scalar.SortKey> sort = List.of();

  SelectBinder(Binding binding, QueryBinder queries, Query.Select select) {
    this.binding = binding;
    this.queries = queries;
    this.select = select;
    this.expressions = new ExpressionBinder(binding, queries, select.windows());
    this.items = new Items(binding, expressions);
  }

  /**
   * Binds it.
   *
   * @param isExpression whether it stands for a lone expression, in which no column is ungrouped
   */
  Table bind(List<Syntax.Order> order, @Nullable Scope outer, Range range, boolean isExpression) {
    binding.depth++;
    Joined from = new FromBinder(binding, queries, outer).bind(select.from(), select.range());
    Scope scope = from.scope(binding.depth, outer);
    binding.regions.add(new Binding.Region(range, scope));
    Scope aliased = scope.withAliases(Scope.Kind.ALIASES, items.aliases);
    for (Syntax.Item item : select.items()) {
      items.add(item, binding.has(Trait.LATERAL_ALIASES) ? aliased : scope);
    }
    columns = items.all.all();
    Rel rel = from.rel();
    if (select.where() != null) {
      Scope visible = binding.has(Trait.ALIASES_EVERYWHERE) ? aliased : scope;
      rel =
          binding.above(
              rel, new Op.Filter(rowCondition(select.where(), visible)), select.where().range());
    }
    Grouping grouping = grouping(scope, isExpression);
    bindLastClauses(order, scope);
    if (select.groupBy() != null || having != null || expressions.hasAggregates) {
      rewrite(grouping::rewrite);
      rel = filtered(grouping.over(rel), having, select.having());
      having = null;
    }
    rel = project(upToItems(rel));
    binding.depth--;
    Set<String> shapedBy = expressions.stars.shapedBy;
    if (select.isDistinct()
        || select.groupBy() != null
        || !distinctOn.isEmpty()
        || !order.stream().allMatch(key -> key.key() instanceof Expr.Column)) {
      binding.wholeInputs.addAll(shapedBy);
    }
    return new Table(rel, shapedBy);
  }

  private Scalar rowCondition(Expr where, Scope scope) {
    Scalar condition =
        withoutAggregates(
            Scalars.and(new Entries(expressions.stars.repeat(where, scope)).values()));
    if (Scalars.has(condition, Scalars::spansRows)) {
      binding.giveUp("WHERE has an aggregate or a window", where.range());
    }
    return condition;
  }

  /** In WHERE, a name that may be an open relation's column is not an aggregate's alias. */
  private Scalar withoutAggregates(Scalar value) {
    if (!expressions.hasAggregates && !expressions.hasWindows && !expressions.hasRowMakers) {
      return value;
    }
    if (value instanceof Scalar.Either either) {
      List<Scalar> plain = new ArrayList<>(either.choices());
      plain.removeIf(choice -> Scalars.has(choice, Scalars::spansRows));
      return plain.isEmpty() ? value : Scalars.either(plain);
    }
    return Scalars.map(value, this::withoutAggregates);
  }

  private Grouping grouping(Scope scope, boolean isExpression) {
    Grouping grouping = new Grouping(binding, expressions, select.range());
    Query.GroupBy groupBy = select.groupBy();
    if (isExpression) {
      grouping.byEveryOtherColumn();
    } else if (groupBy != null && groupBy.elements().isEmpty()) {
      grouping.byAll(items.all);
    } else if (groupBy != null) {
      grouping.by(groupBy, items, scope);
    }
    return grouping;
  }

  private void bindLastClauses(List<Syntax.Order> order, Scope scope) {
    Scope rivalled = scope.withAliases(Scope.Kind.RIVAL_ALIASES, items.aliases);
    if (select.having() != null) {
      having =
          expressions.bind(select.having(), binding.has(Trait.LATERAL_ALIASES) ? rivalled : scope);
    }
    if (select.qualify() != null) {
      qualify = expressions.bind(select.qualify(), rivalled);
    }
    if (order.isEmpty() && select.distinctOn().isEmpty()) {
      return;
    }
    Entries named = new Entries(items.all.all().stream().filter(item -> !item.isRest()).toList());
    Scope last = scope.withAliases(Scope.Kind.RIVAL_ALIASES, named);
    int doubt = items.all.rests().isEmpty() ? 0 : 1;
    binding.leniency += doubt;
    for (Expr key : select.distinctOn()) {
      distinctOn.addAll(Ordering.values(key, items.all, last, expressions, binding));
    }
    sort = Ordering.keys(order, items.all, last, expressions, binding);
    binding.leniency -= doubt;
  }

  /** Changes every expression that is computed after grouping. */
  private void rewrite(UnaryOperator<Scalar> change) {
    List<Entry> changed = new ArrayList<>(columns.size());
    for (Entry column : columns) {
      changed.add(column.with(change.apply(column.value())));
    }
    columns = changed;
    having = having == null ? null : change.apply(having);
    qualify = qualify == null ? null : change.apply(qualify);
    distinctOn = Scalars.map(distinctOn, change);
    sort = Scalars.mapKeys(sort, change);
  }

  private Rel filtered(Rel input, @Nullable Scalar condition, @Nullable Expr written) {
    return condition == null || written == null
        ? input
        : binding.above(input, new Op.Filter(condition), written.range());
  }

  private Rel upToItems(Rel grouped) {
    Rel rel = grouped;
    if (expressions.hasWindows) {
      List<Slot> functions = hoist(Scalar.Windowed.class::isInstance);
      rel = extended(rel, new Op.Window(functions), functions);
    }
    rel = filtered(rel, qualify, select.qualify());
    qualify = null;
    if (expressions.hasRowMakers) {
      List<Slot> elements = hoist(value -> Scalars.is(value, Scalar.Kind.SET_RETURNING));
      rel = extended(rel, new Op.Unnest(elements), elements);
    }
    if (expressions.hasUnknownCalls) {
      List<Scalar> calls = new ArrayList<>();
      for (Scalar value : computedLast(rel)) {
        Scalars.all(value).stream()
            .filter(part -> Scalars.is(part, Scalar.Kind.UNKNOWN))
            .forEach(calls::add);
      }
      rel =
          calls.isEmpty()
              ? rel
              : binding.above(rel, new Op.Opaque("unknown function", calls), select.range());
    }
    rel = sort.isEmpty() ? rel : binding.above(rel, new Op.Sort(sort), select.range());
    return distinctOn.isEmpty()
        ? rel
        : binding.above(rel, new Op.Distinct(distinctOn), select.range());
  }

  /** The expressions in which a call could change how many rows there are. */
  private List<Scalar> computedLast(Rel rel) {
    List<Scalar> values = new Entries(columns).values();
    sort.forEach(key -> values.add(key.value()));
    values.addAll(distinctOn);
    for (Slot slot : rel.columns()) {
      if (slot.value() instanceof Scalar.Windowed) {
        values.add(slot.value());
      }
    }
    return values;
  }

  /** Gives a slot to each distinct part that passes a test, and puts the slot in its place. */
  private List<Slot> hoist(Predicate<Scalar> test) {
    Map<Scalar, Slot> slots = new LinkedHashMap<>();
    rewrite(value -> hoisted(value, test, slots));
    return List.copyOf(slots.values());
  }

  private Scalar hoisted(Scalar value, Predicate<Scalar> test, Map<Scalar, Slot> slots) {
    Scalar inner = Scalars.map(value, operand -> hoisted(operand, test, slots));
    if (!test.test(value)) {
      return inner;
    }
    Range range = expressions.ranges.getOrDefault(value, select.range());
    return slots.computeIfAbsent(inner, unused -> binding.slot(null, inner, range)).ref();
  }

  private Rel extended(Rel input, Op op, List<Slot> added) {
    List<Slot> all = new ArrayList<>(input.columns());
    all.addAll(added);
    return added.isEmpty() ? input : binding.rel(op, List.of(input), all, added.get(0).range());
  }

  private Rel project(Rel input) {
    List<Slot> slots = new ArrayList<>(columns.size());
    for (Entry column : columns) {
      Slot slot =
          column.isRest()
              ? binding.rest(column.value(), column.range())
              : binding.slot(column.name(), column.value(), column.range());
      slots.add(slot.rest(column.omissions()).aliased(column.isAliased()));
    }
    Rel rel = binding.rel(new Op.Project(), List.of(input), slots, select.range());
    return select.isDistinct()
        ? binding.above(rel, new Op.Distinct(Scalars.refs(slots)), select.range())
        : rel;
  }
}
