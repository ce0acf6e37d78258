package dev.grainline.spark;

import dev.grainline.jdbc.ExactCastSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class SparkExactCastTest extends ExactCastSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }
}
