package dev.grainline.ledger;

import dev.grainline.internal.Internal;
import dev.grainline.materialization.Edge;
import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * What the ledger knows of one source or model. Its size follows the number of gaps, not of
 * partitions.
 *
 * @param identity the name under which it was first recorded
 * @param built the partitions that may have rows; all of time for what has no partitions
 * @param stale the built times that must be computed, or for a view or source tested, again
 * @param failed the times whose last attempt failed
 * @param expired the built partitions whose rows were dropped for their age
 * @param open the partition that was built before it was ready: from its start up to where its
 *     inputs were ready
 * @param tests a hash of the tests that everything published has passed
 * @param told the stale times of a view whose readers are marked already
 */
public record NodeState(
    String identity,
    Optional<Published> published,
    IntervalSet built,
    IntervalSet stale,
    IntervalSet failed,
    IntervalSet expired,
    Optional<Interval> open,
    String tests,
    IntervalSet told) {

  public NodeState(
      String identity,
      Optional<Published> published,
      IntervalSet built,
      IntervalSet stale,
      IntervalSet failed,
      IntervalSet expired,
      Optional<Interval> open,
      String tests) {
    this(identity, published, built, stale, failed, expired, open, tests, IntervalSet.EMPTY);
  }

  public static NodeState unbuilt(String identity) {
    IntervalSet none = IntervalSet.EMPTY;
    return new NodeState(identity, Optional.empty(), none, none, none, none, Optional.empty(), "");
  }

  /** The built times whose rows are there and right. */
  public IntervalSet clean() {
    return built.minus(stale).minus(expired);
  }

  /** The times that a change of one of its inputs makes stale. */
  @Internal
  public IntervalSet affectedBy(Ref input, IntervalSet changed, ZoneId zone) {
    IntervalSet affected = IntervalSet.EMPTY;
    for (Edge edge : published.map(Published::edges).orElse(List.of())) {
      if (edge.input().equals(input)) {
        IntervalSet reached = edge.affects(changed, zone);
        if (edge.isChained()) {
          reached = Edge.noted(reached, built);
        }
        affected =
            affected.union(edge.mode() == Edge.Mode.COMPARED ? reached : reached.intersect(built));
      }
    }
    return affected;
  }

  public NodeState staleAt(IntervalSet times) {
    return new NodeState(
        identity,
        published,
        built,
        stale.union(times),
        failed,
        expired,
        open,
        tests,
        told.minus(times));
  }

  /** A view is stale at these times, and its readers are marked in the same write. */
  @Internal
  public NodeState passedOn(IntervalSet times) {
    IntervalSet all = stale.union(times);
    return new NodeState(
        identity, published, built, all, failed, expired, open, tests, all.minus(untold()));
  }

  /** The stale times that its readers have yet to hear of. */
  @Internal
  public IntervalSet untold() {
    return stale.minus(told);
  }

  /** Stale times are taken as they are. */
  public NodeState settled(IntervalSet times) {
    return new NodeState(
        identity, published, built, stale.minus(times), failed, expired, open, tests);
  }

  /**
   * Before a publish: from now on these times may have rows, which are not yet known to be right.
   */
  public NodeState touched(IntervalSet times) {
    return new NodeState(
        identity, published, built.union(times), stale.union(times), failed, expired, open, tests);
  }

  /** After a publish. */
  public NodeState cleaned(IntervalSet times, Optional<Interval> nowOpen) {
    Optional<Interval> stillOpen =
        open.filter(partition -> !times.covers(IntervalSet.of(instant(partition))));
    return new NodeState(
        identity,
        published,
        built.union(times),
        stale.minus(times),
        failed.minus(times),
        expired.minus(times),
        nowOpen.or(() -> stillOpen),
        tests);
  }

  /** These times have no rows, and never had. */
  public NodeState without(IntervalSet times) {
    NodeState state = cleaned(times, Optional.empty());
    return new NodeState(
        identity,
        published,
        built.minus(times),
        state.stale,
        state.failed,
        state.expired,
        state.open,
        tests);
  }

  public NodeState withFailed(IntervalSet times) {
    return new NodeState(identity, published, built, stale, times, expired, open, tests, told);
  }

  public NodeState expiredAt(IntervalSet times) {
    return new NodeState(
        identity, published, built.union(times), stale, failed, expired.union(times), open, tests);
  }

  public NodeState withOpen(Optional<Interval> partition) {
    return new NodeState(identity, published, built, stale, failed, expired, partition, tests);
  }

  public NodeState withTests(String hash) {
    return new NodeState(identity, published, built, stale, failed, expired, open, hash, told);
  }

  public NodeState with(Published now) {
    return new NodeState(
        identity, Optional.of(now), built, stale, failed, expired, open, tests, told);
  }

  public NodeState change(UnaryOperator<Published> change) {
    return published.map(change).map(this::with).orElse(this);
  }

  private static Interval instant(Interval partition) {
    return new Interval(partition.start(), partition.start().plusSeconds(1));
  }
}
