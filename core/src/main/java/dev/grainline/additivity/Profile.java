package dev.grainline.additivity;

import dev.grainline.aggregate.Fold;
import dev.grainline.engine.TimeSql;
import dev.grainline.model.Declared;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** What is known, with no warehouse, of how a relation's numbers add up. It is immutable. */
public final class Profile {
  public static final Profile UNKNOWN =
      new Profile(Map.of(), Quantity.PLAIN, Quantity.PLAIN, List.of(), Optional.empty(), Map.of());

  /**
   * The columns that are known to be there, and what was nested in them, as {@code array[]field}.
   */
  final Map<String, Quantity> columns;

  /** Any other column. */
  final Quantity other;

  /** The number 1 in each row, which a count adds up. */
  final Quantity rows;

  final List<Claim> claims;

  /** What makes the rows of a partition unique. */
  final Optional<Set<String>> key;

  /** The fields of the elements of arrays and maps; none for an array of scalars. */
  final Map<String, Set<String>> elements;

  Profile(
      Map<String, Quantity> columns,
      Quantity other,
      Quantity rows,
      List<Claim> claims,
      Optional<Set<String>> key,
      Map<String, Set<String>> elements) {
    this.columns = columns;
    this.other = other;
    this.rows = rows;
    this.claims = claims.stream().distinct().toList();
    this.key = key;
    this.elements = elements;
  }

  /** Whether a column is an aggregate, or was declared to be one. */
  public boolean isMeasure(String column) {
    return quantity(ColumnSets.of(column)).isMeasure();
  }

  /** Its measures, without those that are only another's state. */
  public List<String> measures() {
    return columns.keySet().stream()
        .filter(
            name ->
                isMeasure(name) && !name.endsWith(Fold.STATE) && !name.contains(ColumnSets.SLOT))
        .toList();
  }

  /** With the columns that a source or a model lists. */
  public Profile listing(Declared declared) {
    Map<String, Quantity> known = new LinkedHashMap<>(columns);
    declared.columns().forEach(column -> known.putIfAbsent(ColumnSets.of(column.name()), other));
    Map<String, Set<String>> fields = new HashMap<>(elements);
    for (Column column : declared.typedColumns()) {
      if (column.type() instanceof SqlType.MapOf) {
        fields.put(ColumnSets.of(column.name()), Set.of("key", "value"));
      } else if (column.type() instanceof SqlType.ArrayOf array) {
        fields.put(
            ColumnSets.of(column.name()),
            array.element() instanceof SqlType.RowOf row
                ? ColumnSets.of(Column.names(row.fields()))
                : Set.of());
      }
    }
    return new Profile(known, other, rows, claims, key, fields);
  }

  /** With a grain that is tested, within partitions of this size. */
  public Profile keyed(List<String> grain, Optional<PartitionSize> size) {
    Set<String> unique =
        size.isPresent()
            ? ColumnSets.minus(ColumnSets.of(grain), ColumnSets.DS)
            : ColumnSets.of(grain);
    Profile keyed = each(quantity -> quantity.each(each -> each.keyed(unique, size.isPresent())));
    List<Claim> all = new ArrayList<>(claims);
    if (unique.size() == 1) {
      all.add(new Claim(unique.iterator().next(), Claim.ANY, Stay.of(size)));
    }
    return new Profile(keyed.columns, keyed.other, rows, all, Optional.of(unique), elements);
  }

  /** With an {@code expr} column. In a rollup, any expression of measures is recomputed. */
  public Profile computing(String name, Template sql, boolean isRollup) {
    Term code = Term.of(sql);
    Quantity value = value(code).orElse(rows);
    Map<String, String> operands = new TreeMap<>();
    code.names().stream()
        .filter(each -> columns.containsKey(each) || each.equals(TimeSql.DS))
        .forEach(each -> operands.put(each, each));
    if (operands.keySet().stream().anyMatch(this::isMeasure)
        && (isRollup || value.has(NonAdditiveReason.Intensive.class))) {
      value =
          new Quantity(
              new Quantity.Formula(sql, operands),
              arithmetic().isFlag(code)
                  ? List.of()
                  : List.of(
                      NonAdditiveReason.always(
                          new NonAdditiveReason.Intensive("an expr of measures"))));
    } else {
      value = value.derived();
    }
    List<Claim> all = new ArrayList<>(claims);
    all.addAll(Shaping.claimsOf(this, ColumnSets.of(name), code));
    return with(ColumnSets.of(name), value).claiming(all);
  }

  Quantity quantity(String column) {
    return columns.getOrDefault(column, other);
  }

  /** What an expression over its rows is; nothing if it is a constant, a flag or not understood. */
  Optional<Quantity> value(Term expression) {
    return arithmetic().of(expression);
  }

  Profile with(String column, Quantity quantity) {
    Map<String, Quantity> all = new LinkedHashMap<>(columns);
    all.put(column, quantity);
    return new Profile(all, other, rows, claims, key, elements);
  }

  Profile claiming(List<Claim> all) {
    return new Profile(columns, other, rows, all, key, elements);
  }

  Profile withKey(Optional<Set<String>> unique) {
    return new Profile(columns, other, rows, claims, unique, elements);
  }

  Profile each(UnaryOperator<Quantity> change) {
    Map<String, Quantity> all = new LinkedHashMap<>(columns);
    all.replaceAll((name, quantity) -> change.apply(quantity));
    return new Profile(all, change.apply(other), change.apply(rows), claims, key, elements);
  }

  private Arithmetic arithmetic() {
    // In a.b, a is a column of rows if there is such a column, and else the input's name.
    return new Arithmetic(
        name ->
            name.qualifier()
                .filter(columns::containsKey)
                .map(first -> quantity(first).derived())
                .orElseGet(() -> quantity(name.column().orElseThrow())));
  }
}
