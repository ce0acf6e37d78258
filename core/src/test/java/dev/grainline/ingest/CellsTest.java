package dev.grainline.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.config.Settings;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.ingest.internal.value.TimeReader;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.SqlType;
import java.time.ZoneId;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A cell keeps its exact value, or is refused with the fix. The zone is New York's. */
class CellsTest {
  private static Object read(String type, String options, String cell) {
    boolean isFormat = options != null && !options.contains(": ");
    Settings csv =
        SourceKeys.csv(
            Reading.source("path: a\ncsv: {" + (options == null || isFormat ? "" : options) + "}"));
    TimeReader times =
        new TimeReader(
            Optional.ofNullable(isFormat ? options : null), ZoneId.of("America/New_York"));
    return new CellConverter(
            SqlType.parse(type).orElseThrow(),
            NumberReader.of(csv, NumberReader.Doubt.INTEGERS),
            times)
        .read(cell);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      varchar | | ` 007 ` | ` 007 `
      int | | ` -42 ` | -42
      int | | ` ` | null
      int | | +7.0 | 7
      int | | 1e3 | 1000
      int | thousands: ',' | 1,234,567 | 1234567
      int | thousands: ' ' | 1\u202f234 | 1234
      int | thousands: '.' | 1.000 | 1000
      bigint | | -9223372036854775808 | -9223372036854775808
      decimal(10,2) | | 12.5 | 12.50
      decimal(10,2) | | 12.500 | 12.50
      decimal(2,2) | | \u2212.5 | -0.50
      decimal(10,2) | decimal: ',', thousands: '.' | 1.234,5 | 1234.50
      decimal(38,0) | | 12345678901234567890123 | 12345678901234567890123
      double | | 0.1 | 0.1
      double | | 0.30000000000000004 | 0.30000000000000004
      double | | 1.5E-7 | 1.5E-7
      double | | -inf | -Infinity
      boolean | | YES | true
      boolean | | 0 | false
      date | | 2024/1/2 | 2024-01-02
      date | | 20240102 | 2024-01-02
      date | | 2-Jan-2024 | 2024-01-02
      date | | January 2, 2024 | 2024-01-02
      date | | 2024-01-02 00:00:00 | 2024-01-02
      date | %d/%m/%Y | 2/1/2024 | 2024-01-02
      date | %m/%d/%y | 02/01/99 | 1999-02-01
      date | %d/%m/%Y | 2024-01-02 | 2024-01-02
      date | %d%m%Y | 02012024 | 2024-01-02
      date | %b %Y | Feb 2024 | 2024-02-01
      date | %a %d %B %Y | Tue 02 January 2024 | 2024-01-02
      date | epoch_seconds | 1704153600 | 2024-01-02
      timestamp | | 2024-01-02 | 2024-01-02T00:00
      timestamp | | 2024-01-02T03:04:05.123456000 | 2024-01-02T03:04:05.123456
      timestamp | | 2024-01-02 12:04 AM | 2024-01-02T00:04
      timestamp | | 2024-01-02T03:04:05-05:00 | 2024-01-02T03:04:05
      timestamp | %d.%m.%Y %I:%M %p | 02.01.2024 3:04 pm | 2024-01-02T15:04
      timestamptz | | 2024-07-01 10:00:00 | 2024-07-01T10:00-04:00
      timestamptz | | 2024-03-10 02:30:00 | 2024-03-10T03:30-04:00
      timestamptz | | 2024-07-01 10:00:00.5+0530 | 2024-07-01T10:00:00.500+05:30
      timestamptz | | 2024-07-01 10:00:00 UTC | 2024-07-01T10:00Z
      timestamptz | %F %T%z | 2024-07-01 10:00:00+0200 | 2024-07-01T10:00+02:00
      timestamptz | epoch_millis | -1500 | 1969-12-31T23:59:58.500Z
      json | | { "a": 1.50 } | {"a":1.50}
      array(date) | | ["2024-01-02", null] | [2024-01-02, null]
      map(int,decimal(3,1)) | | {"1": 2} | {1=2.0}
      row(a int, b varchar) | | {"B": 1.50} | Row[values=[null, 1.50]]
      """)
  void reads(String type, String options, String cell, String expected) {
    assertThat(String.valueOf(read(type, options, cell))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      int | | 1.5 | not a whole number
      int | | 2147483648 | bigint
      int | | 1.000 | ambiguous
      int | | 1,000 | thousands
      int | thousands: ',' | 1,00 | not a number
      int | thousands: ',' | 0,100 | not a number
      int | | 1_000 | not a number
      int | | - | null_values
      bigint | | 9223372036854775808 | too large
      bigint | | 1.23457E+15 | spreadsheet
      decimal(10,2) | | 1.239 | decimal places
      decimal(4,2) | | 100 | too large
      decimal(10,2) | | 12,50 | decimal: ','
      decimal(10,2) | decimal: ',' | 1.50 | not a number
      double | | 1d | not a number
      double | | 1e999 | range
      double | | 9007199254740993 | more digits
      boolean | | 2 | not a boolean
      date | | 01/02/2024 | %m/%d/%Y
      date | | 31/01/2024 | %d/%m/%Y
      date | | 2024-02-30 | no date
      date | | 45000 | format
      date | | 2024-01-02 10:00:00 | time of day
      date | | 2024-01-02T00:00:00Z | timestamptz
      date | %d/%m/%Y | 01/13/2024 | %d/%m/%Y
      date | %d/%m/%Y | 01/02/24 | %d/%m/%Y
      date | %Y-%d-%m | 2024-01-13 | %Y-%d-%m
      timestamp | | 2024-01-02T03:04:05Z | timestamptz
      timestamp | | 2024-11-03T01:30:00-05:00 | timestamptz
      timestamp | | 2024-01-02 03:04:05.1234567 | microsecond
      timestamp | %F %I:%M | 2024-01-02 03:04 | %p
      timestamptz | | 1704153600 | epoch_seconds
      timestamptz | epoch_seconds | 1704153600000 | years
      json | | {a: 1} | not valid JSON
      json | | {"a": 1, "a": 2} | two values
      array(int) | | [1, 2.5] | holds 2.5
      array(int) | | 7 | shape
      map(int,int) | | {"1": 1, "01": 2} | repeated
      """)
  void refuses(String type, String options, String cell, String says) {
    assertThatThrownBy(() -> read(type, options, cell))
        .isInstanceOfSatisfying(
            BadValueException.class,
            misfit -> assertThat(misfit.reason() + misfit.fix()).contains(says));
  }
}
