package dev.grainline.spark;

import dev.grainline.engine.Dialect;
import dev.grainline.jdbc.AccessSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;

class SparkAccessTest extends AccessSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }

  /**
   * A task in a nested loop never looks up, and would keep the server busy after it is cancelled.
   */
  @Override
  protected String endless(Dialect dialect) {
    return "SELECT sum(id % 7) AS endless FROM range(10000000000000)";
  }
}
