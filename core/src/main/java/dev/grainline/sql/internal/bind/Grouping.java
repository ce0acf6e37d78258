package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The keys of one SELECT's GROUP BY, and the rewriting of its expressions in terms of groups. */
final class Grouping {
  private final Binding binding;
  private final ExpressionBinder expressions;
  private final Map<Scalar, Slot> keys = new LinkedHashMap<>();
  private final Map<Scalar, Slot> aggregates = new LinkedHashMap<>();
  private final Map<Slot, Integer> positions = new HashMap<>();
  private final List<Scalar> ungrouped = new ArrayList<>();
  private final Range range;
  private String sets = "";
  private boolean hasComputedKeys;

  /** Whether a column that is in no key becomes one. */
  private boolean takesAnyColumn;

  Grouping(Binding binding, ExpressionBinder expressions, Range range) {
    this.binding = binding;
    this.expressions = expressions;
    this.range = range;
  }

  void byEveryOtherColumn() {
    takesAnyColumn = true;
  }

  /** GROUP BY ALL. */
  void byAll(Entries items) {
    for (Entry item : items.all()) {
      Scalar value = item.value();
      if (Scalars.has(
          value, part -> part instanceof Scalar.Aggregate || part instanceof Scalar.Windowed)) {
        continue;
      }
      if ((item.isRest() && !(value instanceof Scalar.Ref))
          || Scalars.has(
              value, part -> Scalars.is(part, Scalar.Kind.UNKNOWN) || Scalars.spansRows(part))) {
        binding.giveUp("it is not known what GROUP BY ALL groups by", item.range());
      }
      if (Scalars.has(
          value,
          part ->
              Scalars.slot(part) != null || part instanceof Scalar.Subquery || isVolatile(part))) {
        key(value, item.range());
      }
    }
    takesAnyColumn = true;
  }

  private boolean isVolatile(Scalar scalar) {
    return scalar instanceof Scalar.Call call
        && binding.functions.is(call.name(), Functions.Group.VOLATILE);
  }

  void by(Query.GroupBy groupBy, Items items, Scope scope) {
    List<Runnable> last = new ArrayList<>();
    boolean isPlain = groupBy.elements().stream().noneMatch(Grouping::isSets);
    String written = elements(groupBy.elements(), items, scope, isPlain ? last : null);
    last.forEach(Runnable::run);
    sets = isPlain ? "" : (groupBy.isDistinct() ? "distinct " : "") + written;
  }

  private static boolean isSets(Expr element) {
    return element instanceof Expr.Operation operation
        && List.of("rollup", "cube", "grouping sets").contains(operation.operator());
  }

  /** Adds the keys in some elements. Those that may be a column or an alias are left to last. */
  private String elements(
      List<Expr> elements, Items items, Scope scope, @Nullable List<Runnable> last) {
    List<String> written = new ArrayList<>();
    for (Expr element : elements) {
      if (element instanceof Expr.Operation list
          && (isSets(list) || list.operator().equals("row"))) {
        written.add(list.operator() + "(" + elements(list.operands(), items, scope, last) + ")");
        continue;
      }
      if (element instanceof Expr.Call call
          && call.name().get(0).text().equalsIgnoreCase("row")
          && binding.has(Trait.ROWS_ARE_KEY_LISTS)) {
        written.add("row(" + elements(call.arguments(), items, scope, last) + ")");
        continue;
      }
      Scalar position = Ordering.position(element, items.all, binding);
      Scalar value = position == null ? named(element, items, scope) : position;
      if (last != null && element instanceof Expr.Column && value instanceof Scalar.Either either) {
        last.add(() -> key(settled(either), element.range()));
      } else {
        written.add(
            String.valueOf(
                key(
                    value instanceof Scalar.Either either ? settled(either) : value,
                    element.range())));
      }
    }
    return String.join(",", written);
  }

  private Scalar named(Expr element, Items items, Scope scope) {
    boolean takesAliases = binding.has(Trait.ALIASES_IN_GROUP_BY);
    Entries aliases =
        binding.has(Trait.BORROWED_NAMES) ? madeUpToo(items, element, scope) : items.aliases;
    return expressions.bind(
        element, takesAliases ? scope.withAliases(Scope.Kind.ALIASES, aliases) : scope);
  }

  /** The items that a bare key may name, where those include names that the engine made up. */
  private static Entries madeUpToo(Items items, Expr element, Scope scope) {
    return element instanceof Expr.Column && scope.entries.rests().isEmpty()
        ? items.all
        : items.aliases;
  }

  /**
   * Decides between an open relation's column and an alias. If the item is made from a column of
   * that very name, the column exists. If the item needs this key, no such column can exist.
   */
  private Scalar settled(Scalar.Either either) {
    Scalar alias = either.choices().get(either.choices().size() - 1);
    List<Scalar> columns = either.choices().subList(0, either.choices().size() - 1);
    if (!columns.stream().allMatch(Scalar.Unlisted.class::isInstance) || isOuter(alias)) {
      return either;
    }
    if (alias instanceof Scalar.Unlisted same
        && same.name().equals(((Scalar.Unlisted) columns.get(0)).name())) {
      return either;
    }
    if (Scalars.has(alias, part -> columns.contains(part) || Scalars.spansRows(part))) {
      return Scalars.either(columns);
    }
    return isGrouped(alias) ? either : alias;
  }

  private boolean isOuter(Scalar value) {
    Slot slot = Scalars.slot(value);
    return slot != null && slot.depth() != binding.depth;
  }

  private boolean isGrouped(Scalar value) {
    return keys.containsKey(value)
        || (Scalars.slot(value) == null
            ? Scalars.children(value).stream().allMatch(this::isGrouped)
            : isOuter(value));
  }

  private int key(Scalar value, Range at) {
    Slot slot = keys.get(value);
    if (slot == null) {
      if (Scalars.has(value, Scalars::spansRows)) {
        binding.giveUp("GROUP BY has a key that is no value of one row", at);
      }
      Slot column = value instanceof Scalar.Ref ref ? ref.slot() : null;
      slot =
          binding
              .slot(column == null ? null : column.name(), value, at)
              .rest(column == null ? null : column.omissions());
      positions.put(slot, keys.size());
      keys.put(value, slot);
      hasComputedKeys |= Scalars.slot(value) == null;
    }
    return Objects.requireNonNull(positions.get(slot));
  }

  /** An item or a condition, in terms of the keys and the aggregates. */
  Scalar rewrite(Scalar whole) {
    Scalar rewritten = lift(whole);
    for (Scalar column : ungrouped) {
      report(column, column.equals(whole));
    }
    ungrouped.clear();
    return rewritten;
  }

  private Scalar lift(Scalar value) {
    Slot column = Scalars.slot(value);
    Slot key = column != null || hasComputedKeys ? keys.get(value) : null;
    if (key != null) {
      return key.ref();
    } else if (value instanceof Scalar.Aggregate) {
      return aggregate(value, value);
    } else if (column != null) {
      if (takesAnyColumn && !isOuter(value)) {
        key(value, range);
        return lift(value);
      } else if (!isOuter(value)) {
        ungrouped.add(value);
      }
      return value;
    } else if (value instanceof Scalar.Either either) {
      return anyGrouped(either);
    }
    int before = ungrouped.size();
    Scalar lifted = Scalars.map(value, this::lift);
    if (ungrouped.size() > before
        && value instanceof Scalar.Call call
        && call.kind() == Scalar.Kind.UNKNOWN) {
      ungrouped.subList(before, ungrouped.size()).clear();
      if (Scalars.has(call, Scalars::spansRows)) {
        binding.giveUp("it is not known whether " + call.name() + " is an aggregate", range);
      }
      return aggregate(
          new Scalar.Aggregate(call.name(), call.arguments(), false, null, List.of(), ""), call);
    }
    if (value instanceof Scalar.Windowed || Scalars.is(value, Scalar.Kind.SET_RETURNING)) {
      expressions.ranges.put(lifted, expressions.ranges.getOrDefault(value, range));
    }
    return lifted;
  }

  /** Of several meanings, only those that the engine would accept remain. */
  private Scalar anyGrouped(Scalar.Either either) {
    List<Scalar> choices = new ArrayList<>();
    int before = ungrouped.size();
    for (Scalar choice : either.choices()) {
      Scalar lifted = lift(choice);
      if (ungrouped.size() == before) {
        choices.add(lifted);
      }
      ungrouped.subList(before, ungrouped.size()).clear();
    }
    if (choices.isEmpty()) {
      ungrouped.add(either);
      return either;
    }
    return Scalars.either(choices);
  }

  private Scalar aggregate(Scalar call, Scalar written) {
    Slot slot = aggregates.get(call);
    if (slot == null) {
      Scalar value = Scalars.map(call, this::unnested);
      slot = binding.slot(null, value, expressions.ranges.getOrDefault(written, range));
      aggregates.put(call, slot);
    }
    return slot.ref();
  }

  /** Inside an aggregate, a name cannot be the alias of another. */
  private Scalar unnested(Scalar operand) {
    if (operand instanceof Scalar.Either either) {
      List<Scalar> plain = new ArrayList<>(either.choices());
      plain.removeIf(choice -> Scalars.has(choice, Scalars::spansRows));
      return plain.isEmpty() ? operand : Scalars.either(plain);
    }
    if (Scalars.spansRows(operand)) {
      binding.giveUp("an aggregate holds another", range);
    }
    return Scalars.map(operand, this::unnested);
  }

  @SuppressWarnings("ReferenceEquality") // Each mention of a column is a record of its own.
  private void report(Scalar column, boolean isWhole) {
    if (!binding.takesProblems()) {
      return;
    }
    if (!(column instanceof Scalar.Ref ref)
        || ref.slot().name() == null
        || mayBeGrouped(ref, isWhole)) {
      binding.giveUp("it is not known whether a column is grouped", range);
      return;
    }
    binding.spend(binding.references.size() / 16);
    Range at = range;
    for (Reference reference : binding.references) {
      at = reference.value() == column && at == range ? reference.name().range() : at;
    }
    binding.problems.add(Problem.notGrouped(ref.slot().name(), at));
  }

  /** The engine may see that two spellings are one expression, or know a table's key. */
  private boolean mayBeGrouped(Scalar.Ref column, boolean isWhole) {
    if (binding.has(Trait.KEYS_DETERMINE_COLUMNS)
        && !keys.isEmpty()
        && isInOthersTable(column.slot())) {
      return true;
    }
    for (Scalar key : keys.keySet()) {
      binding.spend(1);
      if (Scalars.has(key, column::equals) && (!isWhole || mayBeUnchanged(key, column))) {
        return true;
      }
    }
    return false;
  }

  private boolean isInOthersTable(Slot slot) {
    return slot.value() instanceof Scalar.Stored stored
        && !stored.column().relation().startsWith("ref.");
  }

  private boolean mayBeUnchanged(Scalar key, Scalar.Ref column) {
    if (key instanceof Scalar.Cast) {
      SqlType type = binding.types.of(key);
      return type == null || column.slot().type() == null || type.equals(column.slot().type());
    }
    return key instanceof Scalar.Either
        || (key instanceof Scalar.Call call
            && (call.name().equals("whole row")
                || call.name().startsWith("collate")
                || (call.name().equals("+") && call.arguments().size() == 1)));
  }

  Rel over(Rel input) {
    List<Slot> columns = new ArrayList<>(keys.values());
    columns.addAll(aggregates.values());
    Op op = new Op.Aggregate(List.copyOf(keys.values()), sets, List.copyOf(aggregates.values()));
    return binding.rel(op, List.of(input), columns, range);
  }
}
