package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Access;
import dev.grainline.environment.Environment;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import dev.grainline.time.Interval;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that can work on an environment in place of production. */
abstract class EnvironmentCommand extends ProjectCommand {
  @Option(
      names = "--env",
      paramLabel = "NAME",
      order = 100,
      description =
          "Works on an environment: changed models, built aside. All others are read from the target.")
  @Nullable String environment;

  @Override
  final Project place(Project project) {
    return environment == null ? project : Environment.of(project, environment);
  }

  /** Opens the target for a run, or to tell what a run would do. */
  static Warehouse openToBuild(
      Project project,
      Access.Mode mode,
      Duration patience,
      Optional<Interval> from,
      Console console) {
    if (from.isPresent() && !project.places().isEnvironment()) {
      throw GrainlineException.invalid(
          "--from limits an environment: add --env NAME, or recompute a range with backfill");
    }
    return opened(
        open(project, mode, patience, console),
        warehouse ->
            Environment.prepare(
                warehouse, from.map(Interval::start), mode == Access.Mode.WRITE, console::say));
  }

  static Warehouse openToPlan(Project project, Optional<Interval> from, Console console) {
    return openToBuild(project, Access.Mode.READ, Duration.ZERO, from, console);
  }
}
