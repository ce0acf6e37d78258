package dev.grainline.erase;

import dev.grainline.project.Project;
import dev.grainline.run.internal.test.StoredFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The logs of earlier commands, which may quote rows. */
final class Logs {
  private Logs() {}

  /** Deletes them, and tells what could not be. */
  static Optional<String> delete(Project project) {
    for (String name : List.of("run", "logs", StoredFailures.FOLDER)) {
      Path folder = project.workDirectory().resolve(name);
      if (!Files.isDirectory(folder)) {
        continue;
      }
      try (Stream<Path> tree = Files.walk(folder)) {
        for (Path file : tree.filter(Files::isRegularFile).toList()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        return Optional.of(
            "run, logs and failures in "
                + project.workDirectory()
                + ": they may quote rows, and could not be deleted; delete them yourself");
      }
    }
    return Optional.empty();
  }
}
