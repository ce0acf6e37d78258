package dev.grainline.spark;

import java.nio.file.Path;

import dev.grainline.jdbc.PublicationSuite;
import dev.grainline.jdbc.Warehouse;

class SparkPublicationTest extends PublicationSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }
}
