package dev.grainline.additivity;

import static java.util.Objects.requireNonNull;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Aggregates;
import dev.grainline.aggregate.Fold;
import dev.grainline.aggregate.Foldable;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Merges the rows of a profile into groups: refuses what would be wrong, and infers the result. */
public final class Regrouping {
  private static final Foldable SUM =
      Aggregates.FOLDABLE.stream()
          .filter(each -> each.name().equals("sum"))
          .findFirst()
          .orElseThrow();

  /** A column that is asked for. */
  public record Wanted(
      String name,
      Settings settings,
      Optional<Template> of,
      Optional<Template> where,
      Location at) {
    Set<String> pinned() {
      return where.map(sql -> Term.of(sql).pinned()).orElse(Set.of());
    }

    /** The input column that {@code of} is, if it is no more than that. */
    public Optional<String> column() {
      return of.flatMap(sql -> Term.of(sql).column());
    }
  }

  private final Profile input;
  private final Groups target;
  private final Diagnostics diagnostics;
  private final Map<String, Quantity> results = new LinkedHashMap<>();
  private final List<Combination> combinations = new ArrayList<>();

  public Regrouping(Profile input, Groups target, Diagnostics diagnostics) {
    this.input = input;
    this.target = target;
    this.diagnostics = diagnostics;
  }

  /** Adds an aggregate of the input's rows. Only a rollup is known to store states. */
  public void aggregate(Aggregate aggregate, Wanted wanted) {
    Optional<Term> code = wanted.of().map(Term::of);
    Optional<Quantity> value =
        code.filter(unused -> !aggregate.name().equals("count")).flatMap(input::value);
    // Only a rollup has "at", and elsewhere to count a snapshot's rows is to count days.
    Quantity rows = target.asker() == Groups.Asker.ROLLUP ? input.rows : Quantity.PLAIN;
    Quantity of = value.orElse(rows).pinned(wanted.pinned());
    String label = value.isPresent() ? Refusals.label(wanted.of().orElseThrow()) : "rows";
    Quantity result = Quantity.PLAIN;
    if (List.of("sum", "count", "series").contains(aggregate.name())) {
      result = added(wanted, label, of, target.kept());
    } else if (aggregate.name().equals("count_distinct")
        && aggregate instanceof Foldable foldable) {
      String entity =
          wanted.column().or(() -> wanted.of().map(Refusals::label)).orElse(wanted.name());
      Optional<Quantity.Folded> stored =
          Optional.of(new Quantity.Folded(foldable, wanted.settings(), true))
              .filter(unused -> wanted.settings().has(AggregateKeys.STORE));
      result =
          counted(
              new Quantity.Distinct(entity, target.name(), stored, input.claims), entity, wanted);
    } else if (aggregate instanceof Foldable foldable) {
      result = folded(new Quantity.Folded(foldable, wanted.settings(), true), of);
      if (foldable.name().equals("avg")) {
        Refusals.ofAveraging(wanted, label, of, target).ifPresent(diagnostics::add);
        result =
            result.plus(
                List.of(NonAdditiveReason.always(new NonAdditiveReason.Intensive("an average"))));
      }
    }
    put(wanted.name(), target.asker() == Groups.Asker.ROLLUP ? result : result.withoutState());
  }

  /** Adds columns that each merge a measure of the input in the way that is right for it. */
  public void combine(List<Wanted> all) {
    Map<String, String> listed = new HashMap<>();
    for (Wanted wanted : all) {
      if (wanted.where().isEmpty()) {
        wanted.column().ifPresent(column -> listed.putIfAbsent(column, wanted.name()));
      }
    }
    for (Wanted wanted : all) {
      if (wanted.column().filter(input::isMeasure).isPresent()) {
        combine(
            wanted.name(),
            wanted.column().orElseThrow(),
            wanted,
            wanted.where().isEmpty() ? listed : new HashMap<>());
      } else if (wanted.of().isPresent()) {
        diagnostics.add(Refusals.ofNoMeasure(wanted, input));
      }
    }
  }

  public List<Combination> combinations() {
    return List.copyOf(combinations);
  }

  /** The profile of the groups, which have the grain and what was added. */
  public Profile groups() {
    Map<String, Quantity> columns = new LinkedHashMap<>();
    target.dimensions().forEach(name -> columns.put(name, Quantity.PLAIN));
    Renaming kept = Renaming.keeping(target.dimensions()::contains);
    List<Claim> claims =
        input.claims.stream()
            .filter(claim -> claim.stay().contains(target.span()))
            .flatMap(claim -> claim.renamed(kept))
            .filter(claim -> !claim.dimension().equals(Claim.ANY))
            .toList();
    return over(
        new Profile(columns, Quantity.PLAIN, Quantity.PLAIN, claims, Optional.empty(), Map.of()));
  }

  /** A profile with what was added in place of its own columns of those names. */
  public Profile over(Profile base) {
    Map<String, Quantity> columns = new LinkedHashMap<>(base.columns);
    columns.putAll(results);
    List<Claim> claims =
        base.claims.stream()
            .flatMap(claim -> claim.renamed(Renaming.keeping(name -> !results.containsKey(name))))
            .toList();
    return new Profile(columns, base.other, base.rows, claims, base.key, base.elements);
  }

  private void combine(String name, String column, Wanted wanted, Map<String, String> listed) {
    Quantity of = input.quantity(column).pinned(wanted.pinned());
    if (of.nature() instanceof Quantity.Formula formula) {
      recompute(name, column, formula, wanted, listed);
      results.computeIfPresent(
          ColumnSets.of(name),
          (unused, result) -> result.plus(of.only(Regrouping::isIntensive).barriers()));
      return;
    }
    Optional<Quantity.Folded> merge = merging(of.nature());
    Optional<NonAdditiveReason.Level> level = levelToRead(of, merge.isEmpty());
    Set<String> kept =
        level.isPresent() ? ColumnSets.plus(target.kept(), ColumnSets.DS) : target.kept();
    Quantity result;
    if (merge.isEmpty()) {
      result = added(wanted, column, of, kept);
    } else if (!merge.get().canMerge()) {
      diagnostics.add(Refusals.ofLostState(wanted, column, merge.get()));
      return;
    } else if (of.nature() instanceof Quantity.Distinct distinct) {
      result = counted(distinct, Claim.ANY, wanted);
    } else {
      result = folded(merge.get(), of);
      if (merge.get().aggregate().name().equals("avg")) {
        // Copies of a group would weigh it more than once.
        Quantity copies = of.only(barrier -> barrier.reason() instanceof NonAdditiveReason.Copy);
        result = result.plus(added(wanted, column, copies, kept).barriers());
      }
    }
    Optional<Pick> pick = level.flatMap(NonAdditiveReason.Level::pick);
    if (level.isPresent()) {
      result =
          result.only(barrier -> !barrier.isOfTime()).plus(byPartition(afterPick(level.get())));
    } else {
      result = result.plus(of.only(Regrouping::isSampled).each(this::inResult).barriers());
    }
    put(name, result);
    combinations.add(
        new Combination.Merged(
            name,
            wanted.name(),
            column,
            merge.map(Quantity.Folded::aggregate).orElse(SUM),
            merge.map(Quantity.Folded::settings).orElse(wanted.settings()),
            pick));
  }

  private void recompute(
      String name,
      String column,
      Quantity.Formula formula,
      Wanted wanted,
      Map<String, String> listed) {
    Map<String, String> operands = new TreeMap<>();
    formula
        .operands()
        .forEach(
            (written, operand) -> {
              String source = operand;
              if (!input.isMeasure(operand)) {
                boolean isThere =
                    operand.equals(TimeSql.DS)
                        ? target.hasDs() && target.time() == Groups.Time.KEPT
                        : target.dimensions().contains(operand);
                if (!isThere) {
                  diagnostics.add(Refusals.ofDroppedOperand(wanted, column, operand, target));
                }
              } else if (listed.containsKey(operand)) {
                source = requireNonNull(listed.get(operand));
              } else {
                // It is stored, so that the result can be rolled up in its turn.
                source = wanted.name() + "__" + operand + Fold.STATE;
                listed.put(operand, source);
                combine(source, operand, wanted, listed);
              }
              operands.put(written, ColumnSets.of(source));
            });
    results.put(
        ColumnSets.of(name),
        new Quantity(new Quantity.Formula(formula.sql(), operands), List.of()));
    combinations.add(new Combination.Recomputed(name, wanted.name(), formula.sql(), operands));
  }

  private static Optional<Quantity.Folded> merging(Quantity.Nature nature) {
    if (nature instanceof Quantity.Distinct distinct) {
      return distinct.stored();
    }
    return nature instanceof Quantity.Folded folded ? Optional.of(folded) : Optional.empty();
  }

  /** The level that says which partitions stand for a period, if partitions are merged. */
  private Optional<NonAdditiveReason.Level> levelToRead(Quantity of, boolean isAdded) {
    return of.barriers().stream()
        .filter(barrier -> barrier.stops(target.kept()) && barrier.unless().contains(ColumnSets.DS))
        .map(NonAdditiveReason::reason)
        .filter(NonAdditiveReason.Level.class::isInstance)
        .map(NonAdditiveReason.Level.class::cast)
        .filter(level -> level.pick().isPresent() && (isAdded || level.isSampled()))
        .findFirst();
  }

  private static NonAdditiveReason.Level afterPick(NonAdditiveReason.Level level) {
    return level.pick().equals(Optional.of(Pick.AVG))
        ? new NonAdditiveReason.Level(
            "it is an average over periods of unequal length", Optional.empty(), false)
        : level;
  }

  private Quantity added(Wanted wanted, String label, Quantity of, Set<String> kept) {
    List<NonAdditiveReason> stopping = of.only(barrier -> barrier.stops(kept)).barriers();
    if (!stopping.isEmpty()) {
      diagnostics.add(Refusals.ofAdding(wanted, label, of, stopping, target));
    }
    Quantity.Nature nature =
        of.nature() instanceof Quantity.Distinct
            ? of.withoutState().nature()
            : Quantity.Simple.TOTAL;
    return new Quantity(nature, of.barriers()).each(this::inResult);
  }

  /** The greatest balance is a balance still, and the latest ratio a ratio. */
  private Quantity folded(Quantity.Folded nature, Quantity of) {
    return new Quantity(nature, of.barriers())
        .only(
            barrier -> isIntensive(barrier) || barrier.reason() instanceof NonAdditiveReason.Level)
        .each(
            barrier ->
                barrier.reason() instanceof NonAdditiveReason.Level level
                    ? byPartition(new NonAdditiveReason.Level(level.why(), Optional.empty(), false))
                        .stream()
                        .findFirst()
                    : Optional.of(barrier));
  }

  private Quantity counted(Quantity.Distinct count, String entity, Wanted wanted) {
    List<Claim> claims = new ArrayList<>();
    List<NonAdditiveReason> barriers = new ArrayList<>();
    for (String dimension : target.dimensions()) {
      List<Stay> stays =
          wanted.pinned().contains(dimension)
              ? List.of(Stay.ALWAYS)
              : Claim.stays(count.claims(), entity, dimension);
      stays.forEach(stay -> claims.add(new Claim(Claim.ANY, dimension, stay)));
      if (stays.stream().noneMatch(stay -> stay.contains(target.span()))) {
        Stay claimed = Claim.longest(count.claims(), entity, dimension);
        barriers.add(
            new NonAdditiveReason(
                new NonAdditiveReason.Overlap(count.entity(), dimension, claimed, target.span()),
                List.of(Set.of(dimension))));
      }
    }
    if (target.hasDs() && target.span() != Stay.ALWAYS) {
      barriers.add(
          NonAdditiveReason.acrossTime(
              new NonAdditiveReason.Recurrence(count.entity(), target.span())));
    }
    return new Quantity(
        new Quantity.Distinct(count.entity(), count.model(), count.stored(), claims), barriers);
  }

  /** A barrier as it stands among the groups. */
  private Optional<NonAdditiveReason> inResult(NonAdditiveReason barrier) {
    return barrier
        .pinned(target.hasDs() || target.time() == Groups.Time.MERGED ? Set.of() : ColumnSets.DS)
        .map(each -> each.renamed(Renaming.keeping(target.kept()::contains)));
  }

  private List<NonAdditiveReason> byPartition(NonAdditiveReason.Level level) {
    return target.hasDs() ? List.of(NonAdditiveReason.acrossTime(level)) : List.of();
  }

  private void put(String name, Quantity result) {
    Quantity stored = result;
    if (target.time() == Groups.Time.SAMPLED) {
      NonAdditiveReason.Level level =
          new NonAdditiveReason.Level(
              target.name() + " holds it as it was at the end of each period",
              Optional.of(Pick.CLOSING),
              true);
      stored = result.only(barrier -> !barrier.isOfTime()).plus(byPartition(level));
    }
    results.put(ColumnSets.of(name), stored);
  }

  private static boolean isIntensive(NonAdditiveReason barrier) {
    return barrier.reason() instanceof NonAdditiveReason.Intensive;
  }

  private static boolean isSampled(NonAdditiveReason barrier) {
    return barrier.reason() instanceof NonAdditiveReason.Level level && level.isSampled();
  }
}
