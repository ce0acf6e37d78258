package dev.grainline.postgres;

import dev.grainline.jdbc.AccessSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class PostgresAccessTest extends AccessSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.postgres(directory);
  }
}
