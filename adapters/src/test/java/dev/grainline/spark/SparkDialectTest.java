package dev.grainline.spark;

import dev.grainline.jdbc.DialectSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.ByteOrder;
import java.nio.file.Path;

class SparkDialectTest extends DialectSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }

  @Override
  protected ByteOrder digestOrder() {
    return ByteOrder.BIG_ENDIAN;
  }
}
