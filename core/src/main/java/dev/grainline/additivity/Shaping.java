package dev.grainline.additivity;

import static java.util.Objects.requireNonNull;

import dev.grainline.aggregate.Fold;
import dev.grainline.config.Named;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What {@code join}, {@code where} and {@code select} do to a profile. */
public final class Shaping {
  private Shaping() {}

  /**
   * The other side of a join.
   *
   * @param using its matched columns, by the left side's names
   * @param columns the columns that it adds, by their new names; nothing for all of them
   * @param sharesDs whether rows that have one {@code ds} on the left meet one partition of it
   * @param spansTime whether one of its rows meets rows of several partitions
   * @param steady for how long an entity is certain to find a match either always or never
   */
  public record Joined(
      String name,
      Profile profile,
      Map<String, String> using,
      Optional<Map<String, String>> columns,
      boolean sharesDs,
      boolean spansTime,
      Stay steady) {}

  /** As the input of a model, to which each partition is of one {@code ds}. */
  public static Profile partitioned(Profile input, PartitionSize size) {
    return input.alsoClaiming(
        List.of(new Claim(Claim.ANY, TimeSql.DS, Stay.of(Optional.of(size)))));
  }

  /** Untimed rows that each partition reads anew: their key holds in one of those only. */
  public static Profile repeated(Profile input, PartitionSize size) {
    return repeated(input, size, "its input");
  }

  /** As {@link #repeated(Profile, PartitionSize)}, with the name of what is read. */
  @Internal
  public static Profile repeated(Profile input, PartitionSize size, String name) {
    Profile untimed = input.mentioning(Renaming.dropping(TimeSql.DS));
    Map<String, Quantity> columns = new LinkedHashMap<>(untimed.columns);
    columns.remove(TimeSql.DS);
    return Repeating.inEachPartition(
        untimed.withColumns(columns),
        TimeSql.DS,
        Stay.of(Optional.of(size)),
        name + " has no time, and every " + size + " reads all of it again");
  }

  /** Joins to rows. Its keys say whether they are unique in each partition or over all time. */
  public static Profile join(Profile left, boolean isPartitioned, Joined other) {
    return Lookup.join(left, other);
  }

  public static Profile where(Profile input, Template condition) {
    return where(input, condition, TimeSql.DS, Optional.empty());
  }

  /**
   * Among the rows that meet a condition.
   *
   * @param time the column that places them
   * @param longer the length of the reader's partitions, if {@code {{ds}}} is not the rows' own
   */
  @Internal
  public static Profile where(
      Profile input, Template sql, String time, Optional<PartitionSize> longer) {
    Scalar code = RowScope.read(sql);
    Scope scope =
        new RowScope(
            input.columns.keySet(), longer.isPresent() ? ColumnSets.PARTITION : TimeSql.DS);
    Profile rows = input.knowing(ColumnSets.minus(scope.reads(code), Set.of(ColumnSets.PARTITION)));
    Condition condition = new Condition(code, scope, rows);
    List<Claim> moments = new ArrayList<>();
    Set<String> decided = Dependency.closure(Set.of(ColumnSets.PARTITION), condition.dependencies);
    for (String column : ColumnSets.of(List.of(TimeSql.DS, time))) {
      condition
          .samples(column)
          .or(
              () ->
                  longer
                      .filter(unused -> decided.contains(column))
                      .map(size -> Stay.of(Optional.of(size))))
          .ifPresent(stay -> moments.add(new Claim(Claim.ANY, ColumnSets.MOMENT, stay)));
    }
    Profile kept = condition.narrow(rows).alsoClaiming(moments);
    if (condition.fixed().contains(ColumnSets.of(time))) {
      kept = pinned(kept, ColumnSets.DS);
    }
    return longer.isEmpty()
        ? kept
        : kept.mentioning(
            Renaming.ofAnything(
                name -> name.equals(ColumnSets.PARTITION) ? List.of() : List.of(name)));
  }

  /** Among the rows in which these columns have one value. */
  public static Profile pinned(Profile input, Set<String> columns) {
    return input
        .given(List.of(Dependency.fixing(columns)))
        .alsoClaiming(
            columns.stream().map(column -> new Claim(Claim.ANY, column, Stay.ALWAYS)).toList());
  }

  /** Replaces the columns by expressions, and by those that are carried over. */
  public static Profile select(Profile input, Map<String, Template> items, List<String> carried) {
    return select(input, items, carried, new WindowSums("", Optional.empty(), new Diagnostics()));
  }

  /** As {@link #select(Profile, Map, List)}, and reports the sums in windows that are wrong. */
  @Internal
  public static Profile select(
      Profile input,
      Map<String, Template> items,
      List<String> carried,
      String model,
      Optional<Declaration> declaration,
      Diagnostics diagnostics) {
    return select(input, items, carried, new WindowSums(model, declaration, diagnostics));
  }

  private static Profile select(
      Profile input, Map<String, Template> items, List<String> carried, WindowSums sums) {
    Map<String, Scalar> code = new LinkedHashMap<>();
    items.forEach((name, sql) -> code.put(name, RowScope.read(sql)));
    Scope scope = RowScope.of(input);
    Projection projection = new Projection(input, scope);
    projection.spread(code.values(), "unnest in the select of " + sums.model());
    Set<String> read = new TreeSet<>();
    code.values().forEach(value -> read.addAll(scope.reads(value)));
    Map<String, String> oldNames = new LinkedHashMap<>();
    code.forEach(
        (written, value) -> {
          String name = ColumnSets.of(written);
          Sums heard = sums.in(name, requireNonNull(items.get(written)));
          String old = projection.column(value, ColumnSets.numbered(name, 0), heard);
          oldNames.put(name, old);
          // A later item may name this one, where the input has no such column.
          if (read.contains(name) && !projection.rows().columns.containsKey(name)) {
            projection.add(name, RowScope.name(old), Sums.UNHEARD);
          }
        });
    ColumnSets.of(carried).forEach(name -> oldNames.putIfAbsent(name, name));
    Profile selected = projection.rows().selecting(oldNames);
    Map<String, Quantity> columns = new LinkedHashMap<>(selected.columns);
    columns.replaceAll(
        (name, quantity) ->
            (keepsState(oldNames, name) ? quantity : quantity.withoutState())
                .with(quantity.traits().inferred(false)));
    return selected.withColumns(columns);
  }

  /**
   * With columns that are yet to be computed, and so are no owner's, though a key may name them.
   */
  @Internal
  public static Profile awaiting(Profile input, List<String> names) {
    Set<String> computed = ColumnSets.of(names);
    return computed.isEmpty()
        ? input
        : input.map(hazard -> hazard.ownedBy(ColumnSets.minus(hazard.owner(), computed)));
  }

  /** As {@link Profile#computing}, and reports the sums in windows that are wrong. */
  @Internal
  public static Profile computing(
      Profile input,
      Named<Template> column,
      boolean isRollup,
      String model,
      Optional<Declaration> declaration,
      Diagnostics diagnostics) {
    String name = ColumnSets.of(column.name());
    Sums sums = new WindowSums(model, declaration, diagnostics).in(name, column.value());
    return computing(input, name, column.value(), isRollup, sums);
  }

  static Profile computing(Profile input, String name, Template sql, boolean isRollup, Sums sums) {
    Scalar code = RowScope.read(sql);
    Scope scope = RowScope.of(input);
    Map<String, String> operands = new TreeMap<>();
    scope.reads(code).stream()
        .filter(each -> input.columns.containsKey(each) || each.equals(TimeSql.DS))
        .forEach(each -> operands.put(each, each));
    List<Set<String>> keys = input.keys;
    Projection projection = new Projection(input, scope);
    projection.spread(List.of(code), "unnest in the expr of " + name);
    projection.add(name, code, sums);
    Profile rows =
        projection
            .rows()
            .withKeys(
                ColumnSets.least(
                    Stream.concat(keys.stream(), projection.rows().keys.stream()).toList()));
    Quantity value = rows.quantity(name);
    boolean isRecomputed =
        operands.keySet().stream().anyMatch(input::isMeasure)
            && (isRollup
                || value
                    .only(each -> each.verdict() == Hazard.Verdict.WRONG)
                    .has(Hazard.Intensive.class));
    if (isRecomputed) {
      Hazard never =
          Hazard.always(new Hazard.Intensive("an expr of measures"), Hazard.Verdict.WRONG);
      boolean isFlag = new Arithmetic(input, scope, Sums.UNHEARD).isFlag(code);
      value =
          new Quantity(new Quantity.Formula(sql, operands), isFlag ? List.of() : List.of(never))
              .with(value.traits());
    } else {
      value = value.derived().with(value.traits().inferred(false));
    }
    return rows.with(name, value).settled();
  }

  /** Once {@code ds} names other partitions than it did; windows mean nothing under a new time. */
  public static Profile repartitioned(Profile input, boolean isRetimed) {
    return Placing.repartitioned(input, isRetimed);
  }

  /** For a reader that cuts each partition into shorter ones, by the column {@code time}. */
  @Internal
  public static Profile subdivided(Profile input, String time) {
    return Placing.subdivided(input, time);
  }

  /** Of rows that the column {@code time} places, in partitions of this size or else in days. */
  @Internal
  public static Profile placed(Profile input, String time, Optional<PartitionSize> size) {
    return Placing.placed(input, time, size);
  }

  /** An entity that has one value of the column {@code time} is in one partition. */
  @Internal
  public static Profile living(Profile input, String time) {
    return Placing.living(input, time);
  }

  static boolean keepsState(Map<String, String> oldNames, String name) {
    return oldNames.containsKey(name)
        && (oldNames.get(name) + Fold.STATE).equals(oldNames.get(name + Fold.STATE));
  }
}
