package dev.grainline.additivity;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A reason not to add up a column's values.
 *
 * @param unless it does not apply to rows that agree in all the columns of one of these sets
 */
record NonAdditiveReason(Reason reason, List<Set<String>> unless) {
  /** Why the sum would be wrong. */
  sealed interface Reason {}

  /** An average, a ratio or the like, which {@code what} names. */
  record Intensive(String what) implements Reason {}

  /** A distinct count by a dimension of which one entity can have several values in its span. */
  record Overlap(String entity, String dimension, Stay claimed, Stay span) implements Reason {}

  /** A distinct count for each span of time. */
  record Recurrence(String entity, Stay span) implements Reason {}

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
   * @param owner the columns that say whose value it is, if they are all still there
   * @param spansTime whether it is also copied to several partitions
   */
  record Copy(String why, Optional<Set<String>> owner, boolean spansTime) implements Reason {}

  static NonAdditiveReason always(Reason reason) {
    return new NonAdditiveReason(reason, List.of());
  }

  static NonAdditiveReason acrossTime(Reason reason) {
    return new NonAdditiveReason(reason, List.of(ColumnSets.DS));
  }

  boolean isOfTime() {
    return reason instanceof Level || reason instanceof Recurrence;
  }

  boolean stops(Set<String> kept) {
    return unless.stream().noneMatch(kept::containsAll);
  }

  /** In an array whose slots are of different times. */
  NonAdditiveReason slotted() {
    return isOfTime()
        ? new NonAdditiveReason(
            reason,
            unless.stream().map(each -> ColumnSets.plus(each, Set.of(ColumnSets.SLOT))).toList())
        : this;
  }

  /** In the rows made of an array's slots, which a column may number. */
  NonAdditiveReason unslotted(Optional<String> position) {
    return replaced(
        name -> name.equals(ColumnSets.SLOT) ? position.stream().toList() : List.of(name));
  }

  NonAdditiveReason renamed(Renaming renaming) {
    return replaced(name -> name.equals(ColumnSets.SLOT) ? List.of(name) : renaming.of(name));
  }

  private NonAdditiveReason replaced(Renaming renaming) {
    Reason now = reason;
    if (reason instanceof Copy copy) {
      now =
          new Copy(
              copy.why,
              copy.owner.flatMap(owner -> renaming.ofAll(owner).stream().findFirst()),
              copy.spansTime);
    }
    return new NonAdditiveReason(
        now,
        unless.stream()
            .flatMap(columns -> renaming.ofAll(columns).stream())
            .distinct()
            .limit(ColumnSets.MOST_WAYS)
            .toList());
  }

  /** Among rows in which these columns have one value; nothing if it no longer applies. */
  Optional<NonAdditiveReason> pinned(Set<String> columns) {
    return stops(columns)
        ? Optional.of(
            new NonAdditiveReason(
                reason, unless.stream().map(each -> ColumnSets.minus(each, columns)).toList()))
        : Optional.empty();
  }

  /**
   * Among rows that are unique by a key, where the rest of the key tells an owner's copies apart.
   */
  Optional<NonAdditiveReason> keyed(Set<String> key, boolean isPartitioned) {
    if (!(reason instanceof Copy copy) || copy.owner.isEmpty()) {
      return Optional.of(this);
    }
    Set<String> rest = ColumnSets.minus(key, copy.owner.get());
    Set<String> way = isPartitioned && copy.spansTime ? ColumnSets.plus(rest, ColumnSets.DS) : rest;
    return new NonAdditiveReason(
            reason, Stream.concat(unless.stream(), Stream.of(way)).distinct().toList())
        .pinned(Set.of());
  }
}
