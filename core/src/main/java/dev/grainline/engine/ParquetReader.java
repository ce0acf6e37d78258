package dev.grainline.engine;

import dev.grainline.engine.internal.FileScans;
import dev.grainline.internal.Internal;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What an embedded {@link Adapter} also implements, so that any target can import Parquet files.
 */
public interface ParquetReader {
  /**
   * A query of a file's own columns: up to {@code count} rows in the file's order, after the first
   * {@code skipped}. Its cost does not grow with {@code skipped}.
   */
  String selectParquet(Path file, long skipped, int count);

  /** How the engine reads whole files itself, if it can. */
  @Internal
  default Optional<FileScans> scans() {
    return Optional.empty();
  }
}
