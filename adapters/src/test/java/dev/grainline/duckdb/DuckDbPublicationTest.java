package dev.grainline.duckdb;

import dev.grainline.jdbc.PublicationSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class DuckDbPublicationTest extends PublicationSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }
}
