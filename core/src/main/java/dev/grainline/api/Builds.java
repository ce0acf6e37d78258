package dev.grainline.api;

import dev.grainline.alert.Alerts;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Access;
import dev.grainline.engine.internal.Claim;
import dev.grainline.environment.Environment;
import dev.grainline.materialization.ModelNode;
import dev.grainline.openlineage.Emitter;
import dev.grainline.plan.Request;
import dev.grainline.plan.internal.Claims;
import dev.grainline.project.OpenLineageKeys;
import dev.grainline.project.Project;
import dev.grainline.run.Outlook;
import dev.grainline.run.RunListener;
import dev.grainline.run.RunReport;
import dev.grainline.run.Runner;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.report.RunAttempt;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Makes runs and backfills, with all that is told of them to others, and forecasts them. */
final class Builds {
  private Builds() {}

  static RunReport run(Workspace workspace, BuildOrder order) {
    LoadedProject loaded = workspace.loaded();
    RunReport report;
    try (RunAttempt attempt = new RunAttempt(loaded.directory(), workspace.clock())) {
      try {
        report = build(workspace, order, attempt);
      } catch (RuntimeException | Error failure) {
        attempt.endedBy(failure, loaded.targetName(), workspace.listener());
        throw failure;
      }
    }
    if (workspace.environment().isEmpty()) {
      Alerts.send(workspace.project(), report, loaded.options().environment(), workspace::tell);
    }
    return report;
  }

  static Plan plan(Workspace workspace, BuildOrder order) {
    Request request = request(workspace, order);
    try (Warehouse warehouse =
        workspace.openToBuild(
            Access.Mode.READ, Duration.ZERO, order.horizon(), order.sample(), Claim.EVERYTHING)) {
      Outlook outlook = Outlook.inFull(warehouse, request);
      return new Plan(outlook.steps(), List.copyOf(outlook.problems()));
    }
  }

  static StatusReport status(Workspace workspace, Selection selection) {
    Request request = new Request.CatchUp(workspace.select(selection), Optional.empty());
    try (Warehouse warehouse =
        workspace.openToBuild(
            Access.Mode.READ,
            Duration.ZERO,
            Optional.empty(),
            Optional.empty(),
            Claim.EVERYTHING)) {
      Outlook outlook = Outlook.of(warehouse, request);
      return new StatusReport(
          outlook.statuses(),
          List.copyOf(outlook.problems()),
          Exports.backlog(warehouse, request.models()).stream()
              .map(
                  each ->
                      new Backlog(each.model().name(), each.place(), each.bodies(), each.rows()))
              .toList());
    }
  }

  /** With no patience, it is a dry run. */
  static List<Promotion> promote(
      Workspace workspace, String environment, Optional<Duration> patience) {
    if (workspace.environment().isPresent()) {
      throw GrainlineException.invalid(
          "only production takes a promotion: leave out inEnvironment");
    }
    try (Warehouse warehouse =
        workspace.open(
            patience.isPresent() ? Access.Mode.WRITE : Access.Mode.READ,
            patience.orElse(Duration.ZERO))) {
      return Environment.promote(warehouse, environment, patience.isEmpty(), workspace.listener())
          .stream()
          .map(
              each ->
                  new Promotion(
                      (each.ref().isSource() ? "source:" : "") + each.ref().name(),
                      each.partitions(),
                      each.stale()))
          .toList();
    }
  }

  static void export(Workspace workspace, Optional<String> resent, Duration patience) {
    Project project = workspace.project();
    if (workspace.environment().isPresent()) {
      throw GrainlineException.invalid("an environment sends nothing: leave it out");
    }
    Optional<ModelNode> model =
        resent.map(
            name ->
                project.models().stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            GrainlineException.invalid(
                                "there is no model \"%s\": %s"
                                    .formatted(
                                        name,
                                        Suggestions.fix(
                                            name,
                                            project.models().stream()
                                                .map(ModelNode::name)
                                                .toList())))));
    try (Warehouse warehouse = workspace.open(Access.Mode.WRITE, patience)) {
      Exports exports = new Exports(warehouse, workspace::tell);
      exports.export(model);
      exports.requireSent("Not everything was sent:");
    }
  }

  private static Request request(Workspace workspace, BuildOrder order) {
    Request request = order.request().apply(workspace.select(order.selection()));
    workspace.tellWarnings();
    return request;
  }

  private static RunReport build(Workspace workspace, BuildOrder order, RunAttempt attempt) {
    Request request = request(workspace, order);
    long begun = System.nanoTime();
    try (Warehouse warehouse =
        workspace.openToBuild(
            Access.Mode.WRITE,
            order.patience(),
            order.horizon(),
            order.sample(),
            Claims.of(workspace.project(), request, !order.selection().equals(Selection.all())))) {
      attempt.begin();
      Duration left = order.patience().minusNanos(System.nanoTime() - begun);
      Function<RunListener, RunReport> run =
          listener ->
              new Runner(warehouse, listener, order.threads())
                  .run(request, left.isNegative() ? Duration.ZERO : left);
      Project project = warehouse.project();
      return workspace.environment().isEmpty()
              && project.settings().has(OpenLineageKeys.OPENLINEAGE)
          ? new Emitter(warehouse, project.options().environment(), workspace.listener())
              .around(run)
          : run.apply(workspace.listener());
    }
  }
}
