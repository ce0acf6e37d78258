package dev.grainline.run.internal.build;

import static java.util.stream.Collectors.joining;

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
import java.util.Collection;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** Gathers what kept partitions from being built in one pass. */
public final class Waits {
  private final Warehouse warehouse;
  private final RunRecorder recorder;
  private final Demand demand;
  private final Queue<Revival> revivals = new ConcurrentLinkedQueue<>();
  private final Map<String, Set<String>> waits = new ConcurrentSkipListMap<>();
  private final Set<String> unmet = ConcurrentHashMap.newKeySet();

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
    waits.forEach(
        (reason, models) -> {
          String names =
              models.stream().limit(5).collect(joining(", "))
                  + (models.size() > 5 ? " and " + (models.size() - 5) + " more" : "");
          String text = names + (models.size() == 1 ? " waits: " : " wait: ") + reason;
          if (unmet.contains(reason)) {
            recorder.problem(text);
          } else {
            recorder.say(RunListener.Level.INFO, text);
          }
        });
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
          }
        }
      }
    }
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
