package dev.grainline.engine;

import java.nio.file.Path;

/**
 * What an embedded {@link Adapter} also implements, so that any target can import Parquet files.
 */
public interface ParquetReader {
  /**
   * A query of a file's own columns: up to {@code count} rows in the file's order, after the first
   * {@code skipped}. Its cost does not grow with {@code skipped}.
   */
  String selectParquet(Path file, long skipped, int count);
}
