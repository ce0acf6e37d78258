package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.run.RunReport;
import dev.grainline.run.internal.report.RunAttempt;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code run} and {@code backfill} share: all but what they build. */
abstract class BuildCommand extends EnvironmentCommand {
  @Mixin SelectionOptions selection = new SelectionOptions();

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      converter = Converters.Patience.class,
      order = 20,
      description =
          "How long to wait for another run to end and, given a date, for inputs: 30s, 5m, 2h.")
  Duration patience = Duration.ZERO;

  @Option(
      names = "--threads",
      paramLabel = "N",
      converter = Converters.Positive.class,
      order = 21,
      description = "How many models to build at once. Default: 4.")
  int threads = 4;

  abstract RunReport build(Grainline grainline);

  @Override
  final Outcome execute(Grainline grainline, Progress progress, Console console) {
    RunReport report = build(grainline);
    return RunSummary.print(report, unselected(grainline.project(), progress.selected()), console);
  }

  /** The API records the refusals that it hears of; these come before it. */
  @Override
  final void refusedFor(Throwable failure, Console console) {
    nearestProject(console)
        .ifPresent(
            folder ->
                new RunAttempt(folder, console.host().clock())
                    .endedBy(failure, target == null ? "" : target, new Progress(console)));
  }

  /** To select one model of a publish group is to select all. */
  private static Set<String> unselected(Project project, Set<Ref> selected) {
    return project.units().stream()
        .map(Unit::members)
        .filter(members -> members.stream().map(ModelNode::ref).noneMatch(selected::contains))
        .flatMap(members -> members.stream().map(ModelNode::name))
        .collect(Collectors.toSet());
  }
}
