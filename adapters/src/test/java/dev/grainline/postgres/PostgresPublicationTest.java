package dev.grainline.postgres;

import dev.grainline.jdbc.PublicationSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class PostgresPublicationTest extends PublicationSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.postgres(directory);
  }
}
