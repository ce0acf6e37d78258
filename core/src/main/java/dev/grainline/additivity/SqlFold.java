package dev.grainline.additivity;

import static java.util.Objects.requireNonNull;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.From;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Folds the relational tree of hand-written SQL into a profile, from its scans up. A query that is
 * evaluated for each partition is one relation, in which the partition is one more column.
 */
final class SqlFold {
  /** Hears of each sum and average, by the slot that holds it. */
  interface Judge {
    void taken(Slot slot, Scalar.Aggregate call, Quantity of, Set<String> kept);
  }

  private final String model;
  private final Stay span;
  private final Function<String, Profile> inputs;
  private final Function<Rel, String> places;
  private final Judge judge;
  private final Map<Rel, Profile> profiles = new HashMap<>();

  /** Each column as its own node made it, for the queries inside that name it. */
  private final Map<String, Quantity> made = new HashMap<>();

  private final Set<Slot> closed = new HashSet<>();
  private final Set<Rel> generated = new HashSet<>();

  /** The names that the query reads from columns that are not listed. */
  private final Set<String> unlisted = new TreeSet<>();

  /**
   * Prepares a fold.
   *
   * @param span how long its partitions are; {@link Stay#ALWAYS} if it has none
   * @param places says where a node is written, such as "on line 3 of sales"
   */
  SqlFold(
      String model,
      Stay span,
      Function<String, Profile> inputs,
      Function<Rel, String> places,
      Judge judge) {
    this.model = model;
    this.span = span;
    this.inputs = inputs;
    this.places = places;
    this.judge = judge;
  }

  /** The profile of a query's result, by the names of its columns. */
  Profile of(Bound bound) {
    Set<Slot> seen = new HashSet<>();
    for (Rel rel : bound.nodes()) {
      rel.deciders().forEach(this::noteUnlisted);
      for (Slot slot : rel.columns()) {
        if (seen.add(slot)) {
          noteUnlisted(slot.value());
        }
      }
    }
    for (Rel rel : bound.nodes()) {
      Profile profile = fold(rel);
      profiles.put(rel, profile);
      profile.columns.forEach(made::putIfAbsent);
      boolean readsNothing = rel.op() instanceof Op.Values || rel.op() instanceof Op.Function;
      if (readsNothing || (!rel.inputs().isEmpty() && generated.containsAll(rel.inputs()))) {
        generated.add(rel);
      }
    }
    return result(bound.root().orElseThrow());
  }

  private void noteUnlisted(Scalar root) {
    for (Scalar value : Scalars.all(root)) {
      if (value instanceof Scalar.Unlisted column) {
        unlisted.add(ColumnSets.of(column.name()));
      }
    }
  }

  private Profile fold(Rel rel) {
    Op op = rel.op();
    if (op instanceof Op.Scan scan) {
      return scan(rel, inputs.apply(scan.relation().name()));
    } else if (rel.inputs().isEmpty()) {
      Profile rows =
          scan(
              rel,
              op instanceof Op.Feedback ? untraced(rel, "a recursive query") : Profile.UNKNOWN);
      rows = span == Stay.ALWAYS ? rows : rows.with(ColumnSets.PARTITION, Quantity.PLAIN);
      if (op instanceof Op.Function function
          && function.call() instanceof Scalar.Call call
          && List.of("range", "generate_series").contains(call.name())
          && rel.columns().size() == 1
          && !rel.columns().get(0).isRest()
          && Scope.outerNames(rel).isEmpty()) {
        return rows.uniqueBy(
            ColumnSets.plus(rows.marks(), Set.of(SqlScope.name(rel.columns().get(0)))));
      }
      return op instanceof Op.Values values && values.rows() == 1
          ? rows.withKeys(List.of(rows.marks()))
          : rows;
    } else if (op instanceof Op.Join join) {
      return join(rel, join);
    } else if (op instanceof Op.SetOperation || op instanceof Op.Recursive) {
      return SqlUnions.of(
          rel,
          rel.inputs().stream().map(this::profile).toList(),
          unlisted,
          "the union " + places.apply(rel));
    }
    Profile rows = reading(profile(rel.inputs().get(0)), rel);
    if (op instanceof Op.Alias || op instanceof Op.Project) {
      return project(rel, rows);
    } else if (op instanceof Op.Filter filter) {
      return new Condition(filter.condition(), scope(rows), rows).narrow(rows);
    } else if (op instanceof Op.Aggregate aggregate) {
      return aggregate(rel, aggregate, rows);
    } else if (op instanceof Op.Window window) {
      return extended(rows, window.functions(), rel);
    } else if (op instanceof Op.Unnest unnest) {
      return extended(rows, unnest.elements(), rel);
    } else if (op instanceof Op.Distinct distinct) {
      return distinct(rel, distinct, rows);
    } else if (op instanceof Op.Limit limit) {
      boolean isOne =
          limit.clause().equalsIgnoreCase("limit ?")
              && limit.bounds().get(0) instanceof Scalar.Literal most
              && most.text().equals("1");
      return isOne ? rows.uniqueBy(rows.marks()) : rows.map(Hazard::filtered);
    } else if (op instanceof Op.Opaque opaque && opaque.what().contains("pivot")) {
      return pivot(rel, rows);
    }
    // What is left sorts, samples, or calls a function that is taken to be of one row.
    return rows;
  }

  private Profile profile(Rel rel) {
    return requireNonNull(profiles.get(rel));
  }

  private SqlScope scope(Profile rows) {
    return new SqlScope(rows, closed, query -> subquery(query, rows));
  }

  /** With a mark for each column of an enclosing query that a node reads. */
  private Profile reading(Profile input, Rel rel) {
    List<Scalar> values = new ArrayList<>(rel.deciders());
    Set<String> own = new HashSet<>();
    for (Slot slot : rel.columns()) {
      own.add(SqlScope.name(slot));
      if (!input.columns.containsKey(SqlScope.name(slot))) {
        values.add(slot.value());
      }
    }
    Profile rows = input;
    SqlScope scope = scope(input);
    for (Scalar value : values) {
      for (String mark : scope.reads(value)) {
        Quantity outer = ColumnSets.isMark(mark) ? made.get(mark.substring(1)) : null;
        if (outer != null && !own.contains(mark.substring(1)) && !rows.columns.containsKey(mark)) {
          // The query is evaluated anew for each of its values.
          rows =
              rows.with(mark, outer.map(Hazard::doubted))
                  .withKeys(
                      rows.keys.stream().map(key -> ColumnSets.plus(key, Set.of(mark))).toList());
          Hazard again =
              Repeating.bySubquery(ColumnSets.minus(rows.wholeRow(), Set.of(mark)))
                  .onlyUnless(List.of(Set.of(mark)));
          rows = rows.eachColumn(quantity -> quantity.plus(again));
        }
      }
    }
    return rows;
  }

  /** Names the marks of a nested query as the columns of the rows around it that they stand for. */
  private static Profile within(Profile nested, Profile rows) {
    Profile named =
        nested.mentioning(
            Renaming.ofAnything(
                name ->
                    List.of(
                        ColumnSets.isMark(name) && rows.columns.containsKey(name.substring(1))
                            ? name.substring(1)
                            : name)));
    Map<String, Quantity> columns = new LinkedHashMap<>(named.columns);
    columns
        .keySet()
        .removeIf(name -> ColumnSets.isMark(name) && rows.columns.containsKey(name.substring(1)));
    return named.withColumns(columns);
  }

  private Optional<Quantity> subquery(Rel query, Profile rows) {
    Profile nested = profiles.get(query);
    if (nested == null || query.columns().isEmpty()) {
      return Optional.empty();
    }
    Set<String> owner = new TreeSet<>();
    nested
        .marks()
        .forEach(
            mark ->
                owner.add(rows.columns.containsKey(mark.substring(1)) ? mark.substring(1) : mark));
    Quantity value = within(nested, rows).quantity(SqlScope.name(query.columns().get(0)));
    return Optional.of(
        value
            .derived()
            .map(Hazard::doubted)
            .plus(Repeating.bySubquery(owner))
            .eachOwn(hazard -> hazard.keyed(rows.keys)));
  }

  private Profile scan(Rel rel, Profile input) {
    Map<String, String> oldNames = new LinkedHashMap<>();
    Set<String> listed = new TreeSet<>();
    for (Slot slot : rel.columns()) {
      if (!slot.isRest()) {
        String column =
            rel.op() instanceof Op.Scan
                ? ColumnSets.of(requireNonNull(slot.name()))
                : SqlScope.name(slot);
        oldNames.put(SqlScope.name(slot), column);
        listed.add(column);
      }
    }
    for (Slot rest : rel.columns().stream().filter(Slot::isRest).toList()) {
      oldNames.put(SqlScope.name(rest), ColumnSets.OTHERS);
      ColumnSets.minus(unlisted, listed)
          .forEach(column -> oldNames.put(SqlScope.name(rest, column), column));
      if (!input.isOpen) {
        closed.add(rest);
      }
    }
    return input.selecting(oldNames);
  }

  private Profile project(Rel rel, Profile rows) {
    Projection projection = new Projection(rows, scope(rows));
    Map<String, String> oldNames = new LinkedHashMap<>();
    for (Slot slot : rel.columns()) {
      String name = SqlScope.name(slot);
      oldNames.put(name, projection.column(slot.value(), name, Sums.UNHEARD));
      if (slot.isRest()) {
        Slot rest = Scalars.slot(slot.value());
        for (String column : unlisted) {
          oldNames.put(
              SqlScope.name(slot, column), rest == null ? name : SqlScope.name(rest, column));
        }
        if (closed.contains(rest)) {
          closed.add(slot);
        }
      }
    }
    oldNames.values().removeIf(old -> !projection.rows().columns.containsKey(old));
    return projection.rows().selecting(oldNames);
  }

  /** With more columns, which are windows or the elements of arrays. */
  private Profile extended(Profile rows, List<Slot> slots, Rel rel) {
    Projection projection = new Projection(rows, scope(rows));
    projection.spread(slots.stream().map(Slot::value).toList(), "unnest " + places.apply(rel));
    for (Slot slot : slots) {
      Sums sums =
          slot.value() instanceof Scalar.Windowed window
              ? (of, kept) -> judge.taken(slot, window.call(), of, kept)
              : Sums.UNHEARD;
      projection.add(SqlScope.name(slot), slot.value(), sums);
      for (String column : slot.isRest() ? unlisted : Set.<String>of()) {
        projection.add(
            SqlScope.name(slot, column),
            new Scalar.Call(Scalar.Kind.OPERATOR, "." + column, List.of(slot.value())),
            sums);
      }
    }
    return projection.rows();
  }

  private Profile join(Rel rel, Op.Join join) {
    Profile left = profile(rel.inputs().get(0));
    Rel other = rel.inputs().get(1);
    if (join.kind() == From.JoinKind.SEMI || join.kind() == From.JoinKind.ANTI) {
      return left.map(Hazard::filtered);
    }
    boolean readsLeft =
        Scope.outerNames(other).stream()
            .anyMatch(name -> SqlScope.nameOf(name).filter(left.columns::containsKey).isPresent());
    if (generated.contains(other) && readsLeft && other.op() instanceof Op.Function function) {
      Profile rows = extended(left, other.columns(), other);
      return function.ordinality() == null
          ? rows
          : rows.withKeys(
                  left.keys.stream()
                      .map(
                          key ->
                              ColumnSets.plus(
                                  key,
                                  Set.of(SqlScope.name(requireNonNull(function.ordinality())))))
                      .toList())
              .settled();
    }
    Profile right = within(profile(other), left);
    Profile both = reading(SqlJoins.beside(left, right), rel);
    Optional<Condition> on =
        Optional.ofNullable(join.condition()).map(each -> new Condition(each, scope(both), both));
    Profile joined =
        SqlJoins.of(
            left,
            right,
            join,
            on.map(each -> each.dependencies).orElse(List.of()),
            on.map(each -> each.present).orElse(Set.of()),
            "the join " + places.apply(rel));
    // What a query makes of the row beside it alone is that row's own.
    return generated.contains(other) && readsLeft ? SqlJoins.beside(joined, right) : joined;
  }

  private Profile aggregate(Rel rel, Op.Aggregate aggregate, Profile input) {
    Projection projection = new Projection(input, scope(input));
    aggregate.keys().forEach(key -> projection.add(SqlScope.name(key), key.value(), Sums.UNHEARD));
    Profile rows = projection.rows();
    List<String> keys = aggregate.keys().stream().map(SqlScope::name).toList();
    Set<String> grain = ColumnSets.plus(rows.marks(), keys);
    Merger merger =
        new Merger(
            new Groups(
                model,
                List.copyOf(grain),
                Groups.Time.MERGED,
                span,
                false,
                Groups.Asker.OTHER_KIND),
            grain);
    // With grouping sets, only the keys that stand outside them are in every group.
    boolean hasSets = !aggregate.sets().isEmpty();
    Set<String> always = hasSets ? rows.marks() : grain;
    for (String index :
        hasSets ? aggregate.sets().replaceAll("\\(.*\\)", "").split(",", -1) : new String[0]) {
      always =
          index.matches("\\d+")
              ? ColumnSets.plus(always, Set.of(keys.get(Integer.parseInt(index))))
              : always;
    }
    SqlScope scope = scope(rows);
    Map<String, Quantity> columns = new LinkedHashMap<>();
    grain.forEach(
        name ->
            columns.put(
                name,
                ColumnSets.isMark(name)
                    ? rows.quantity(name)
                    : merger.dimension(rows.quantity(name))));
    for (Slot slot : aggregate.aggregates()) {
      Quantity result = Quantity.PLAIN;
      if (slot.value() instanceof Scalar.Aggregate call) {
        Quantity of =
            SqlAggregates.operand(call, new Arithmetic(rows, scope, Sums.UNHEARD), scope, rows);
        judge.taken(slot, call, of.flattened(), always);
        result = SqlAggregates.result(call, of, merger, scope, rows);
      }
      columns.put(SqlScope.name(slot), result);
    }
    Profile groups =
        new Profile(
            columns, Quantity.PLAIN, Quantity.PLAIN, merger.claims(rows.claims), List.of(), false);
    if (hasSets) {
      Hazard copy =
          new Hazard(
              new Hazard.Copy(
                  "each grouping set " + places.apply(rel) + " counts it again",
                  "group by one set"),
              Verdict.UNPROVED,
              always,
              List.of());
      return groups.claiming(List.of()).eachColumn(quantity -> quantity.plus(copy));
    }
    return groups.uniqueBy(grain);
  }

  private Profile distinct(Rel rel, Op.Distinct distinct, Profile input) {
    Projection projection = new Projection(input, scope(input));
    Set<String> key = new TreeSet<>(input.marks());
    for (Scalar value : distinct.on()) {
      Slot slot = Scalars.slot(value);
      if (value instanceof Scalar.Ref && slot != null && slot.isRest() && !closed.contains(slot)) {
        return input.map(Hazard::filtered);
      }
      key.add(
          projection.column(
              value, ColumnSets.numbered("distinct " + key.size(), rel.id()), Sums.UNHEARD));
    }
    return projection.rows().map(Hazard::filtered).uniqueBy(key).withRows(Quantity.PLAIN);
  }

  /** A pivot's cells are aggregates; an unpivot repeats the columns that it leaves. */
  private Profile pivot(Rel rel, Profile input) {
    boolean isUnpivot = ((Op.Opaque) rel.op()).what().startsWith("unpivot");
    Profile rows =
        isUnpivot
            ? Repeating.spread(input, "unpivot " + places.apply(rel), Set.of())
            : input.withKeys(List.of());
    SqlScope scope = scope(input);
    Set<String> kept = new TreeSet<>(input.marks());
    rel.deciders().forEach(value -> scope.column(value).ifPresent(kept::add));
    Arithmetic arithmetic = new Arithmetic(input, scope, Sums.UNHEARD);
    Map<String, Quantity> cells = new LinkedHashMap<>();
    for (Slot slot : rel.columns()) {
      if (slot.value() instanceof Scalar.Call cell && cell.name().contains("pivot")) {
        Quantity all = Quantity.PLAIN;
        for (Scalar part : cell.arguments()) {
          if (part instanceof Scalar.Aggregate call) {
            Quantity of = SqlAggregates.operand(call, arithmetic, scope, input);
            judge.taken(slot, call, of, kept);
            Groups groups =
                new Groups(
                    model,
                    List.copyOf(kept),
                    Groups.Time.MERGED,
                    span,
                    false,
                    Groups.Asker.OTHER_KIND);
            all = all.or(SqlAggregates.result(call, of, new Merger(groups, kept), scope, input));
          } else if (isUnpivot) {
            all = all.or(arithmetic.of(part));
          }
        }
        Quantity value = all.map(Hazard::doubted);
        cells.put(SqlScope.name(slot), value);
        unlisted.stream()
            .filter(unused -> slot.isRest())
            .forEach(column -> cells.put(SqlScope.name(slot, column), value));
      }
    }
    Profile passed = project(rel, rows.map(Hazard::doubted));
    Map<String, Quantity> columns = new LinkedHashMap<>(passed.columns);
    columns.putAll(cells);
    return passed.withColumns(columns).withKeys(List.of());
  }

  private Profile untraced(Rel rel, String what) {
    return Repeating.untraced("it passes through " + what + " " + places.apply(rel), "");
  }

  private Profile result(Rel root) {
    Profile rows = profile(root);
    Map<String, String> oldNames = new LinkedHashMap<>();
    root.columns().stream()
        .filter(slot -> !slot.isRest() && slot.name() != null)
        .forEach(
            slot ->
                oldNames.putIfAbsent(
                    ColumnSets.of(requireNonNull(slot.name())), SqlScope.name(slot)));
    List<Slot> rests =
        root.columns().stream().filter(slot -> slot.isRest() && !closed.contains(slot)).toList();
    for (int i = 0; i < rests.size(); i++) {
      oldNames.put(ColumnSets.OTHERS + (rests.size() > 1 ? i : ""), SqlScope.name(rests.get(i)));
    }
    if (span != Stay.ALWAYS && oldNames.containsKey(TimeSql.DS)) {
      oldNames.put(Placing.WRITTEN_DS, oldNames.remove(TimeSql.DS));
    }
    Profile named = rows.selecting(oldNames);
    Map<String, Quantity> columns = new LinkedHashMap<>(named.columns);
    columns
        .keySet()
        .removeIf(name -> ColumnSets.isMark(name) || name.startsWith(ColumnSets.OTHERS));
    Optional<Quantity> other =
        named.columns.entrySet().stream()
            .filter(each -> each.getKey().startsWith(ColumnSets.OTHERS))
            .map(Map.Entry::getValue)
            .reduce((one, next) -> one.or(next).map(Hazard::doubted));
    Profile result = named.withColumns(columns);
    return other
        .map(result::withOther)
        .orElse(result)
        .mentioning(
            Renaming.ofAnything(
                name -> name.equals(ColumnSets.PARTITION) ? List.of(TimeSql.DS) : List.of(name)));
  }
}
