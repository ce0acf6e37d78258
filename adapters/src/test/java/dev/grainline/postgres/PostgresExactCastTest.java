package dev.grainline.postgres;

import dev.grainline.jdbc.ExactCastSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class PostgresExactCastTest extends ExactCastSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.postgres(directory);
  }
}
