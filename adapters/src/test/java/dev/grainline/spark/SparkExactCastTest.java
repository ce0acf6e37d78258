package dev.grainline.spark;

import java.nio.file.Path;

import dev.grainline.jdbc.ExactCastSuite;
import dev.grainline.jdbc.Warehouse;

class SparkExactCastTest extends ExactCastSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }
}
