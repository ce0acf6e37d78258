package dev.grainline.plan;

import dev.grainline.ledger.NodeState;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Decides what to compute. It is a pure function of the project, the ledger and the clock. */
public final class Planner {
  private final Project project;
  private final Availability availability;
  private final LocalDateTime now;

  public Planner(Project project, Availability availability, LocalDateTime now) {
    this.project = project;
    this.availability = availability;
    this.now = now;
  }

  /** The input, if any, of which partitioned models can read nothing at all. */
  public Optional<Ref> absentInput(Unit unit) {
    return unit.edges().stream()
        .filter(availability::holdsBack)
        .map(Edge::input)
        .filter(input -> availability.troubled(input).equals(IntervalSet.ALL))
        .findFirst();
  }

  /** The input, if any, that keeps views and tables from being built. */
  public Optional<Ref> troubledInput(Unit unit) {
    return unit.edges().stream()
        .map(Edge::input)
        .filter(
            input -> {
              IntervalSet troubled = availability.troubled(input);
              // A view holds no rows, so it needs its inputs only to exist.
              return unit.first().timing().form() == Timing.Form.VIEW
                  ? troubled.equals(IntervalSet.ALL)
                  : !troubled.isEmpty();
            })
        .findFirst();
  }

  /**
   * The partitions that cannot be computed again, because rows that they need are gone for good.
   */
  public IntervalSet irreplaceable(Unit unit, List<NodeState> states) {
    Calendar calendar = unit.first().calendar().orElseThrow();
    IntervalSet lost = reach(unit, Availability::readsByTime, availability::lost);
    for (int i = 0; i < states.size(); i++) {
      IntervalSet expired = states.get(i).expired();
      if (!expired.isEmpty() && !availability.isReplayable(unit.members().get(i).ref())) {
        lost =
            lost.union(
                unit.isSequential()
                    ? IntervalSet.of(Interval.until(calendar.plus(expired.end(), 1)))
                    : expired);
      }
    }
    return lost.intersect(unit.first().timing().span());
  }

  /** The times of a model that are up to date, and whose inputs are all still there. */
  public IntervalSet recomputable(ModelNode model, NodeState state) {
    if (model.calendar().isEmpty()) {
      return state.stale().isEmpty() ? state.built() : IntervalSet.EMPTY;
    }
    Calendar calendar = model.calendar().get();
    IntervalSet times =
        calendar
            .within(state.clean())
            .minus(
                reach(new Unit(List.of(model)), Availability::readsByTime, availability::expired));
    if (model.recipe() instanceof ChainedRecipe && !state.stale().isEmpty()) {
      // Until a run has followed the chains back, any earlier partition may be behind.
      times = times.minus(Interval.until(calendar.ceiling(state.stale().end())));
    }
    if (model.recipe().isSequential()) {
      times =
          times
              .minus(calendar.cover(state.stale()).onward())
              .minus(
                  state
                      .expired()
                      .map(gone -> new Interval(gone.start(), calendar.plus(gone.end(), 1))));
    }
    return times;
  }

  /**
   * Plans a unit of partitioned models.
   *
   * @param states one for each member: of its table, or of the table that will replace it
   * @param formerlyBuilt partitions that count as stale and not as missing, and so wait for no
   *     sensor
   */
  public Work plan(Unit unit, List<NodeState> states, Want want, IntervalSet formerlyBuilt) {
    ModelNode first = unit.first();
    Calendar calendar = first.calendar().orElseThrow();
    IntervalSet span = availability.span(first);
    IntervalSet built = span;
    IntervalSet closed = formerlyBuilt.intersect(span);
    IntervalSet stale = IntervalSet.EMPTY;
    IntervalSet expired = IntervalSet.EMPTY;
    IntervalSet revived = want.revived();
    for (int i = 0; i < states.size(); i++) {
      NodeState state = states.get(i);
      IntervalSet own = state.built().minus(Availability.open(first, state.open())).intersect(span);
      built = built.intersect(own);
      closed = closed.union(own);
      stale = stale.union(calendar.cover(state.stale()).intersect(own));
      expired = expired.union(state.expired().minus(Interval.from(first.timing().span().end())));
      if (want.isSelected()) {
        revived =
            revived.union(
                state.expired().minus(Retention.due(project, unit.members().get(i), state)));
      }
    }
    IntervalSet lost = irreplaceable(unit, states);
    IntervalSet kept = stale.intersect(lost).minus(expired);
    IntervalSet undone =
        span.minus(built)
            .union(stale.minus(lost))
            .union(calendar.cover(revived).intersect(expired).minus(lost));
    IntervalSet asked =
        undone
            .minus(built)
            .intersect(calendar.cover(want.missing()))
            .union(undone.intersect(closed).intersect(calendar.cover(want.stale().union(revived))));
    IntervalSet wanted =
        unit.isSequential()
            ? unbroken(unit, states, undone, asked, want, expired.minus(lost))
            : asked;

    IntervalSet notReady =
        notReady(unit, Optional.of(calendar.size()))
            .minus(closed)
            .union(notReady(unit, Optional.empty()));
    IntervalSet troubled =
        reach(
            unit,
            edge -> edge.mode() != Edge.Mode.OBSERVED && availability.holdsBack(edge),
            availability::troubled);
    IntervalSet unrevived =
        reach(unit, Availability::readsByTime, availability::expired).minus(lost);
    IntervalSet blocked = notReady.union(troubled).union(lost);
    List<Revival> revivals = revivals(unit, passable(unit, wanted, blocked));
    IntervalSet ranges = passable(unit, wanted, blocked.union(unrevived));

    Optional<Interval> open =
        first.isPartial()
            ? open(
                unit, states, want, ranges, built, notReady, troubled.union(lost).union(unrevived))
            : Optional.empty();
    if (open.isPresent()) {
      ranges = ranges.union(calendar.partitionAt(open.get().start()));
    }
    if (!ranges.isEmpty() && ranges.end().isBefore(previousEnd(unit, states))) {
      ranges = IntervalSet.EMPTY;
      open = Optional.empty();
    }
    IntervalSet waiting = wanted.minus(ranges);
    IntervalSet due = waiting.minus(notReady);
    List<Obstacle> obstacles = new ArrayList<>();
    obstacle(unit, Obstacle.Cause.LOST, due.intersect(lost), availability::lost)
        .ifPresent(obstacles::add);
    obstacle(unit, Obstacle.Cause.TROUBLED, waiting.intersect(troubled), availability::troubled)
        .ifPresent(obstacles::add);
    obstacle(
            unit,
            Obstacle.Cause.NOT_READY,
            waiting.intersect(notReady).minus(troubled),
            input -> availability.notReady(input, Optional.of(calendar.size())))
        .ifPresent(obstacles::add);
    return new Work(ranges, open, kept, waiting, obstacles, revivals);
  }

  /** A table of versions is never published short of where it has been. */
  public static LocalDateTime previousEnd(Unit unit, List<NodeState> states) {
    return states.stream()
        .filter(state -> unit.keepsVersions() && !state.built().isEmpty())
        .map(state -> state.built().end())
        .max(Comparator.naturalOrder())
        .orElse(Interval.BEGINNING);
  }

  /**
   * Each partition follows from the one before, so work runs on from the first that is not right.
   */
  private static IntervalSet unbroken(
      Unit unit,
      List<NodeState> states,
      IntervalSet undone,
      IntervalSet asked,
      Want want,
      IntervalSet revivable) {
    if (asked.isEmpty()) {
      return asked;
    }
    Calendar calendar = unit.first().calendar().orElseThrow();
    LocalDateTime from = undone.start();
    for (Interval gone : revivable.intervals()) {
      if (gone.contains(undone.start().minusSeconds(1))) {
        from = gone.start();
      }
    }
    LocalDateTime to = Interval.later(asked.end(), previousEnd(unit, states));
    for (NodeState state : states) {
      IntervalSet following = state.built().intersect(calendar.cover(want.stale()));
      boolean isOnlyRevived =
          !undone.minus(revivable).overlaps(asked) && !state.stale().overlaps(asked);
      if (!following.isEmpty() && !isOnlyRevived) {
        to = Interval.later(to, following.end());
      }
    }
    return IntervalSet.of(new Interval(from, to).intersect(unit.first().timing().span()));
  }

  private static IntervalSet passable(Unit unit, IntervalSet wanted, IntervalSet blocked) {
    return wanted.minus(unit.isSequential() ? wanted.intersect(blocked).onward() : blocked);
  }

  /** The first partition that is not ready, if it has begun and has something new. */
  private Optional<Interval> open(
      Unit unit,
      List<NodeState> states,
      Want want,
      IntervalSet ranges,
      IntervalSet built,
      IntervalSet notReady,
      IntervalSet unreadable) {
    ModelNode first = unit.first();
    Calendar calendar = first.calendar().orElseThrow();
    IntervalSet unbuilt = availability.span(first).minus(built).minus(ranges);
    IntervalSet candidates = unbuilt.intersect(notReady);
    if (candidates.isEmpty() || candidates.start().isAfter(now)) {
      return Optional.empty();
    }
    Interval partition = calendar.partitionAt(candidates.start());
    IntervalSet own = IntervalSet.of(partition);
    IntervalSet staleBefore =
        states.stream()
            .map(NodeState::stale)
            .reduce(IntervalSet.EMPTY, IntervalSet::union)
            .minus(ranges)
            .minus(irreplaceable(unit, states))
            .intersect(Interval.until(partition.start()));
    boolean follows =
        !unit.isSequential()
            || (unbuilt.start().equals(partition.start()) && staleBefore.isEmpty());
    boolean wasOpen =
        states.stream().anyMatch(state -> Availability.open(first, state.open()).equals(own));
    boolean isAnotherOpen =
        states.stream()
            .anyMatch(state -> !ranges.union(own).covers(Availability.open(first, state.open())));
    if (!follows
        || isAnotherOpen
        || unreadable.overlaps(own)
        || !(want.missing().overlaps(own) || (wasOpen && want.stale().overlaps(own)))) {
      return Optional.empty();
    }
    LocalDateTime through = partition.start();
    for (PartitionSize slot :
        unit.members().stream().flatMap(member -> member.recipe().slot().stream()).toList()) {
      IntervalSet missing =
          own.intersect(notReady(unit, Optional.of(slot), new Calendar(slot, calendar.zone())));
      through = missing.isEmpty() ? partition.end() : missing.start();
    }
    Interval open = new Interval(partition.start(), through);
    boolean isCurrent =
        states.stream()
            .allMatch(
                state -> state.open().equals(Optional.of(open)) && !state.stale().overlaps(own));
    boolean leansOnEarlier =
        unit.isSequential() || unit.members().stream().anyMatch(ModelNode::readsAsOf);
    return isCurrent && (ranges.isEmpty() || !leansOnEarlier)
        ? Optional.empty()
        : Optional.of(open);
  }

  private IntervalSet notReady(Unit unit, Optional<PartitionSize> size) {
    return notReady(unit, size, unit.first().calendar().orElseThrow());
  }

  /** Where no input sets a limit, the clock does: a partition is built once it has closed. */
  private IntervalSet notReady(Unit unit, Optional<PartitionSize> size, Calendar calendar) {
    IntervalSet times = IntervalSet.EMPTY;
    for (Edge edge : unit.edges()) {
      if (edge.gates()) {
        times = times.union(edge.reach(availability.notReady(edge.input(), size), project.zone()));
      }
    }
    boolean isBounded = times.overlaps(IntervalSet.UNDATED);
    return calendar.cover(
        size.isEmpty()
            ? times
            : times.union(Interval.from(isBounded ? calendar.ceiling(now) : calendar.floor(now))));
  }

  private IntervalSet reach(
      Unit unit, Predicate<Edge> through, Function<Ref, IntervalSet> ofInput) {
    IntervalSet times = IntervalSet.EMPTY;
    for (Edge edge : unit.edges()) {
      if (through.test(edge)) {
        times = times.union(reach(edge, ofInput));
      }
    }
    return unit.first().calendar().orElseThrow().cover(times);
  }

  /** A re-timed model may have any of its input's rows in any partition. */
  private IntervalSet reach(Edge edge, Function<Ref, IntervalSet> ofInput) {
    IntervalSet times = ofInput.apply(edge.input());
    return edge.mode() == Edge.Mode.COMPARED && !times.isEmpty()
        ? IntervalSet.ALL
        : edge.reach(times, project.zone());
  }

  private List<Revival> revivals(Unit unit, IntervalSet ranges) {
    return unit.edges().stream()
        .flatMap(edge -> availability.revivals(edge, ranges).stream())
        .toList();
  }

  private Optional<Obstacle> obstacle(
      Unit unit, Obstacle.Cause cause, IntervalSet waiting, Function<Ref, IntervalSet> ofInput) {
    if (waiting.isEmpty()) {
      return Optional.empty();
    }
    Calendar calendar = unit.first().calendar().orElseThrow();
    IntervalSet partition = IntervalSet.of(calendar.partitionAt(waiting.start()));
    boolean isReadiness = cause == Obstacle.Cause.NOT_READY;
    Optional<Ref> input =
        unit.edges().stream()
            .filter(
                edge ->
                    isReadiness
                        ? edge.gates()
                            && edge.reach(ofInput.apply(edge.input()), project.zone())
                                .overlaps(partition)
                        : reach(edge, ofInput).overlaps(partition))
            .findFirst()
            .map(
                edge ->
                    isReadiness
                        ? availability.cause(
                            edge.input(), edge.needs(partition, project.zone()), calendar.size())
                        : edge.input());
    return Optional.of(new Obstacle(cause, input, partition.intervals().get(0)));
  }
}
