package dev.grainline.duckdb;

import dev.grainline.jdbc.ExactCastSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class DuckDbExactCastTest extends ExactCastSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }
}
