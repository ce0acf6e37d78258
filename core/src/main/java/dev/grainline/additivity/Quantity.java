package dev.grainline.additivity;

import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Foldable;
import dev.grainline.config.Settings;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What is known of a column as a number: how it was made, and how a sum may count it twice.
 *
 * @param fields those of its elements, if it is an array and they are known; {@link #ELEMENT} alone
 *     in an array of scalars. The column's own hazards hold of them too.
 */
record Quantity(Nature nature, List<Hazard> hazards, Map<String, Quantity> fields, Traits traits) {
  static final Quantity PLAIN = new Quantity(Simple.VALUE, List.of());
  static final String ELEMENT = "";

  /** Bounds what a long chain of models piles up. */
  private static final int MOST_HAZARDS = 24;

  Quantity(Nature nature, List<Hazard> hazards) {
    this(nature, hazards, Map.of(), Traits.NONE);
  }

  /** What decides how {@code combine} merges it, and what it does to another factor. */
  sealed interface Nature {}

  /** A nature with nothing more to know. */
  enum Simple implements Nature {
    /** No aggregate. */
    VALUE,
    /** A constant, a condition or a position, which is no amount. */
    FLAG,
    /** What a function gave that is not known to keep an amount. */
    OPAQUE,
    /** The values of a group, in an array. */
    LIST,
    /** The distinct values of a group, in an array. */
    SET,
    /** A sum or a count. */
    TOTAL
  }

  /** How many rows there are that agree in some columns. */
  record Size(Set<String> among) implements Nature {}

  /** A minimum, an average or the like; it can be merged while its state is beside it. */
  record Folded(Foldable aggregate, Settings settings, boolean canMerge) implements Nature {
    boolean mergesAs(Folded other) {
      return canMerge
          && other.canMerge
          && aggregate.name().equals(other.aggregate.name())
          && settings.find(AggregateKeys.STORE).equals(other.settings.find(AggregateKeys.STORE))
          && settings.find(AggregateKeys.NULLS).equals(other.settings.find(AggregateKeys.NULLS));
    }
  }

  /**
   * A distinct count.
   *
   * @param model the rollup that could store it
   * @param stored how its set or sketch merges, if that is beside it
   * @param claims what holds of its entity, which they call {@link Claim#ANY}
   * @param isUnited whether it came through a union, after which it is added wherever that is right
   */
  record Distinct(
      String entity, String model, Optional<Folded> stored, List<Claim> claims, boolean isUnited)
      implements Nature {
    Distinct claiming(List<Claim> all) {
      return new Distinct(entity, model, stored, all, isUnited);
    }
  }

  /** An expression of measures, with the column that each of its names now stands for. */
  record Formula(Template sql, Map<String, String> operands) implements Nature {}

  boolean isMeasure() {
    return nature == Simple.TOTAL || !(nature instanceof Simple || nature instanceof Size);
  }

  /** Whether it is the distinct values of a group, so that its size is a distinct count. */
  boolean isSet() {
    return nature == Simple.SET
        || (nature instanceof Folded folded && folded.aggregate.name().equals("set"));
  }

  boolean has(Class<? extends Hazard.Reason> reason) {
    return hazards.stream().anyMatch(hazard -> reason.isInstance(hazard.reason()));
  }

  boolean has(Hazard.Reason reason) {
    return hazards.stream().anyMatch(hazard -> hazard.reason().equals(reason));
  }

  Quantity as(Nature other) {
    return new Quantity(other, hazards, fields, traits);
  }

  Quantity with(Traits others) {
    return new Quantity(nature, hazards, fields, others);
  }

  Quantity holding(Map<String, Quantity> others) {
    return new Quantity(nature, hazards, others, traits);
  }

  Quantity plus(Hazard more) {
    return plus(List.of(more));
  }

  Quantity plus(List<Hazard> more) {
    if (more.isEmpty()) {
      return this;
    }
    List<Hazard> all = Stream.concat(hazards.stream(), more.stream()).distinct().toList();
    if (all.size() > MOST_HAZARDS) {
      Hazard rest =
          Hazard.always(
              new Hazard.Untraced("it may be repeated by more routes than can be followed", ""),
              Hazard.Verdict.UNPROVED);
      all =
          Stream.concat(
                  all.stream().filter(each -> each.verdict() == Hazard.Verdict.WRONG),
                  Stream.of(rest))
              .toList();
    }
    return new Quantity(nature, all, fields, traits);
  }

  Quantity only(Predicate<Hazard> stays) {
    return eachOwn(hazard -> Optional.of(hazard).filter(stays));
  }

  /** Changes its hazards, but not those between its elements. */
  @SuppressWarnings("ReferenceEquality") // What is unchanged spares its profile a copy.
  Quantity eachOwn(Function<Hazard, Optional<Hazard>> change) {
    if (hazards.isEmpty()) {
      return this;
    }
    List<Hazard> all = new ArrayList<>(hazards.size());
    boolean isSame = true;
    for (Hazard hazard : hazards) {
      Hazard changed = change.apply(hazard).orElse(null);
      isSame &= changed == hazard;
      if (changed != null) {
        all.add(changed);
      }
    }
    return isSame ? this : new Quantity(nature, all, fields, traits);
  }

  Quantity each(Function<Hazard, Optional<Hazard>> change) {
    if (fields.isEmpty()) {
      return eachOwn(change);
    }
    Map<String, Quantity> all = new LinkedHashMap<>(fields);
    all.replaceAll((name, field) -> field.each(change));
    return eachOwn(change).holding(all);
  }

  Quantity map(UnaryOperator<Hazard> change) {
    return each(hazard -> Optional.of(change.apply(hazard)));
  }

  Quantity given(List<Dependency> known) {
    return known.isEmpty() ? this : each(hazard -> hazard.given(known));
  }

  /** One of its elements, at a place that is not known. */
  Quantity element() {
    Quantity scalar = fields.get(ELEMENT);
    return scalar == null ? derived() : scalar.plus(hazards);
  }

  /** A value that may be made of all its elements. */
  Quantity flattened() {
    Quantity all = holding(Map.of());
    for (Quantity field : fields.values()) {
      for (Hazard hazard : field.flattened().hazards) {
        Set<String> outer = new TreeSet<>(hazard.owner());
        hazard.unless().forEach(outer::addAll);
        outer.removeIf(name -> name.startsWith(ColumnSets.SLOT));
        all = all.plus(hazard.gathered(outer).doubted());
      }
      all = all.with(all.traits.or(field.traits));
    }
    return all;
  }

  /** After the other columns of its row were renamed or dropped. */
  Quantity renamed(Renaming renaming) {
    return natureRenamed(renaming).map(hazard -> hazard.renamed(renaming));
  }

  Quantity natureRenamed(Renaming renaming) {
    if (nature instanceof Distinct distinct) {
      return as(distinct.claiming(Claim.renamed(distinct.claims, renaming)));
    } else if (nature instanceof Formula formula) {
      Map<String, String> operands = new TreeMap<>();
      formula.operands.forEach(
          (name, column) ->
              renaming.of(column).stream().findFirst().ifPresent(each -> operands.put(name, each)));
      return as(
          operands.size() == formula.operands.size()
              ? new Formula(formula.sql, operands)
              : Simple.TOTAL);
    } else if (nature instanceof Size size) {
      List<Set<String>> ways = renaming.ofAll(List.of(size.among));
      return as(ways.isEmpty() ? Simple.VALUE : new Size(ways.get(0)));
    }
    return this;
  }

  /** Once its {@code __state} column is gone. */
  Quantity withoutState() {
    if (nature instanceof Distinct distinct) {
      return as(
          new Distinct(distinct.entity, distinct.model, Optional.empty(), distinct.claims, false));
    }
    return nature instanceof Folded folded
            && !List.of("min", "max", "set").contains(folded.aggregate.name())
        ? as(new Folded(folded.aggregate, folded.settings, false))
        : this;
  }

  /** The result of arithmetic on it, which can at best be added. */
  Quantity derived() {
    Quantity result = with(traits.derived());
    if (nature instanceof Folded folded) {
      return result.as(new Folded(folded.aggregate, folded.settings, false));
    }
    return nature instanceof Formula ? result.as(Simple.TOTAL) : result.withoutState();
  }

  /** A sum of it and another, or a choice between them, which has the hazards of both. */
  Quantity or(Quantity other) {
    Nature both = nature;
    if (!nature.equals(other.nature)) {
      List<Quantity> amounts =
          Stream.of(this, other).filter(each -> each.nature != Simple.OPAQUE).toList();
      boolean areTotals =
          amounts.stream().allMatch(each -> each.isMeasure() && !(each.nature instanceof Folded));
      both = amounts.size() == 1 ? amounts.get(0).nature : areTotals ? Simple.TOTAL : Simple.VALUE;
    } else if (nature instanceof Size) {
      both = Simple.VALUE;
    }
    Map<String, Quantity> all = new LinkedHashMap<>(fields);
    other.fields.forEach((name, field) -> all.merge(name, field, Quantity::or));
    return new Quantity(both, hazards, all, traits.or(other.traits)).plus(other.hazards);
  }
}
