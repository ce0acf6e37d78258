package dev.grainline.duckdb;

import dev.grainline.jdbc.internal.UnversionedStorage;
import java.util.Optional;

/** DuckDB keeps one version of each table, and all tables in one file. */
record DuckDbStorage(DuckDbEngine engine) implements UnversionedStorage {
  @Override
  public String engineName() {
    return "DuckDB";
  }

  @Override
  public Optional<Sizes> reclaim() {
    return engine.rewriteFile();
  }
}
