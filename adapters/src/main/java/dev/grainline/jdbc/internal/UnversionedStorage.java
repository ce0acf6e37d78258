package dev.grainline.jdbc.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Storage;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.Optional;

/** The storage of an engine that keeps one version of each table. */
public interface UnversionedStorage extends Storage {
  /** The engine's name, for messages. */
  String engineName();

  @Override
  default boolean keepsVersions() {
    return false;
  }

  @Override
  default Optional<String> version(TableName table) {
    return Optional.empty();
  }

  @Override
  default boolean hasVersion(TableName table, String version) {
    return false;
  }

  @Override
  default void restore(TableName table, String version) {
    throw GrainlineException.invalid(
        engineName()
            + " keeps no earlier versions of "
            + table
            + ": restore the project and its inputs, then backfill");
  }

  @Override
  default Compaction compact(TableName table, Duration keep) {
    return new Compaction(0, 0, 0);
  }
}
