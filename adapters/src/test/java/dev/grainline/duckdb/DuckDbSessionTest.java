package dev.grainline.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.jdbc.SessionSuite;
import dev.grainline.jdbc.Warehouse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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

  @Test
  void aLargeResultHasTheColumnsAndRowsOfASmallOne() {
    for (String select :
        List.of(
            "SELECT '' AS a, NULL AS b, 'é😀' || chr(0) AS a, 'x'::blob, 'b'::enum('a', 'b'), ['x'], '{}'::json;",
            "SELECT 'n' || i FROM range(300000) t (i) ORDER BY hash(i) -- the end",
            "PIVOT (VALUES ('a', 'x', 1), ('b', 'y', 2)) t (k, c, n) ON c USING sum(n) ORDER BY 1",
            "SELECT 'first'; SELECT 'last'",
            "SELECT TIME '24:00:00', [TIMESTAMP '2024-03-31 02:30:00'], 'a'",
            "EXPLAIN SELECT 'a'")) {
      List<Object> small = new ArrayList<>();
      List<Object> large = new ArrayList<>();
      session.stream(select, small::add, small::add);
      session.streamLarge(select, large::add, large::add);
      assertThat(large).as(select).hasSizeGreaterThan(1).isEqualTo(small);
      assertThat(session.query(select)).as(select).isEqualTo(small.subList(1, small.size()));
    }
  }

  @Test
  void aQueryThatHasToBeWrappedIsStreamedOnce() {
    session.execute("CREATE TEMPORARY SEQUENCE runs");
    session.stream("SELECT nextval('runs'), TIME '01:00'", columns -> {}, row -> {});
    assertThat(session.query("SELECT nextval('runs')").get(0).number(0)).isEqualTo(2);
  }

  @Test
  void aLargeResultThatFailsEarlyNamesTheLineOfItsQuery() {
    assertThatThrownBy(
            () ->
                session.streamLarge(
                    "SELECT 'a', ('x' || i)::int FROM range(3) t (i)", columns -> {}, row -> {}))
        .hasMessageContaining("LINE 1: SELECT 'a'");
  }
}
