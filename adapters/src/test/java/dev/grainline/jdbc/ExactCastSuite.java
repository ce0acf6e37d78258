package dev.grainline.jdbc;

import static dev.grainline.jdbc.Warehouse.type;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.EngineException.Fault;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Casts keep a value or refuse it, alike on every engine. */
public abstract class ExactCastSuite extends EngineSuite {
  /** Reads the text as {@code from}, and casts that to {@code to}, away from constant folding. */
  private Object cast(String text, String from, String to) {
    String source = sql.castExactly("v", type("varchar"), type(from), "bad test: ");
    String cast = sql.castExactly("w", type(from), type(to), "lossy: ");
    return value(
        "SELECT max(%s) FROM (SELECT %s AS x FROM (SELECT %s AS w FROM (VALUES (%s), (NULL)) AS t (v)) AS u) AS y"
            .formatted(sql.text("x", type(to)), cast, source, Sql.text(text)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ' 007 '                   | varchar       | int            | 7
          +1.50e2                   | varchar       | bigint         | 150
          -9223372036854775808      | varchar       | bigint         | -9223372036854775808
          1.2300                    | varchar       | decimal(5,2)   | 1.23
          1200e-3                   | varchar       | decimal(5,1)   | 1.2
          -Infinity                 | varchar       | double         | -inf
          TRUE                      | varchar       | boolean        | true
          2024-02-29T00:00:00       | varchar       | date           | 2024-02-29
          2024-01-31T10:00          | varchar       | timestamp      | 2024-01-31T10:00:00
          2024-01-31T10:00+02       | varchar       | timestamptz    | 2024-01-31T08:00:00Z
          2024-01-31 10:00:00.5     | varchar       | timestamptz    | 2024-01-31T15:00:00.500000Z
          {"a": [1]}                | varchar       | json           | {"a": [1]}
          3                         | double        | int            | 3
          19.99                     | double        | decimal(10,2)  | 19.99
          0.1                       | decimal(30,20)| double         | 0.1
          2.50                      | decimal(5,2)  | decimal(3,1)   | 2.5
          1                         | bigint        | boolean        | true
          2024-01-31                | timestamp     | date           | 2024-01-31
          2024-01-31T05:00:00Z      | timestamptz   | date           | 2024-01-31
          2024-01-31                | date          | timestamptz    | 2024-01-31T05:00:00Z
          [1.0, null]               | array(double) | array(int)     | [1,null]
          {"k": 2}                  | map(varchar,bigint) | map(varchar,int) | {"k":2}
          {"a": 1, "b": 2}          | row(a bigint, b int) | row(b int, a int) | {"b":2,"a":1}
          ["x"]                     | array(varchar)| json           | ["x"]
          "12"                      | json          | int            | 12
          """)
  void keeps(String text, String from, String to, String expected) {
    assertThat(cast(text, from, to)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1.5                         | varchar       | int
          2147483648                  | varchar       | int
          0x10                        | varchar       | int
          1_000                       | varchar       | bigint
          1.239                       | varchar       | decimal(10,2)
          1e-50                       | varchar       | decimal(10,2)
          1000                        | varchar       | decimal(4,2)
          1e999                       | varchar       | double
          yes                         | varchar       | boolean
          2023-02-29                  | varchar       | date
          2024-01-31 10:00:00         | varchar       | date
          2024-01-31 10:00:00.1234567 | varchar       | timestamp
          2024-01-31 10:00:00+02      | varchar       | timestamp
          x                           | varchar       | array(int)
          1.5                         | double        | bigint
          nan                         | double        | int
          1.239                       | decimal(5,3)  | decimal(5,2)
          9007199254740993            | bigint        | double
          3000000000                  | bigint        | int
          2                           | int           | boolean
          2024-01-31T10:00:00         | timestamp     | date
          20240131                    | int           | date
          """)
  void refuses(String text, String from, String to) {
    assertThat(failure(Fault.DATA, () -> cast(text, from, to))).isEqualTo("lossy: " + text);
  }

  @Test
  void refusesWhatIsNotJson() {
    assertThat(failure(Fault.DATA, () -> cast("{a", "varchar", "json"))).endsWith(": {a");
  }

  @Test
  void refusesAnElementDeepInside() {
    assertThat(
            failure(
                Fault.DATA,
                () -> cast("[{\"a\": 1.5}]", "array(row(a double))", "array(row(a int))")))
        .isEqualTo("lossy: 1.5");
  }

  @Test
  void givesAnUntypedNullAnyType() {
    List<Column> columns =
        Warehouse.columns(
            "a int, b decimal(5,2), c timestamptz, d array(row(x date)), e map(varchar,int)");
    String select =
        columns.stream()
            .map(
                column ->
                    sql.castExactly("v", type("varchar"), column.type(), "")
                        + " AS "
                        + column.sql())
            .collect(joining(", ", "SELECT ", " FROM (SELECT NULL AS v) AS t"));
    assertThat(session.describe(select)).isEqualTo(columns);
    assertThat(session.query(select).get(0).values()).containsOnlyNulls();
  }
}
