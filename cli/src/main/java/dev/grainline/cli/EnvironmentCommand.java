package dev.grainline.cli;

import dev.grainline.api.Grainline;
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
  final Grainline place(Grainline grainline) {
    return environment == null ? grainline : grainline.inEnvironment(environment);
  }
}
