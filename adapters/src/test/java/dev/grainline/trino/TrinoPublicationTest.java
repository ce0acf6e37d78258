package dev.grainline.trino;

import dev.grainline.jdbc.PublicationSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class TrinoPublicationTest extends PublicationSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.trino(directory);
  }
}
