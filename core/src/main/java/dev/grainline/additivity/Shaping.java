package dev.grainline.additivity;

import dev.grainline.aggregate.Fold;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    return plus(input, List.of(new Claim(Claim.ANY, TimeSql.DS, Stay.of(Optional.of(size)))));
  }

  /** Untimed rows that each partition reads anew: their key holds in one of those only. */
  public static Profile repeated(Profile input, PartitionSize size) {
    Stay limit = Stay.of(Optional.of(size));
    return input.claiming(
        input.claims.stream()
            .map(claim -> claim.dimension().equals(Claim.ANY) ? claim.atMost(limit) : claim)
            .toList());
  }

  /** Joins to rows whose key is unique in each partition or, if they have none, over all time. */
  public static Profile join(Profile left, boolean isPartitioned, Joined other) {
    Map<String, String> using = lower(other.using());
    Profile right = other.profile();
    Map<String, String> added = new LinkedHashMap<>();
    other
        .columns()
        .ifPresentOrElse(
            listed -> added.putAll(lower(listed)),
            () ->
                right.columns.keySet().stream()
                    .filter(name -> !using.containsValue(name) && !left.columns.containsKey(name))
                    .filter(name -> !name.equals(TimeSql.DS))
                    .forEach(name -> added.put(name, name)));
    Map<String, String> oldNames = new LinkedHashMap<>(using);
    oldNames.putAll(added);
    if (other.sharesDs()) {
      oldNames.put(TimeSql.DS, TimeSql.DS);
    }
    Renaming renaming = Renaming.from(oldNames);
    NonAdditiveReason copy =
        NonAdditiveReason.always(
            new NonAdditiveReason.Copy(
                "the join of " + other.name() + " repeats it in every row that matches",
                Optional.of(using.keySet()),
                other.spansTime()));
    List<NonAdditiveReason> barriers = new ArrayList<>(left.rows.barriers());
    left.key
        .map(key -> copy.keyed(key, isPartitioned))
        .orElse(Optional.of(copy))
        .ifPresent(barriers::add);

    Map<String, Quantity> columns = new LinkedHashMap<>(left.columns);
    Map<String, Set<String>> elements = new HashMap<>(left.elements);
    added.forEach(
        (name, old) -> {
          boolean keepsState = other.columns().isEmpty() || keepsState(added, name);
          Quantity quantity = right.quantity(old).renamed(renaming).plus(barriers);
          columns.put(name, keepsState ? quantity : quantity.withoutState());
          Optional.ofNullable(right.elements.get(old)).ifPresent(each -> elements.put(name, each));
        });
    // Matched on anything more, one entity could find a match in some rows and NULL in others.
    List<Claim> claims = new ArrayList<>(left.claims);
    right.claims.stream()
        .filter(claim -> Set.copyOf(using.values()).equals(Set.of(claim.entity())))
        .filter(claim -> !claim.dimension().equals(Claim.ANY))
        .flatMap(
            claim ->
                claim.renamed(
                    name ->
                        other.columns().isEmpty() && !oldNames.containsValue(name)
                            ? List.of(name)
                            : renaming.of(name)))
        .forEach(claim -> claims.add(claim.atMost(other.steady())));
    return new Profile(columns, left.other, left.rows, claims, left.key, elements);
  }

  public static Profile where(Profile input, Template condition) {
    return pinned(input, Term.of(condition).pinned());
  }

  /** Among the rows in which these columns have one value. */
  public static Profile pinned(Profile input, Set<String> columns) {
    return columns.isEmpty()
        ? input
        : plus(
            input
                .each(quantity -> quantity.pinned(columns))
                .withKey(input.key.map(key -> ColumnSets.minus(key, columns))),
            columns.stream().map(column -> new Claim(Claim.ANY, column, Stay.ALWAYS)).toList());
  }

  /** Replaces the columns by expressions, and by those that are carried over. */
  public static Profile select(Profile input, Map<String, Template> items, List<String> carried) {
    Map<String, Term> code = new LinkedHashMap<>();
    items.forEach((name, sql) -> code.put(ColumnSets.of(name), Term.of(sql)));
    carried.forEach(name -> code.putIfAbsent(ColumnSets.of(name), Term.of(Sql.quote(name))));
    Map<String, String> oldNames = new LinkedHashMap<>();
    code.forEach(
        (name, sql) ->
            sql.column()
                .filter(old -> sql.qualifier().filter(input.columns::containsKey).isEmpty())
                .ifPresent(old -> oldNames.put(name, old)));
    Renaming renaming = Renaming.from(oldNames);

    Map<String, Quantity> columns = new LinkedHashMap<>();
    Map<String, Set<String>> elements = new HashMap<>();
    List<Claim> claims = new ArrayList<>();
    input.claims.forEach(claim -> claim.renamed(renaming).forEach(claims::add));
    code.forEach(
        (name, sql) -> {
          Quantity quantity = input.value(sql).orElse(input.rows).renamed(renaming);
          columns.put(name, keepsState(oldNames, name) ? quantity : quantity.withoutState());
          Optional.ofNullable(oldNames.get(name))
              .map(input.elements::get)
              .ifPresent(fields -> elements.put(name, fields));
          for (Claim claim : claimsOf(input, Claim.ANY, sql)) {
            claim
                .renamed(renaming)
                .forEach(each -> claims.add(new Claim(each.entity(), name, each.stay())));
          }
        });
    Quantity rows = input.rows.renamed(renaming);
    return new Profile(
        columns,
        rows,
        rows,
        claims,
        input.key.flatMap(key -> renaming.ofAll(key).stream().findFirst()),
        elements);
  }

  /** Once {@code ds} names other partitions than it did; windows mean nothing under a new time. */
  public static Profile repartitioned(Profile input, boolean isRetimed) {
    Renaming renaming = Renaming.keeping(column -> !column.equals(TimeSql.DS));
    return input
        .each(quantity -> quantity.renamed(renaming))
        .withKey(Optional.empty())
        .claiming(
            input.claims.stream()
                .filter(claim -> !isRetimed || claim.stay() == Stay.ALWAYS)
                .flatMap(claim -> claim.renamed(renaming))
                .toList());
  }

  /** An expression has one value for as long as all the columns in it have. */
  static List<Claim> claimsOf(Profile input, String name, Term expression) {
    Set<String> read = expression.names();
    if (read.isEmpty() || expression.readsOtherRows()) {
      return List.of();
    }
    return Stream.concat(input.claims.stream().map(Claim::entity), read.stream())
        .distinct()
        .map(
            entity ->
                new Claim(
                    entity,
                    name,
                    read.stream()
                        .map(column -> Claim.longest(input.claims, entity, column))
                        .reduce(Stay.ALWAYS, Stay::and)))
        .filter(claim -> claim.stay() != Stay.NEVER)
        .toList();
  }

  private static boolean keepsState(Map<String, String> oldNames, String name) {
    return oldNames.containsKey(name)
        && (oldNames.get(name) + Fold.STATE).equals(oldNames.get(name + Fold.STATE));
  }

  private static Profile plus(Profile input, List<Claim> more) {
    return input.claiming(Stream.concat(input.claims.stream(), more.stream()).toList());
  }

  private static Map<String, String> lower(Map<String, String> names) {
    Map<String, String> lower = new LinkedHashMap<>();
    names.forEach((name, old) -> lower.put(ColumnSets.of(name), ColumnSets.of(old)));
    return lower;
  }
}
