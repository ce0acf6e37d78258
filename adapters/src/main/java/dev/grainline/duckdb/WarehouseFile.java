package dev.grainline.duckdb;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Storage;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;

/**
 * The file of an open warehouse. DuckDB reuses the blocks of deleted rows, but neither clears them
 * nor gives most of them back; only a copy is free of them.
 */
record WarehouseFile(Path path, String catalog, Link control) {
  /**
   * Puts a copy of the live rows in the file's place, atomically and while the file is still held.
   *
   * @param attach opens the new file under the usual name
   */
  Storage.Sizes rewrite(Runnable attach) {
    control.execute("CHECKPOINT " + catalog);
    try {
      Path file = path.toRealPath();
      Path copy = file.resolveSibling(file.getFileName() + ".copy");
      long before = Files.size(file);
      try {
        discard(copy);
        fill(copy, file);
        Files.move(copy, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        discard(copy);
      }
      control.execute("ATTACH ':memory:' AS aside; USE aside; DETACH " + catalog);
      attach.run();
      control.execute("USE " + catalog + "; DETACH aside");
      return new Storage.Sizes(before, Files.size(file));
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.FAILED, "cannot replace " + path + " by a compact copy: " + e.getMessage(), e);
    }
  }

  private void fill(Path copy, Path original) throws IOException {
    control.execute("ATTACH " + Sql.text(copy.toString()) + " AS fresh (TYPE duckdb)");
    try {
      if (Files.getFileAttributeView(original, PosixFileAttributeView.class) != null) {
        Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(original));
      }
      control.execute("COPY FROM DATABASE " + catalog + " TO fresh");
      control.execute("CHECKPOINT fresh");
    } finally {
      control.execute("DETACH fresh");
    }
  }

  private static void discard(Path copy) throws IOException {
    Files.deleteIfExists(copy);
    Files.deleteIfExists(WriteAheadLog.of(copy));
  }
}
