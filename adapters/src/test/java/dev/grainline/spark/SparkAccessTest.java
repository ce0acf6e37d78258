package dev.grainline.spark;

import java.nio.file.Path;

import dev.grainline.jdbc.AccessSuite;
import dev.grainline.jdbc.Warehouse;

class SparkAccessTest extends AccessSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }
}
