package dev.grainline.duckdb;

import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Where DuckDB keeps a file's log. It takes a question mark for the start of a URL's query, and
 * puts the log's suffix before it: that of {@code why?/w.duckdb} is {@code why.wal?/w.duckdb}. No
 * setting moves the log, and links are resolved first.
 */
final class WriteAheadLog {
  private static final String SUFFIX = ".wal";
  private static final List<String> SUFFIXES = List.of(SUFFIX, ".wal.checkpoint", ".wal.recovery");

  private WriteAheadLog() {}

  static Path of(Path realFile) {
    return withSuffix(realFile, SUFFIX);
  }

  /**
   * Makes the folders that the logs need. They stay, since another process may be about to write in
   * them.
   */
  static void prepare(Path file, boolean isWriting) {
    try {
      Path real = file.toFile().getCanonicalFile().toPath();
      if (!real.toString().contains("?")) {
        return;
      }
      for (String suffix : isWriting ? SUFFIXES : List.<String>of()) {
        Files.createDirectories(requireNonNull(withSuffix(real, suffix).getParent()));
      }
      Path stranded = Path.of(real + SUFFIX);
      if (Files.exists(stranded)) {
        throw GrainlineException.failed(
            "the warehouse has changes in %s, where DuckDB does not look if its path has a ?\n  move that file to %s"
                .formatted(stranded, of(real)));
      }
    } catch (IOException e) {
      throw GrainlineException.failed(
          "cannot make a place for the log of the warehouse %s: %s\n  give the target a path that you may write, with no ? in it"
              .formatted(file, e.getMessage()));
    }
  }

  private static Path withSuffix(Path file, String suffix) {
    return Path.of(file.toString().replaceFirst("\\?|\\z", suffix + "$0"));
  }
}
