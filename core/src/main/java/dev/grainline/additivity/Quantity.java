package dev.grainline.additivity;

import dev.grainline.aggregate.Foldable;
import dev.grainline.config.Settings;
import dev.grainline.template.Template;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What is known of a column as a number: what it is, and what forbids adding it up. */
record Quantity(Nature nature, List<NonAdditiveReason> barriers) {
  static final Quantity PLAIN = new Quantity(Simple.VALUE, List.of());

  /** What decides how {@code combine} merges it. */
  sealed interface Nature {}

  /** A nature with nothing more to know. */
  enum Simple implements Nature {
    /** No aggregate. */
    VALUE,
    /** A sum or a count. */
    TOTAL
  }

  /** A minimum, an average or the like; it can be merged while its state is beside it. */
  record Folded(Foldable aggregate, Settings settings, boolean canMerge) implements Nature {}

  /**
   * A distinct count.
   *
   * @param model where it was counted
   * @param stored how its set or sketch merges, if that is beside it
   * @param claims what holds of its entity, which they call {@link Claim#ANY}
   */
  record Distinct(String entity, String model, Optional<Folded> stored, List<Claim> claims)
      implements Nature {}

  /** An expression of measures, with the column that each of its names now stands for. */
  record Formula(Template sql, Map<String, String> operands) implements Nature {}

  boolean isMeasure() {
    return nature != Simple.VALUE;
  }

  boolean has(Class<? extends NonAdditiveReason.Reason> reason) {
    return barriers.stream().anyMatch(barrier -> reason.isInstance(barrier.reason()));
  }

  Quantity plus(List<NonAdditiveReason> more) {
    return new Quantity(
        nature, Stream.concat(barriers.stream(), more.stream()).distinct().toList());
  }

  Quantity only(Predicate<NonAdditiveReason> stays) {
    return each(barrier -> Optional.of(barrier).filter(stays));
  }

  Quantity each(Function<NonAdditiveReason, Optional<NonAdditiveReason>> change) {
    return barriers.isEmpty()
        ? this
        : new Quantity(
            nature, barriers.stream().flatMap(each -> change.apply(each).stream()).toList());
  }

  Quantity pinned(Set<String> columns) {
    return each(barrier -> barrier.pinned(columns));
  }

  /** After the other columns of its row were renamed or dropped. */
  Quantity renamed(Renaming renaming) {
    Nature now = nature;
    if (nature instanceof Distinct distinct) {
      List<Claim> claims =
          distinct.claims.stream().flatMap(claim -> claim.renamed(renaming)).toList();
      now = new Distinct(distinct.entity, distinct.model, distinct.stored, claims);
    } else if (nature instanceof Formula formula) {
      Map<String, String> operands = new TreeMap<>();
      formula.operands.forEach(
          (name, column) ->
              renaming.of(column).stream().findFirst().ifPresent(each -> operands.put(name, each)));
      now =
          operands.size() == formula.operands.size()
              ? new Formula(formula.sql, operands)
              : Simple.TOTAL;
    }
    return new Quantity(now, barriers).each(barrier -> Optional.of(barrier.renamed(renaming)));
  }

  /** Once its {@code __state} column is gone. */
  Quantity withoutState() {
    if (nature instanceof Distinct distinct) {
      return new Quantity(
          new Distinct(distinct.entity, distinct.model, Optional.empty(), distinct.claims),
          barriers);
    }
    return nature instanceof Folded folded
            && !List.of("min", "max", "set").contains(folded.aggregate.name())
        ? new Quantity(new Folded(folded.aggregate, folded.settings, false), barriers)
        : this;
  }

  /** The result of arithmetic on it, which can at best be added. */
  Quantity derived() {
    if (nature instanceof Folded folded) {
      return new Quantity(new Folded(folded.aggregate, folded.settings, false), barriers);
    }
    return nature instanceof Formula ? new Quantity(Simple.TOTAL, barriers) : withoutState();
  }
}
