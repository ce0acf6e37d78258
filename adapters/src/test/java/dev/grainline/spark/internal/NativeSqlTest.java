package dev.grainline.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NativeSqlTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT "a""b", "c`d"                  | SELECT `a"b`, `c``d`
      SELECT 'it''s', 'a\\b', '${x}', '"'   | SELECT 'it\\'s', 'a\\\\b', '$\\{x}', '"'
      SELECT ARRAY[1, ARRAY[2][0]]          | SELECT ARRAY(1, ARRAY(2)[0])
      SELECT t.array[0]                     | SELECT t.array[0]
      SELECT CAST(a AS varchar) AS varchar  | SELECT CAST(a AS string) AS varchar
      SELECT CAST(a AS varchar(3))          | SELECT CAST(a AS varchar(3))
      SELECT a::timestamp with time zone    | SELECT a::timestamp_ltz
      SELECT TIMESTAMP '2024-01-01 10:00'   | SELECT timestamp_ntz '2024-01-01 10:00'
      SELECT TIMESTAMP '2024-01-01 10:00Z'  | SELECT TIMESTAMP '2024-01-01 10:00Z'
      SELECT 1 /* it's "so" */              | SELECT 1 /* it's "so" */
      """)
  void respellsWhatSparkReadsOtherwise(String standard, String spark) throws SQLException {
    assertThat(NativeSql.of(standard)).isEqualTo(spark);
  }

  @Test
  void aCommentEndsWithItsLine() throws SQLException {
    assertThat(NativeSql.of("SELECT 1 -- c:\\\nWHERE FALSE"))
        .isEqualTo("SELECT 1 -- c:\\ \nWHERE FALSE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT 'a", "SELECT \"a", "SELECT 1 /* a"})
  void refusesWhatHasNoEnd(String sql) {
    assertThatThrownBy(() -> NativeSql.of(sql)).hasMessageContaining("has no end");
  }

  @Test
  void typesInsideOthersAreRespelledAndNamesAreNot() throws SQLException {
    assertThat(NativeSql.of("SELECT cast(a AS map<varchar, array<timestamp>>), timestamp, b"))
        .isEqualTo("SELECT cast(a AS map<string, array<timestamp_ntz>>), timestamp, b");
    assertThat(
            NativeSql.of(
                "SELECT a::struct<timestamp: timestamp with time zone, varchar timestamp>, timestamp > b"))
        .isEqualTo(
            "SELECT a::struct<timestamp: timestamp_ltz, varchar timestamp_ntz>, timestamp > b");
    assertThat(NativeSql.of("SELECT map < timestamp, b")).isEqualTo("SELECT map < timestamp, b");
  }
}
