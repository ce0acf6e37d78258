package dev.grainline.cli;

import dev.grainline.engine.Access;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The option of the commands that hold the target and wait for no input. */
final class WaitOption {
  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      converter = Converters.Patience.class,
      order = 40,
      description = "How long to wait for another run to end: 30s, 5m, 2h.")
  private Duration patience = Duration.ZERO;

  Warehouse openToWrite(Project project, Console console) {
    return ProjectCommand.open(project, Access.Mode.WRITE, patience, console);
  }
}
