package dev.grainline.duckdb;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Storage;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.Optional;

/** DuckDB keeps one version of each table, and all tables in one file. */
record DuckDbStorage(DuckDbEngine engine) implements Storage {
  @Override
  public boolean keepsVersions() {
    return false;
  }

  @Override
  public Optional<String> version(TableName table) {
    return Optional.empty();
  }

  @Override
  public boolean hasVersion(TableName table, String version) {
    return false;
  }

  @Override
  public void restore(TableName table, String version) {
    throw GrainlineException.invalid(
        "DuckDB keeps no earlier versions of "
            + table
            + ": restore the project and its inputs, then backfill");
  }

  @Override
  public Compaction compact(TableName table, Duration keep) {
    return new Compaction(0, 0, 0);
  }

  @Override
  public Optional<Sizes> reclaim() {
    return engine.rewriteFile();
  }
}
