package dev.grainline.spark;

import dev.grainline.jdbc.SessionSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class SparkSessionTest extends SessionSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }

  @Override
  protected boolean countsChangedRows() {
    return false;
  }
}
