package dev.grainline.duckdb;

import dev.grainline.jdbc.DialectSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class DuckDbDialectTest extends DialectSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }
}
