package dev.grainline.spark;

import java.nio.file.Path;

import dev.grainline.jdbc.DialectSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.ByteOrder;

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
