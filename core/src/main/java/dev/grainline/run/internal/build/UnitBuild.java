package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Want;
import dev.grainline.plan.Work;
import dev.grainline.plan.internal.Imprints;
import dev.grainline.project.Unit;
import dev.grainline.run.ModelResult;
import dev.grainline.run.internal.compare.WarehouseColumns;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.publish.PublishHooks;
import dev.grainline.run.internal.report.ModelProgress;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.run.internal.session.WideSums;
import java.util.List;
import java.util.Optional;

/** Builds one unit of models, runs its hooks, and tells the listener how it ended. */
public final class UnitBuild {
  private final Attempts attempts;
  private final Waits waits;
  private final RunRecorder recorder;
  private final Exports exports;
  private final Demand demand;
  private final boolean isFirstPass;

  UnitBuild(
      Attempts attempts,
      Waits waits,
      RunRecorder recorder,
      Exports exports,
      Demand demand,
      boolean isFirstPass) {
    this.attempts = attempts;
    this.waits = waits;
    this.recorder = recorder;
    this.exports = exports;
    this.demand = demand;
    this.isFirstPass = isFirstPass;
  }

  void run(Unit unit) {
    Want want = demand.of(unit);
    List<ModelResult> before =
        unit.members().stream().map(model -> recorder.of(model).result()).toList();
    unit.members().forEach(model -> recorder.of(model).unblocked());
    attempts.attempt(
        unit.members(),
        build -> {
          build.hold(unit.members());
          requireParents(unit, build.states());
          unit.members().forEach(model -> PublishHooks.arrange(build, model));
          unit.members().forEach(model -> ShadowedFiles.refuse(build.project(), model));
          Imprints imprints =
              new Imprints(
                  build.project(),
                  build.states(),
                  new WarehouseColumns(build.states(), build.bench()));
          build
              .bench()
              .record(
                  unit.members().stream()
                      .flatMap(model -> imprints.afterInputs(model).stream())
                      .toList(),
                  List.of());
          build(build, unit, want);
          build.bench().clearStandIns();
          exports.send(build.bench(), unit.members());
          for (int i = 0; i < before.size(); i++) {
            ModelNode model = unit.members().get(i);
            ModelProgress progress = recorder.of(model);
            PublishHooks.run(
                build,
                model,
                !progress.published().isEmpty()
                    && progress.result().partitions() > before.get(i).partitions());
          }
        });
    for (int i = 0; i < before.size(); i++) {
      ModelResult result = recorder.of(unit.members().get(i)).result();
      if ((isFirstPass && want.isSelected())
          || result.status() != before.get(i).status()
          || result.partitions() > before.get(i).partitions()) {
        recorder.listener().finished(result);
      }
    }
  }

  private void build(BuildContext build, Unit unit, Want want) {
    try {
      if (unit.first().calendar().isEmpty()) {
        WholeBuild.run(build, unit, want);
        return;
      }
      Optional<Work> work = new PartitionBuild(build, unit, want).run();
      work.ifPresent(each -> waits.note(unit, want, each));
      if (work.isEmpty() && !build.state(unit.first()).built().covers(Waits.required(unit, want))) {
        waits.waitFor(unit, recorder.of(unit.first()).result().problems().get(0), true);
      }
    } catch (WideSums.Widened again) {
      build(build, unit, want);
    }
  }

  /** Selecting never builds a parent, so one that was never built fails its selected reader. */
  public static Optional<Ref> unbuiltParent(Unit unit, Demand demand, States states) {
    return unit.edges().stream()
        .filter(edge -> demand.of(unit).isSelected() && edge.gates())
        .map(Edge::input)
        .filter(
            input ->
                !input.isSource()
                    && !demand.involves(input)
                    && states.get(input).published().isEmpty())
        .findFirst();
  }

  private void requireParents(Unit unit, States states) {
    Optional<Ref> parent = unbuiltParent(unit, demand, states);
    if (parent.isPresent()) {
      throw GrainlineException.failed(
          Location.of(unit.first().declared().path()),
          parent.get() + " has not been built, and is not selected",
          "select it too: -s +" + unit.first().name());
    }
  }
}
