package dev.grainline.duckdb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Where DuckDB looks for the files that SQL names by a relative path. It splits that setting at
 * commas, and reads a file's compression from what stands before a question mark, so a project
 * whose path has either is given to it by a link in a private temporary folder.
 */
record SearchFolder(Path path, Optional<Path> temporary) {
  static SearchFolder of(Path project) {
    Path folder = project.toAbsolutePath();
    SearchFolder direct = new SearchFolder(folder, Optional.empty());
    if (!folder.toString().matches("(?s).*[,?].*")) {
      return direct;
    }
    SearchFolder linked = direct;
    try {
      Path temporary = Files.createTempDirectory("grainline-");
      linked = new SearchFolder(temporary.resolve("project"), Optional.of(temporary));
      Files.createSymbolicLink(linked.path(), folder);
      return linked;
    } catch (IOException | UnsupportedOperationException noLinks) {
      // Most projects read no file from SQL, and must not fail for want of a link.
      linked.discard();
      return direct;
    }
  }

  void discard() {
    if (temporary.isPresent()) {
      path.toFile().delete();
      temporary.get().toFile().delete();
    }
  }
}
