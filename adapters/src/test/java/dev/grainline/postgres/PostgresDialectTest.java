package dev.grainline.postgres;

import dev.grainline.jdbc.DialectSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.ByteOrder;
import java.nio.file.Path;

class PostgresDialectTest extends DialectSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.postgres(directory);
  }

  @Override
  protected ByteOrder digestOrder() {
    return ByteOrder.BIG_ENDIAN;
  }
}
