package dev.grainline.project;

import dev.grainline.config.Settings;
import dev.grainline.config.Yaml;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@code grainline.yml}. */
final class ProjectSettings {
  private ProjectSettings() {}

  /** The name that the file has among these. */
  static Optional<String> find(ProjectFiles files) {
    return Stream.of(ProjectKeys.FILE, "grainline.yaml")
        .filter(name -> files.read(name).isPresent())
        .findFirst();
  }

  /** Its keys. A mistake on a line that may hold a secret is reported without that line. */
  static Settings read(Path directory, ProjectFiles files, Diagnostics diagnostics) {
    String path =
        find(files)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "there is no "
                            + ProjectKeys.FILE
                            + " in "
                            + directory
                            + "\n  name the project's folder with -p, or make a project with: grainline init"));
    Optional<Yaml> yaml =
        files.text(path, diagnostics).flatMap(file -> YamlReader.read(file, diagnostics));
    if (yaml.isEmpty()) {
      // Without the vars and defaults, every model would seem wrong.
      diagnostics.throwErrors();
    }
    Diagnostics found = new Diagnostics();
    Settings settings = ProjectKeys.SECTION.readWhatFits(yaml.orElseThrow(), found);
    for (Diagnostic mistake : found.all()) {
      boolean mayHoldSecret =
          mistake.at().excerpt().matches("(?i).*(pass|token|secret|hook|url|_key|://).*");
      diagnostics.add(
          mayHoldSecret
              ? Diagnostic.error(
                  mistake.at().concealed(),
                  mistake.message().replaceFirst("found \".*\"", "found a value"),
                  mistake.fix())
              : mistake);
    }
    return settings;
  }
}
