package dev.grainline.duckdb;

import dev.grainline.jdbc.SessionSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class DuckDbSessionTest extends SessionSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.duckDb(directory);
  }

  @Test
  void theJvmsZoneChangesNoValue() {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    try {
      roundTrip(warehouse.table("elsewhere"));
    } finally {
      TimeZone.setDefault(before);
    }
  }
}
