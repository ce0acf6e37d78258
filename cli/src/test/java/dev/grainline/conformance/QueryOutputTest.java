package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** {@code sql} prints the same text on every engine. */
class QueryOutputTest extends Conformance {
  @Test
  void jsonSpellsEveryType() {
    assume(Capability.ANONYMOUS_TYPES);
    TestProject p = project().settings("time_zone: America/New_York");
    String json =
        p.call(
                "sql",
                "--format",
                "json",
                """
                -- a comment first
                SELECT 1 AS z, CAST(1.5 AS decimal(10,2)) AS d, 'é' AS s, true AS b,
                  CAST(NULL AS int) AS n, DATE '2024-01-31' AS day,
                  TIMESTAMP '2024-01-31 10:00:00' AS t,
                  CAST('2024-07-01 14:00:00 UTC' AS timestamp with time zone) AS zoned,
                  ARRAY[DATE '2024-01-01', NULL] AS a, map(ARRAY['k'], ARRAY[1]) AS m,
                  CAST(ROW(1, 'x') AS ROW(id int, name varchar)) AS r
                """)
            .out();
    assertThat(json)
        .isEqualTo(
            """
            [
            {"z":1,"d":1.50,"s":"é","b":true,"n":null,"day":"2024-01-31","t":"2024-01-31T10:00:00",\
            "zoned":"2024-07-01T10:00:00-04:00","a":["2024-01-01",null],"m":{"k":1},\
            "r":{"id":1,"name":"x"}}
            ]
            """);
  }

  @Test
  void aRefusedQueryPrintsNoData() {
    CommandResult result = project().fails(1, "sql", "--format", "json", "SELECT no_such_column");
    assertThat(result.says("no_such_column").out()).isEmpty();
  }
}
