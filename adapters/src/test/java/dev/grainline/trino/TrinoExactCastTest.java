package dev.grainline.trino;

import dev.grainline.jdbc.ExactCastSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class TrinoExactCastTest extends ExactCastSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.trino(directory);
  }
}
