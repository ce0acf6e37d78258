package dev.grainline.additivity;

import dev.grainline.aggregate.Fold;
import dev.grainline.internal.Internal;
import dev.grainline.model.Declared;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What is known, with no warehouse, of how a relation's numbers add up. It is immutable. */
public final class Profile {
  public static final Profile UNKNOWN =
      new Profile(Map.of(), Quantity.PLAIN, Quantity.PLAIN, List.of(), List.of(), true);

  /** The columns that are known to be there. */
  final Map<String, Quantity> columns;

  /** Any other column. */
  final Quantity other;

  /** The number 1 in each row, which a count adds up. */
  final Quantity rows;

  final List<Claim> claims;

  /** Each set of columns that is unique in the whole relation. */
  final List<Set<String>> keys;

  /** Whether it may have columns that are not known. */
  final boolean isOpen;

  Profile(
      Map<String, Quantity> columns,
      Quantity other,
      Quantity rows,
      List<Claim> claims,
      List<Set<String>> keys,
      boolean isOpen) {
    this.columns = columns;
    this.other = other;
    this.rows = rows;
    this.claims = claims;
    this.keys = keys;
    this.isOpen = isOpen;
  }

  /** Of rows that come from outside the project, each of which is a thing of its own. */
  @Internal
  public static Profile ofSource(String name) {
    Function<String, Quantity> plain = column -> Quantity.PLAIN.with(Traits.ofSource(name, column));
    return new Profile(
        Map.of(), plain.apply(ColumnSets.OTHERS), plain.apply(""), List.of(), List.of(), true);
  }

  /** Whether a column is an aggregate, or was declared to be one. */
  public boolean isMeasure(String column) {
    return quantity(ColumnSets.of(column)).isMeasure();
  }

  /** Its measures, without those that are only another's state. */
  public List<String> measures() {
    return columns.keySet().stream()
        .filter(name -> isMeasure(name) && !name.endsWith(Fold.STATE))
        .toList();
  }

  /** With the columns that a source or a model lists. */
  public Profile listing(Declared declared) {
    Set<String> listed = new LinkedHashSet<>();
    declared.columns().forEach(column -> listed.add(ColumnSets.of(column.name())));
    Profile knowing = knowing(listed);
    Map<String, Quantity> known = new LinkedHashMap<>(knowing.columns);
    listed.forEach(
        name -> known.computeIfPresent(name, (unused, it) -> it.with(it.traits().inferred(false))));
    for (Column column : declared.typedColumns()) {
      known.computeIfPresent(
          ColumnSets.of(column.name()), (unused, quantity) -> typed(quantity, column.type()));
    }
    return knowing.withColumns(known);
  }

  /** With a grain that is tested, within partitions of this size. */
  public Profile keyed(List<String> grain, Optional<PartitionSize> size) {
    Set<String> key = ColumnSets.of(grain);
    Set<String> unique = size.isPresent() ? ColumnSets.minus(key, ColumnSets.DS) : key;
    Profile keyed = uniqueBy(size.isPresent() ? ColumnSets.plus(key, ColumnSets.DS) : key);
    return unique.size() == 1
        ? keyed.alsoClaiming(List.of(new Claim(unique.iterator().next(), Claim.ANY, Stay.of(size))))
        : keyed;
  }

  /** With an {@code expr} column. In a rollup, any expression of measures is recomputed. */
  public Profile computing(String name, Template sql, boolean isRollup) {
    return Shaping.computing(this, ColumnSets.of(name), sql, isRollup, Sums.UNHEARD);
  }

  Quantity quantity(String column) {
    Quantity known = columns.get(column);
    return known != null ? known : other.with(other.traits().named(column));
  }

  /** The marks among its columns, which have one value wherever a query is evaluated. */
  Set<String> marks() {
    Set<String> marks = new TreeSet<>();
    for (String name : columns.keySet()) {
      if (ColumnSets.isMark(name)) {
        marks.add(ColumnSets.of(name));
      }
    }
    return marks;
  }

  /** All its columns, as the owner of a value that is copied with its row. */
  Set<String> wholeRow() {
    return ColumnSets.plus(columns.keySet(), isOpen ? Set.of(ColumnSets.OTHERS) : Set.of());
  }

  /** Whether any of its columns is a measure, or may be counted twice. */
  boolean hasFacts() {
    return Stream.concat(columns.values().stream(), Stream.of(other, rows))
        .anyMatch(each -> each.isMeasure() || !each.flattened().hazards().isEmpty());
  }

  /** Once something has named these columns, and so shown that they are there. */
  Profile knowing(Collection<String> names) {
    if (columns.keySet().containsAll(names)) {
      return this;
    }
    Map<String, Quantity> all = new LinkedHashMap<>(columns);
    names.forEach(name -> all.putIfAbsent(name, quantity(name)));
    Set<String> found = ColumnSets.minus(all.keySet(), columns.keySet());
    Set<String> owned = ColumnSets.minus(found, ColumnSets.DS);
    return withColumns(all)
        .map(
            hazard ->
                hazard.owner().contains(ColumnSets.OTHERS)
                    ? hazard.ownedBy(ColumnSets.plus(hazard.owner(), owned))
                    : hazard);
  }

  /** With a key, and without the hazards that it rules out. */
  Profile uniqueBy(Set<String> key) {
    List<Set<String>> all = new ArrayList<>(List.of(key));
    all.addAll(keys);
    return knowing(key).withKeys(ColumnSets.least(all)).settled();
  }

  /**
   * Without the hazards that its keys rule out. A key that is only declared may be a number for
   * each row, so it does not say that a level stands once.
   */
  Profile settled() {
    Function<Hazard, Optional<Hazard>> keyed =
        once(
            hazard ->
                hazard.isOfTime() && hazard.verdict() == Hazard.Verdict.WRONG
                    ? Optional.of(hazard)
                    : hazard.keyed(keys));
    return keys.isEmpty() ? this : each(quantity -> quantity.eachOwn(keyed));
  }

  /** Among rows of which this is known. */
  Profile given(List<Dependency> known) {
    return known.isEmpty()
        ? this
        : eachHazard(hazard -> hazard.given(known)).withKeys(Dependency.alternatives(keys, known));
  }

  /** With other names for its columns in all that is said of them. The columns stay as they are. */
  Profile mentioning(Renaming renaming) {
    Function<Hazard, Optional<Hazard>> renamed =
        once(hazard -> Optional.of(hazard.renamed(renaming)));
    return each(quantity -> quantity.each(renamed).natureRenamed(renaming))
        .withKeys(renaming.ofAll(keys))
        .claiming(Claim.renamed(claims, renaming));
  }

  /** With only some columns and its marks, from a map of their new names to their old ones. */
  Profile selecting(Map<String, String> oldNames) {
    Profile known = knowing(oldNames.values());
    Map<String, Quantity> selected = new HashMap<>();
    oldNames.values().forEach(old -> selected.put(old, known.quantity(old)));
    Profile renamed = known.withColumns(selected).mentioning(Renaming.from(oldNames));
    Map<String, Quantity> all = new LinkedHashMap<>();
    oldNames.forEach((name, old) -> all.put(name, renamed.quantity(old)));
    marks().forEach(mark -> all.put(mark, Quantity.PLAIN));
    return new Profile(all, renamed.rows, renamed.rows, renamed.claims, renamed.keys, false);
  }

  Profile with(String column, Quantity quantity) {
    Map<String, Quantity> all = new LinkedHashMap<>(columns);
    all.put(column, quantity);
    return withColumns(all);
  }

  Profile withColumns(Map<String, Quantity> all) {
    return new Profile(all, other, rows, claims, keys, isOpen);
  }

  Profile withOther(Quantity quantity) {
    return new Profile(columns, quantity, rows, claims, keys, true);
  }

  Profile withRows(Quantity quantity) {
    return new Profile(columns, other, quantity, claims, keys, isOpen);
  }

  Profile withKeys(List<Set<String>> all) {
    return new Profile(columns, other, rows, claims, all, isOpen);
  }

  Profile claiming(List<Claim> all) {
    return new Profile(columns, other, rows, List.copyOf(new LinkedHashSet<>(all)), keys, isOpen);
  }

  Profile alsoClaiming(List<Claim> more) {
    return more.isEmpty() ? this : claiming(Stream.concat(claims.stream(), more.stream()).toList());
  }

  Profile each(UnaryOperator<Quantity> change) {
    return eachColumn(change).withRows(change.apply(rows));
  }

  @SuppressWarnings(
      "ReferenceEquality") // Most changes leave most columns alone, and copying is slow.
  Profile eachColumn(UnaryOperator<Quantity> change) {
    Map<String, Quantity> all = columns;
    for (Map.Entry<String, Quantity> column : columns.entrySet()) {
      Quantity changed =
          ColumnSets.isMark(column.getKey()) ? column.getValue() : change.apply(column.getValue());
      if (changed != column.getValue()) {
        all = all == columns ? new LinkedHashMap<>(columns) : all;
        all.put(column.getKey(), changed);
      }
    }
    return new Profile(all, change.apply(other), rows, claims, keys, isOpen);
  }

  Profile eachHazard(Function<Hazard, Optional<Hazard>> change) {
    Function<Hazard, Optional<Hazard>> once = once(change);
    return each(quantity -> quantity.each(once));
  }

  Profile map(UnaryOperator<Hazard> change) {
    return eachHazard(hazard -> Optional.of(change.apply(hazard)));
  }

  /** Most columns have the very same hazards. */
  private static Function<Hazard, Optional<Hazard>> once(
      Function<Hazard, Optional<Hazard>> change) {
    IdentityHashMap<Hazard, Optional<Hazard>> changed = new IdentityHashMap<>(4);
    return hazard -> changed.computeIfAbsent(hazard, change);
  }

  private static Quantity typed(Quantity quantity, SqlType type) {
    List<String> names = List.of();
    if (type instanceof SqlType.MapOf) {
      names = List.of("key", "value");
    } else if (type instanceof SqlType.ArrayOf array) {
      names =
          array.element() instanceof SqlType.RowOf row
              ? Column.names(row.fields())
              : List.of(Quantity.ELEMENT);
    }
    Map<String, Quantity> fields = new LinkedHashMap<>(quantity.fields());
    for (String name : fields.isEmpty() ? ColumnSets.of(names) : Set.<String>of()) {
      Stream<Traits.Origin> origins =
          quantity.traits().origins().stream().map(each -> each.named(each.column() + "." + name));
      fields.put(
          name, Quantity.PLAIN.as(quantity.derived().nature()).with(Traits.NONE.from(origins)));
    }
    return quantity.holding(fields).with(quantity.traits().typed(Optional.of(type)));
  }
}
