package dev.grainline.run;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.ledger.Update;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Request;
import dev.grainline.plan.internal.Imprints;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectKeys;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.build.Backfills;
import dev.grainline.run.internal.build.BuildPass;
import dev.grainline.run.internal.build.PartitionLimit;
import dev.grainline.run.internal.build.RunHooks;
import dev.grainline.run.internal.compare.WarehouseColumns;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.report.RunResultsFile;
import dev.grainline.run.internal.table.MissingTables;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.run.internal.table.ZoneChange;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Runs a request: imports sources, builds what is missing or stale, and reports. */
public final class Runner {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

  private final Warehouse warehouse;
  private final RunRecorder recorder;
  private final int threads;
  private final Exports exports;
  private boolean isFirstPass = true;

  public Runner(Warehouse warehouse, RunListener listener, int threads) {
    this.warehouse = warehouse;
    this.recorder = new RunRecorder(warehouse.project(), listener);
    this.threads = threads;
    this.exports = new Exports(warehouse, note -> listener.message(RunListener.Level.INFO, note));
  }

  /**
   * Runs, and writes {@code run_results.json} however it ends.
   *
   * @param waitForInputs how long to go on trying partitions that were asked for by date
   */
  public RunReport run(Request request, Duration waitForInputs) {
    PartitionLimit.check(warehouse, request);
    Instant startedAt = warehouse.clock().instant();
    long started = System.nanoTime();
    Outcome outcome;
    try {
      outcome = Outcome.FAILED;
      if (RunHooks.run(warehouse, recorder, ProjectKeys.ON_RUN_START)) {
        Outcome built = build(request, started + waitForInputs.toNanos());
        outcome =
            RunHooks.run(warehouse, recorder, ProjectKeys.ON_RUN_END) ? built : Outcome.FAILED;
      }
    } catch (GrainlineException stopped) {
      if (!Attempts.endsTheRun(stopped)) {
        throw stopped;
      }
      outcome = stopped.outcome();
      recorder.problem(
          "the run stopped: "
              + stopped.getMessage().lines().findFirst().orElse("")
              + "\n  what was published is whole; run again to continue");
    }
    RunReport report =
        recorder.report(warehouse.runId(), startedAt, (System.nanoTime() - started) / 1e9, outcome);
    RunResultsFile.write(warehouse.project(), report, recorder.listener());
    return report;
  }

  private Outcome build(Request request, long deadline) {
    prepare();
    Demand demand = new Demand(warehouse.project(), request, warehouse.states());
    if (request instanceof Request.Backfill backfill
        && !Backfills.mark(warehouse, recorder, demand, backfill.range())) {
      return Outcome.FAILED;
    }
    if (request instanceof Request.CatchUp catchUp
        && catchUp.isFullRefresh()
        && !Backfills.mark(warehouse, recorder, demand, Interval.ALL)) {
      return Outcome.FAILED;
    }
    BuildPass pass = settle(demand);
    Duration pause = SHORTEST_PAUSE;
    while (pass.waits().hasUnmet() && !recorder.hasFailures() && System.nanoTime() - deadline < 0) {
      recorder.say(RunListener.Level.INFO, "waiting for inputs");
      warehouse.pause(
          Collections.min(List.of(pause, Duration.ofNanos(deadline - System.nanoTime()))));
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      prepare();
      pass = settle(demand);
    }
    exports.flush(demand::involves);
    exports.failures().forEach(recorder::problem);
    pass.testLate();
    pass.waits().report();
    try (Bench bench = warehouse.bench("ledger")) {
      updateImprints(bench);
      confirmNewTables(bench);
      warehouse.ledger().compactIfLarge(bench::session);
    }
    if (recorder.hasFailures() || !exports.failures().isEmpty()) {
      return Outcome.FAILED;
    }
    return pass.waits().hasUnmet() ? Outcome.NOT_READY : Outcome.DONE;
  }

  /** A run of another target may have taken the same name at the same time. */
  private void confirmNewTables(Bench bench) {
    Project project = warehouse.project();
    String lost = "its table is another target's";
    TableOwnership.confirm(warehouse, bench, this::warn).stream()
        .filter(project::has)
        .forEach(ref -> recorder.fail(project.node(ref), lost, ref.name() + ": " + lost));
  }

  private void updateImprints(Bench bench) {
    WarehouseColumns stored = new WarehouseColumns(warehouse.states(), bench);
    bench.record(new Imprints(warehouse.project(), warehouse.states(), stored).ofAll(), List.of());
  }

  private void warn(String text) {
    recorder.say(RunListener.Level.WARNING, text);
  }

  private void prepare() {
    try (Bench bench = warehouse.bench("ledger")) {
      TableOwnership.confirm(warehouse, bench, this::warn);
      List<Update> renames = Edit.renames(warehouse.project(), warehouse.states());
      bench.hold(renames.stream().map(Update::ref).toList());
      bench.record(renames, List.of());
      MissingTables.forget(warehouse, bench);
      ZoneChange.record(warehouse, bench);
      updateImprints(bench);
    }
  }

  /**
   * One pass is all that most runs need. Another follows when expired partitions have to come back
   * for a reader, and when partitions expire that a table was built from.
   */
  private BuildPass settle(Demand demand) {
    BuildPass pass = pass(demand);
    while (pass.waits().revivals().stream().filter(demand::revive).count() > 0) {
      pass = pass(demand);
    }
    demand.forgetRevivals();
    return pass.expire() && hasStaleTables(demand) ? pass(demand) : pass;
  }

  private boolean hasStaleTables(Demand demand) {
    return warehouse.project().models().stream()
        .anyMatch(
            model ->
                demand.involves(model.ref())
                    && warehouse.states().get(model.ref()).stale().overlaps(IntervalSet.UNDATED));
  }

  private BuildPass pass(Demand demand) {
    BuildPass pass = new BuildPass(warehouse, recorder, exports, demand, isFirstPass);
    isFirstPass = false;
    pass.run(threads);
    return pass;
  }
}
