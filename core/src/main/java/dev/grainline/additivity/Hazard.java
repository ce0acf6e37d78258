package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A way in which two rows may hold the same thing, so that their sum would count it twice. A sum is
 * proved right when its groups keep apart the rows of every hazard of its column.
 *
 * @param owner what a value belongs to: any two such rows agree in these columns
 * @param unless no two such rows agree in all the columns of one of these sets
 */
record Hazard(Reason reason, Verdict verdict, Set<String> owner, List<Set<String>> unless) {
  /** What a sum that runs into it is. */
  enum Verdict {
    WRONG,
    /** Wrong, but a filter that is not understood may have put it right. */
    WRONG_UNLESS_FILTERED,
    UNPROVED,
    /** Right, on the user's word. */
    VOUCHED
  }

  /** Why the sum would be wrong. */
  sealed interface Reason {}

  /** An average, a ratio or the like, which {@code what} names. */
  record Intensive(String what) implements Reason {}

  /** A distinct count by a dimension of which one entity can have several values in its span. */
  record Overlap(String entity, String dimension, Stay claimed, Stay span) implements Reason {}

  /**
   * A distinct count for each span of time, of an entity that has one span {@code within} so long.
   */
  record Recurrence(String entity, Stay span, Stay within) implements Reason {}

  /**
   * A level, which each partition states anew.
   *
   * @param pick how a longer period is read, if it still can be
   * @param isSampled whether all of the row comes from one moment, so that it binds every aggregate
   */
  record Level(String why, Optional<Pick> pick, boolean isSampled) implements Reason {}

  /**
   * One value, copied to several rows.
   *
   * @param isCounted whether {@code count(column)} is taken to mean its owners, and not those rows
   */
  record Copy(String why, String fix, boolean isCounted) implements Reason {
    Copy(String why, String fix) {
      this(why, fix, false);
    }
  }

  /** An entity's value, stated again in each of its versions. */
  record Version(String model) implements Reason {}

  /** What was not followed, or may be counted twice within one row. No key clears it. */
  record Untraced(String why, String fix) implements Reason {}

  static Hazard always(Reason reason, Verdict verdict) {
    return new Hazard(reason, verdict, Set.of(), List.of());
  }

  static Hazard acrossTime(Reason reason, Verdict verdict, Set<String> owner) {
    return new Hazard(
        reason, verdict, ColumnSets.minus(owner, ColumnSets.DS), List.of(ColumnSets.DS));
  }

  boolean isMistake() {
    return verdict == Verdict.WRONG || verdict == Verdict.WRONG_UNLESS_FILTERED;
  }

  boolean isOfTime() {
    return reason instanceof Level || reason instanceof Recurrence;
  }

  /** Whether it lies between rows, and so ends where a key tells those apart. */
  boolean isBetweenRows() {
    return !(reason instanceof Intensive || reason instanceof Untraced);
  }

  boolean isCopy() {
    return reason instanceof Copy || reason instanceof Version;
  }

  /** Whether a group, in which these columns have one value, may hold two such rows. */
  boolean stops(Set<String> kept) {
    return !ColumnSets.holdsAny(kept, unless);
  }

  /** With a verdict no harsher than this one. What is in doubt says nothing of longer periods. */
  Hazard atMost(Verdict limit) {
    if (verdict.compareTo(limit) >= 0) {
      return this;
    }
    Hazard milder = new Hazard(reason, limit, owner, unless);
    return limit == Verdict.UNPROVED ? milder.unpicked() : milder;
  }

  Hazard doubted() {
    return atMost(Verdict.UNPROVED);
  }

  Hazard softened() {
    return atMost(Verdict.WRONG_UNLESS_FILTERED);
  }

  /** After rows were left out in a way that is not understood. */
  Hazard filtered() {
    return verdict == Verdict.WRONG_UNLESS_FILTERED && isBetweenRows() ? doubted() : this;
  }

  Hazard unpicked() {
    return reason instanceof Level level
        ? because(new Level(level.why(), Optional.empty(), false))
        : this;
  }

  Hazard because(Reason other) {
    return new Hazard(other, verdict, owner, unless);
  }

  Hazard ownedBy(Set<String> columns) {
    return new Hazard(reason, verdict, columns, unless);
  }

  Hazard onlyUnless(List<Set<String>> ways) {
    return new Hazard(reason, verdict, owner, ways);
  }

  Hazard orUnless(List<Set<String>> ways) {
    return onlyUnless(ColumnSets.least(Stream.concat(unless.stream(), ways.stream()).toList()));
  }

  /** In a value made of several rows' values, which agree in the {@code kept} columns. */
  Hazard gathered(Set<String> kept) {
    if (!isBetweenRows() && unless.isEmpty()) {
      return this;
    }
    List<Set<String>> ways = unless.stream().filter(kept::containsAll).toList();
    return new Hazard(
        isBetweenRows() && ways.isEmpty() ? new Untraced(Refusals.why(reason), "") : reason,
        verdict,
        kept.stream().filter(owner::contains).collect(Collectors.toCollection(TreeSet::new)),
        ways);
  }

  Hazard renamed(Renaming renaming) {
    return new Hazard(reason, verdict, renaming.ofAny(owner), renaming.ofAll(unless));
  }

  /** Among rows of which this is known; nothing if no two such rows are left. */
  Optional<Hazard> given(List<Dependency> known) {
    Set<String> shared = Dependency.closure(owner, known);
    return new Hazard(reason, verdict, shared, Dependency.alternatives(unless, known)).settled();
  }

  /** Among rows that are unique by each key, so that the rest of it tells an owner's rows apart. */
  Optional<Hazard> keyed(List<Set<String>> keys) {
    return isBetweenRows() && !keys.isEmpty() ? orUnless(keys).settled() : Optional.of(this);
  }

  private Optional<Hazard> settled() {
    if (!stops(owner)) {
      return Optional.empty();
    }
    List<Set<String>> ways = new ArrayList<>();
    for (Set<String> way : unless) {
      ways.add(Collections.disjoint(way, owner) ? way : ColumnSets.minus(way, owner));
    }
    return Optional.of(onlyUnless(ColumnSets.least(ways)));
  }
}
