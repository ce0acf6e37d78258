package dev.grainline.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that print data. */
final class FormatOption {
  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      order = 60,
      description = "How to print: ${COMPLETION-CANDIDATES}.")
  private @Nullable Format format;

  Optional<Format> given() {
    return Optional.ofNullable(format);
  }

  Format orTable() {
    return given().orElse(Format.TABLE);
  }
}
