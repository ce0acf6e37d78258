package dev.grainline.duckdb;

import dev.grainline.jdbc.SessionSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class DuckDbSessionTest extends SessionSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }

  @Test
  void theJvmsZoneChangesNoValue() {
    java.util.TimeZone before = java.util.TimeZone.getDefault();
    java.util.TimeZone.setDefault(java.util.TimeZone.getTimeZone("Europe/Berlin"));
    try {
      roundTrip(warehouse.table("elsewhere"));
    } finally {
      java.util.TimeZone.setDefault(before);
    }
  }
}
