package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.EngineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Planner;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.session.SourceSensors;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Does the work on each source or model apart, so that a failure stops only what reads it. */
public final class Attempts {
  private final Warehouse warehouse;
  private final RunRecorder recorder;
  private final Availability availability;
  private final Planner planner;

  Attempts(Warehouse warehouse, RunRecorder recorder, Demand demand) {
    this.warehouse = warehouse;
    this.recorder = recorder;
    this.availability =
        new Availability(
            warehouse.project(), warehouse.states(), new SourceSensors(warehouse, demand));
    this.planner = new Planner(warehouse.project(), availability, warehouse.now());
  }

  /** Whether nothing more should be tried: the user, the disk or the connection has stopped it. */
  public static boolean endsTheRun(GrainlineException error) {
    return error.outcome() == Outcome.CANCELLED
        || error.outcome() == Outcome.LOCKED
        || (error instanceof EngineException failure
            && failure.fault() == EngineException.Fault.SYSTEM);
  }

  Availability availability() {
    return availability;
  }

  /** Does some work on a bench of its own. If it fails, nothing reads these nodes in this run. */
  void attempt(List<? extends Node> nodes, Consumer<BuildContext> work) {
    Node first = nodes.get(0);
    if (warehouse.isCancelled()) {
      throw new GrainlineException(Outcome.CANCELLED, "cancelled");
    }
    long started = System.nanoTime();
    try (Bench bench =
        warehouse.loggedBench(first.ref().isSource() ? first.ref().toString() : first.name())) {
      BuildContext build = new BuildContext(warehouse, recorder, availability, planner, bench);
      try {
        work.accept(build);
      } catch (GrainlineException error) {
        if (error.outcome() != Outcome.CANCELLED) {
          recorder.fail(first, Optional.empty(), error);
        }
        if (endsTheRun(error)) {
          throw error;
        }
        nodes.forEach(node -> availability.hold(node.ref()));
        nodes.forEach(build::markFailed);
      } finally {
        nodes.stream()
            .filter(ModelNode.class::isInstance)
            .forEach(
                node -> recorder.of(node).spent(bench.statements(), System.nanoTime() - started));
      }
    }
  }
}
