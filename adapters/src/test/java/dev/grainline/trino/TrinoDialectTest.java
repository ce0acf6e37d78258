package dev.grainline.trino;

import dev.grainline.jdbc.DialectSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class TrinoDialectTest extends DialectSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.trino(directory);
  }
}
