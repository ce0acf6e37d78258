package dev.grainline.duckdb;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps the engines of this process from opening one file against each other. DuckDB's own lock is
 * held by the process, so it stops only other processes.
 */
record FileClaim(Path file) {
  private static final int WRITER = -1;
  private static final Map<Path, Integer> HOLDERS = new HashMap<>();

  /** Claims the file, unless it is being written, or is being read and is wanted for writing. */
  static synchronized Optional<FileClaim> take(Path file, boolean isWriting) {
    int holders = HOLDERS.getOrDefault(file, 0);
    if (holders == WRITER || (isWriting && holders > 0)) {
      return Optional.empty();
    }
    HOLDERS.put(file, isWriting ? WRITER : holders + 1);
    return Optional.of(new FileClaim(file));
  }

  void release() {
    synchronized (FileClaim.class) {
      HOLDERS.computeIfPresent(file, (path, holders) -> holders > 1 ? holders - 1 : null);
    }
  }
}
