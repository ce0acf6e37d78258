package dev.grainline.postgres;

import dev.grainline.jdbc.SessionSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class PostgresSessionTest extends SessionSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.postgres(directory);
  }

  @Override
  protected boolean hasPrivileges() {
    return true;
  }
}
