package dev.grainline.run.internal.build;

import dev.grainline.engine.internal.Sharing;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.project.Unit;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.table.PartitionExpiry;
import dev.grainline.run.internal.table.TableNames;
import dev.grainline.run.internal.test.LateTests;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** Goes once through every source and model that a request involves. */
public final class BuildPass {
  private final Warehouse warehouse;
  private final Demand demand;
  private final Attempts attempts;
  private final Waits waits;
  private final UnitBuild units;

  public BuildPass(
      Warehouse warehouse, RunRecorder recorder, Exports exports, Demand demand, boolean isFirst) {
    this.warehouse = warehouse;
    this.demand = demand;
    this.attempts = new Attempts(warehouse, recorder, demand);
    this.waits = new Waits(warehouse, recorder, demand);
    this.units = new UnitBuild(attempts, waits, recorder, exports, demand, isFirst);
  }

  public Waits waits() {
    return waits;
  }

  public void run(int threads) {
    TableNames.makeWay(
        warehouse.project(),
        warehouse.states(),
        demand,
        (model, work) -> attempts.attempt(List.of(model), work));
    Optional<Sharing> sharing = warehouse.sharing();
    Set<String> brief = sharing.map(shared -> shared.claim().brief()).orElse(Set.of());
    if (!brief.isEmpty()) {
      run(threads, ref -> brief.contains(ref.toString()));
      sharing.orElseThrow().releaseBrief();
    }
    // What it has let go of may be another run's by now.
    run(threads, ref -> !warehouse.isLetGo(ref));
  }

  private void run(int threads, Predicate<Ref> among) {
    Scheduler scheduler = new Scheduler();
    for (SourceNode source : warehouse.project().sources()) {
      if (demand.involves(source.ref()) && among.test(source.ref())) {
        scheduler.add(
            List.of(source.ref()),
            List.of(),
            () -> attempts.attempt(List.of(source), build -> SourceBuild.run(build, source)));
      }
    }
    for (Unit unit : warehouse.project().units()) {
      if (unit.members().stream()
          .anyMatch(member -> demand.involves(member.ref()) && among.test(member.ref()))) {
        scheduler.add(
            unit.members().stream().map(Node::ref).toList(), after(unit), () -> units.run(unit));
      }
    }
    scheduler.run(threads, warehouse::cancel);
  }

  /** Drops what is past its retention, and tells whether that changed anything. */
  public boolean expire() {
    AtomicBoolean hasChanged = new AtomicBoolean();
    for (ModelNode model : warehouse.project().models()) {
      if (demand.involves(model.ref()) && PartitionExpiry.appliesTo(model)) {
        attempts.attempt(
            List.of(model),
            build -> hasChanged.compareAndSet(false, PartitionExpiry.expire(build, model)));
      }
    }
    return hasChanged.get();
  }

  public void testLate() {
    for (Ref ref : warehouse.project().graph().order()) {
      Node node = warehouse.project().node(ref);
      if (demand.of(ref).isSelected() && !node.lateChecks().isEmpty()) {
        attempts.attempt(List.of(node), build -> LateTests.run(build, node));
      }
    }
  }

  /**
   * What must be finished first: its inputs, and theirs where a table that is not built passes them
   * on.
   */
  private List<Ref> after(Unit unit) {
    Set<Ref> inputs = new LinkedHashSet<>();
    Deque<Edge> open = new ArrayDeque<>(unit.edges());
    while (!open.isEmpty()) {
      Ref input = open.pop().input();
      if (inputs.add(input) && !demand.involves(input)) {
        open.addAll(warehouse.project().node(input).edges());
      }
    }
    return List.copyOf(inputs);
  }
}
