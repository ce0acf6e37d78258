package dev.grainline.spark;

import dev.grainline.jdbc.PublicationSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class SparkPublicationTest extends PublicationSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }
}
