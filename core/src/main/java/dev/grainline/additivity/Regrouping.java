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
import dev.grainline.internal.Internal;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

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
    /** The input column that {@code of} is, if it is no more than that. */
    public Optional<String> column() {
      return of.map(RowScope::read)
          .filter(value -> !(value instanceof Scalar.Parameter))
          .flatMap(RowScope.of(Profile.UNKNOWN)::column);
    }
  }

  private final Groups target;
  private final Diagnostics diagnostics;
  private final Merger merger;
  private final Map<String, Quantity> results = new LinkedHashMap<>();
  private final List<Combination> combinations = new ArrayList<>();
  private Profile input;
  private Map<String, AdditivityKeys.Rule> rules = Map.of();

  public Regrouping(Profile input, Groups target, Diagnostics diagnostics) {
    this.input = input.knowing(target.dimensions());
    this.target = target;
    this.diagnostics = diagnostics;
    boolean isSampled =
        Claim.stays(input.claims, Claim.ANY, ColumnSets.MOMENT).stream()
            .anyMatch(stay -> stay.contains(target.span()));
    this.merger = new Merger(target, target.kept()).keeping(isSampled ? ColumnSets.DS : Set.of());
  }

  /** Takes the user's word for the columns that are asked for after this. */
  @Internal
  public Regrouping declaring(Optional<Declaration> declaration) {
    rules = declaration.map(Declaration::rules).orElse(Map.of());
    return this;
  }

  /** Adds an aggregate of the input's rows. Only a rollup is known to store states. */
  public void aggregate(Aggregate aggregate, Wanted wanted) {
    String name = aggregate.name();
    Optional<Scalar> code = wanted.of().filter(unused -> !name.equals("count")).map(RowScope::read);
    Scope scope = RowScope.of(input);
    code.ifPresent(each -> input = input.knowing(scope.reads(each)));
    // Only a rollup has "at", and elsewhere to count a snapshot's rows is to count days.
    Profile rows =
        target.asker() == Groups.Asker.ROLLUP
            ? input
            : input.withRows(
                input.rows.only(hazard -> !hazard.isOfTime() && hazard.stops(ColumnSets.DS)));
    Quantity value = code.map(new Arithmetic(rows, scope, Sums.UNHEARD)::of).orElse(rows.rows);
    Quantity of = narrowed(value, wanted);
    String label =
        wanted.of().filter(unused -> code.isPresent()).map(Refusals::label).orElse("rows");
    Quantity result = Quantity.PLAIN;
    if (List.of("sum", "count", "series").contains(name)) {
      result = added(wanted, label, of, merger);
    } else if (name.equals("count_distinct") && aggregate instanceof Foldable foldable) {
      String entity =
          wanted.column().or(() -> wanted.of().map(Refusals::label)).orElse(wanted.name());
      Optional<Quantity.Folded> stored =
          Optional.of(new Quantity.Folded(foldable, wanted.settings(), true))
              .filter(unused -> wanted.settings().has(AggregateKeys.STORE));
      String storing =
          target.asker() == Groups.Asker.ROLLUP
              ? target.name()
              : "a rollup of the rows that " + target.name() + " reads";
      result =
          counted(
              new Quantity.Distinct(entity, storing, stored, input.claims, false), entity, wanted);
    } else if (aggregate instanceof Foldable foldable) {
      if (name.equals("avg") && rule(wanted).flatMap(AdditivityKeys.Rule::adds).isEmpty()) {
        Refusals.ofAveraging(wanted, label, of, target).ifPresent(diagnostics::doubt);
      }
      result =
          (name.equals("avg") ? merger.averaged(of, Hazard.Verdict.WRONG) : merger.chosen(of))
              .as(new Quantity.Folded(foldable, wanted.settings(), true));
      if (name.equals("set")) {
        result = result.with(result.traits().derived());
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
    target.dimensions().forEach(name -> columns.put(name, merger.dimension(input.quantity(name))));
    return over(
        new Profile(
            columns,
            Quantity.PLAIN,
            Quantity.PLAIN,
            merger.claims(input.claims),
            List.of(),
            false));
  }

  /** A profile with what was added in place of its own columns of those names. */
  public Profile over(Profile base) {
    Profile rest = base.mentioning(Renaming.keeping(name -> !results.containsKey(name)));
    Map<String, Quantity> columns = new LinkedHashMap<>(rest.columns);
    columns.putAll(results);
    return rest.withColumns(columns);
  }

  private void combine(String name, String column, Wanted wanted, Map<String, String> listed) {
    Quantity of = narrowed(input.quantity(column), wanted);
    if (of.nature() instanceof Quantity.Formula formula) {
      recompute(name, column, formula, wanted, listed);
      results.computeIfPresent(
          ColumnSets.of(name),
          (unused, result) -> result.plus(of.only(Regrouping::isIntensive).hazards()));
      return;
    }
    boolean isAdded =
        of.nature() instanceof Quantity.Distinct count
            && count.isUnited()
            && target.asker() != Groups.Asker.QUERY
            && new Merger(target, target.kept()).stopping(of).isEmpty();
    Optional<Quantity.Folded> merge = merging(of.nature()).filter(unused -> !isAdded);
    Optional<Hazard.Level> level = levelToRead(of, merge.isEmpty());
    Merger read = merger.keeping(level.isPresent() ? ColumnSets.DS : Set.of());
    level.ifPresent(unused -> checkDated(wanted, column));
    Quantity result;
    if (merge.isEmpty()) {
      result = added(wanted, column, of, read);
    } else if (!merge.get().canMerge()) {
      diagnostics.add(Refusals.ofLostState(wanted, column, merge.get()));
      return;
    } else if (of.nature() instanceof Quantity.Distinct distinct) {
      result = counted(distinct, Claim.ANY, wanted);
    } else {
      result = merger.chosen(of).as(merge.get());
      if (merge.get().aggregate().name().equals("avg")) {
        // Copies of a group would weigh it more than once.
        result = result.plus(added(wanted, column, of.only(Hazard::isCopy), read).hazards());
      }
    }
    Optional<Pick> pick = level.flatMap(Hazard.Level::pick);
    if (level.isPresent()) {
      result =
          result
              .only(hazard -> !hazard.isOfTime())
              .plus(byPartition(afterPick(level.get()), of))
              .plus(withinPartition(of).each(merger::inResult).hazards());
    } else {
      result = result.plus(of.only(Regrouping::isSampled).each(merger::inResult).hazards());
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
  private Optional<Hazard.Level> levelToRead(Quantity of, boolean isAdded) {
    return of.hazards().stream()
        .filter(hazard -> hazard.stops(target.kept()) && hazard.unless().contains(ColumnSets.DS))
        .map(Hazard::reason)
        .filter(Hazard.Level.class::isInstance)
        .map(Hazard.Level.class::cast)
        .filter(level -> level.pick().isPresent() && (isAdded || level.isSampled()))
        .findFirst();
  }

  private static Hazard.Level afterPick(Hazard.Level level) {
    return level.pick().equals(Optional.of(Pick.AVG))
        ? new Hazard.Level(
            "it is an average over periods of unequal length", Optional.empty(), false)
        : level;
  }

  private Quantity added(Wanted wanted, String label, Quantity of, Merger into) {
    // The sum of one average is that average.
    boolean isOneRow = input.keys.stream().anyMatch(target.kept()::containsAll);
    List<Hazard> stopping =
        into.stopping(of.flattened()).stream()
            .filter(
                hazard ->
                    !isOneRow
                        || !isIntensive(hazard)
                        || hazard.verdict() != Hazard.Verdict.WRONG_UNLESS_FILTERED)
            .filter(hazard -> rule(wanted).filter(rule -> rule.waives(hazard)).isEmpty())
            .toList();
    if (!stopping.isEmpty()) {
      diagnostics.doubt(Refusals.ofAdding(wanted, label, of, stopping, target));
    }
    return merger.added(of);
  }

  private Quantity counted(Quantity.Distinct count, String entity, Wanted wanted) {
    return merger.counted(count, entity, fixed(wanted), Hazard.Verdict.WRONG);
  }

  /** One partition has only some of the values of a dimension that is computed from {@code ds}. */
  private void checkDated(Wanted wanted, String column) {
    Stream<String> fixed =
        input.claims.stream()
            .filter(claim -> claim.entity().equals(Claim.ANY) && claim.stay() == Stay.ALWAYS)
            .map(Claim::dimension);
    Stream.of(target.dimensions().stream(), fixed(wanted).stream(), fixed)
        .flatMap(names -> names)
        .filter(name -> input.quantity(name).traits().isDated() && !input.isMeasure(name))
        .filter(unused -> rule(wanted).flatMap(AdditivityKeys.Rule::adds).isEmpty())
        .findFirst()
        .ifPresent(
            name -> diagnostics.doubt(Refusals.ofDatedDimension(wanted, column, name, target)));
  }

  private Optional<AdditivityKeys.Rule> rule(Wanted wanted) {
    return Optional.ofNullable(rules.get(ColumnSets.of(wanted.name())));
  }

  private Optional<Condition> condition(Wanted wanted) {
    Scope scope = new RowScope(input.columns.keySet(), ColumnSets.PARTITION);
    return wanted.where().map(sql -> new Condition(RowScope.read(sql), scope, input));
  }

  private Set<String> fixed(Wanted wanted) {
    return condition(wanted).map(Condition::fixed).orElse(Set.of());
  }

  private Quantity narrowed(Quantity of, Wanted wanted) {
    return condition(wanted).map(condition -> condition.narrow(of)).orElse(of);
  }

  /** A level for each period, of whatever the input's levels were of. */
  private List<Hazard> byPartition(Hazard.Level level, Quantity of) {
    Set<String> owner = new TreeSet<>(target.dimensions());
    of.only(Hazard::isOfTime).hazards().forEach(hazard -> owner.retainAll(hazard.owner()));
    boolean isVouched =
        of.hazards().stream()
            .anyMatch(
                hazard ->
                    hazard.reason().equals(level) && hazard.verdict() == Hazard.Verdict.VOUCHED);
    return target.hasDs()
        ? List.of(
            Hazard.acrossTime(
                level, isVouched ? Hazard.Verdict.VOUCHED : Hazard.Verdict.WRONG, owner))
        : List.of();
  }

  private void put(String name, Quantity result) {
    Quantity stored = result;
    if (target.time() == Groups.Time.SAMPLED) {
      Hazard.Level level =
          new Hazard.Level(
              target.name() + " holds it as it was at the end of each period",
              Optional.of(Pick.CLOSING),
              true);
      stored =
          result
              .only(hazard -> !hazard.isOfTime())
              .plus(withinPartition(result).hazards())
              .plus(byPartition(level, result));
    }
    results.put(ColumnSets.of(name), stored);
  }

  /**
   * With only the levels that may stand twice in one partition, which reading one does not mend.
   */
  private static Quantity withinPartition(Quantity of) {
    return of.only(hazard -> hazard.isOfTime() && hazard.stops(ColumnSets.DS)).map(Hazard::doubted);
  }

  private static boolean isIntensive(Hazard hazard) {
    return hazard.reason() instanceof Hazard.Intensive;
  }

  private static boolean isSampled(Hazard hazard) {
    return hazard.reason() instanceof Hazard.Level level && level.isSampled();
  }
}
