package dev.grainline.materialization;

import dev.grainline.additivity.Combination;
import dev.grainline.check.Check;
import dev.grainline.engine.Dialect;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** How one model's rows are computed. It neither publishes nor knows of the ledger. */
public interface Recipe {
  Timing timing();

  /** What it reads, for writing its SQL with no warehouse. */
  List<Input> inputs();

  default List<Edge> edges() {
    return inputs().stream().flatMap(input -> input.edges(timing(), Span.ZERO).stream()).toList();
  }

  /**
   * The rows of whole partitions, with {@code ds} last, before contracts and {@code expr} columns.
   * An unpartitioned model is asked for {@link Interval#ALL}; an scd table gives the versions that
   * are open at the range's start or begin in it.
   */
  Rows rows(Context context, Interval range);

  /** The columns of {@link #rows}, told with no warehouse. By default they are not understood. */
  @Internal
  default Flow trace(Tracer tracer) {
    return tracer.giveUp();
  }

  /** The input's columns that it would pass on, did their names not start with two underscores. */
  default List<String> withheld(Context context, Interval partition) {
    return inputs().stream()
        .flatMap(input -> input.rows(context, timing(), partition).withheld().stream())
        .distinct()
        .toList();
  }

  /** Whether each partition is computed from the one before: an edge from the model to itself. */
  default boolean isSequential() {
    return false;
  }

  /** Whether the open partition is built although the model does not ask for it. */
  default boolean isAlwaysPartial() {
    return false;
  }

  /** The steps in which the readiness of an open partition matters; nothing if it does not. */
  default Optional<PartitionSize> slot() {
    return Optional.empty();
  }

  /** How many partitions one query may compute. */
  default int mostPartitions(Dialect dialect) {
    return inputs().stream().allMatch(input -> input.isBatchedFor(timing()))
        ? Integer.MAX_VALUE
        : dialect.mostBranches();
  }

  /** How many partitions one query computes at the least cost for each row, if more cost more. */
  @Internal
  default OptionalInt cheapestPartitions() {
    return OptionalInt.empty();
  }

  /** The columns that, with the grain, identify a row within a partition. */
  default List<String> beyondGrain() {
    return List.of();
  }

  /** The times of the model that depend on these times of a re-timed input. */
  default IntervalSet reachOfRetimed(IntervalSet changed) {
    IntervalSet reached = IntervalSet.EMPTY;
    for (Edge edge : edges()) {
      reached =
          edge.mode() == Edge.Mode.COMPARED
              ? reached.union(edge.reach(changed, timing().zone()))
              : reached;
    }
    return reached;
  }

  /** Tests that the kind adds, or that stand in its own keys. */
  default List<Check> checks() {
    return List.of();
  }

  /** What its rows depend on that other models declare, as lines of its definition. */
  default List<String> inferred() {
    return List.of();
  }

  /** Whether its rows are entities, grouped by the grain, each paired with each partition. */
  default boolean isGrid() {
    return false;
  }

  /** Whether its query groups by the grain, and so cannot repeat it within a partition. */
  default boolean groupsByGrain() {
    return isGrid();
  }

  default boolean grainMayHoldNull() {
    return false;
  }

  /** Whether failing rows can be set aside without harm to later partitions. */
  default boolean allowsQuarantine() {
    return true;
  }

  /** Whether {@code as_of} can read it. */
  default boolean hasStateAsOf() {
    return false;
  }

  /** Whether it is a shape of an entity history. */
  default boolean isEntityHistory() {
    return false;
  }

  /** The life spans of an entity history's keys, if it stores changes and not states. */
  default Optional<String> lifeSpans(Context context, String table) {
    return Optional.empty();
  }

  /** How its {@code combine} columns are made, with the measures that they store unlisted. */
  default List<Combination> combinations() {
    return List.of();
  }
}
