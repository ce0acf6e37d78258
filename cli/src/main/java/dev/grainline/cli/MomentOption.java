package dev.grainline.cli;

import dev.grainline.api.Grainline;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that can read the past. */
final class MomentOption {
  @Option(
      names = "--at",
      paramLabel = "RUN|TAG",
      order = 55,
      description =
          "Reads every model as it stood after this run, or under this tag. Iceberg only.")
  private @Nullable String moment;

  Grainline of(Grainline grainline) {
    return moment == null ? grainline : grainline.at(moment);
  }
}
