package dev.grainline.run.internal.build;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Settings;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Obstacle;
import dev.grainline.plan.Revival;
import dev.grainline.plan.Want;
import dev.grainline.plan.Work;
import dev.grainline.project.Unit;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** Gathers what kept partitions from being built in one pass. */
public final class Waits {
  private static final int MOST_NAMED = 5;

  private final Warehouse warehouse;
  private final RunRecorder recorder;
  private final Demand demand;
  private final Queue<Revival> revivals = new ConcurrentLinkedQueue<>();
  private final Map<String, Set<String>> waits = new ConcurrentSkipListMap<>();
  private final Set<String> unmet = ConcurrentHashMap.newKeySet();
  private final Map<String, NextPartitions.Awaited> awaited = new ConcurrentHashMap<>();

  Waits(Warehouse warehouse, RunRecorder recorder, Demand demand) {
    this.warehouse = warehouse;
    this.recorder = recorder;
    this.demand = demand;
  }

  /** The expired partitions that must come back before their readers can be built. */
  public Collection<Revival> revivals() {
    return revivals;
  }

  /** Whether a partition that was asked for by date could not be built. */
  public boolean hasUnmet() {
    return !unmet.isEmpty();
  }

  /** Says where the run stopped, and why. */
  public void report() {
    awaited.keySet().removeAll(unmet);
    NextPartitions next = new NextPartitions(List.copyOf(awaited.values()));
    waits.forEach(
        (reason, models) -> {
          String text = few(models) + (models.size() == 1 ? " waits: " : " wait: ") + reason;
          if (unmet.contains(reason)) {
            recorder.problem(text);
          } else if (Optional.ofNullable(awaited.get(reason)).map(next::isLate).orElse(true)) {
            recorder.say(RunListener.Level.INFO, text);
          }
        });
    next.line().ifPresent(line -> recorder.say(RunListener.Level.INFO, line));
  }

  static String few(Collection<String> names) {
    return names.stream().limit(MOST_NAMED).collect(joining(", "))
        + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
  }

  /** Takes note of what a unit's plan left unbuilt. */
  void note(Unit unit, Want want, Work work) {
    Calendar calendar = unit.first().calendar().orElseThrow();
    revivals.addAll(work.revivals());
    boolean isUnmet = work.waiting().overlaps(required(unit, want));
    for (Obstacle obstacle : work.obstacles()) {
      String reason = FailureMessages.of(obstacle, calendar, warehouse);
      switch (obstacle.cause()) {
        case LOST ->
            recorder.fail(
                unit.first(),
                reason,
                unit.first().declared().path()
                    + ": "
                    + unit.first().name()
                    + " cannot be built: "
                    + reason
                    + "\n  give the model a later start");
        case TROUBLED -> {
          unit.members().forEach(model -> recorder.of(model).blocked(reason));
          if (isUnmet) {
            waitFor(unit, reason, true);
          }
        }
        case NOT_READY -> {
          // Behind a model that this run builds there is a source, which is the one to name.
          boolean isImplied =
              obstacle
                  .input()
                  .map(input -> !input.isSource() && demand.involves(input))
                  .orElse(!isUnmet);
          boolean isAskedFor = required(unit, want).overlaps(IntervalSet.of(obstacle.partition()));
          if (!isImplied || (isAskedFor && unmet.isEmpty())) {
            waitFor(unit, reason, isAskedFor);
            obstacle
                .input()
                .filter(Ref::isSource)
                .ifPresent(
                    source ->
                        awaited.merge(
                            reason,
                            awaited(unit, source, obstacle.partition()),
                            (one, other) -> one.isDue() ? one : other));
          }
        }
      }
    }
  }

  private NextPartitions.Awaited awaited(Unit unit, Ref input, Interval partition) {
    Source source = ((SourceNode) warehouse.project().node(input)).declared();
    ZoneId zone = warehouse.project().zone();
    LocalDateTime readThrough =
        unit.edges().stream()
            .filter(Edge::gates)
            .map(edge -> edge.ahead().after(partition.end(), zone))
            .reduce(partition.end(), Interval::later);
    Settings sensor = SourceKeys.sensor(source);
    return new NextPartitions.Awaited(
        input,
        partition,
        unit.first().calendar().orElseThrow().describe(partition),
        !readThrough.isAfter(source.settings().get(SourceKeys.DELAY).before(warehouse.now(), zone)),
        sensor.has(SourceKeys.MIN_ROWS)
            || sensor.has(SourceKeys.MARKER)
            || sensor.has(SourceKeys.READY_SQL));
  }

  /** The partitions that end within what was asked for by date. */
  static IntervalSet required(Unit unit, Want want) {
    IntervalSet partitions =
        unit.first()
            .calendar()
            .orElseThrow()
            .within(
                want.required()
                    .map(
                        range ->
                            new Interval(
                                unit.first().calendar().orElseThrow().floor(range.start()),
                                range.end())));
    return partitions.intersect(unit.first().timing().span());
  }

  void waitFor(Unit unit, String reason, boolean isUnmet) {
    unit.members()
        .forEach(
            model ->
                waits
                    .computeIfAbsent(reason, unused -> new ConcurrentSkipListSet<>())
                    .add(model.name()));
    if (isUnmet) {
      unmet.add(reason);
    }
  }
}
