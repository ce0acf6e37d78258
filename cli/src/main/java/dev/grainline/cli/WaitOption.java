package dev.grainline.cli;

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

  Duration patience() {
    return patience;
  }
}
