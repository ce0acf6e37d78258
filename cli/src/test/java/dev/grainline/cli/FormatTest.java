package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.Row;
import dev.grainline.internal.TimeText;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatTest {
  private static String print(Format format, String columns, Row... rows) {
    Screen screen = new Screen();
    SqlType.RowOf shape = (SqlType.RowOf) SqlType.parse("row(" + columns + ")").orElseThrow();
    format.print(screen.console(), shape.fields(), List.of(rows));
    return screen.out();
  }

  @Test
  void jsonNestsAndKeepsEveryDigit() {
    String columns =
        "n decimal(38,10), x double, d date, t timestamp, z timestamptz, j json,"
            + " a array(row(k int, m map(date,double)))";
    LocalDateTime ten = LocalDateTime.of(2024, 1, 31, 10, 0);
    Row row =
        Row.of(
            new BigDecimal("1E-10"),
            12345678.5,
            ten.toLocalDate(),
            ten,
            ten.withNano(250_000_000).atOffset(ZoneOffset.UTC),
            "{\"a\":\n [1.10, null]}",
            List.of(Row.of(null, Map.of(ten.toLocalDate(), Double.NaN))));
    assertThat(print(Format.JSON, columns, row))
        .isEqualTo(
            """
            [
            {"n":0.0000000001,"x":12345678.5,"d":"2024-01-31","t":"2024-01-31T10:00:00",\
            "z":"2024-01-31T10:00:00.25+00:00","j":{"a":[1.10,null]},\
            "a":[{"k":null,"m":{"2024-01-31":"NaN"}}]}
            ]
            """);
    assertThat(print(Format.JSON, columns)).isEqualTo("[]\n");
  }

  @Test
  void jsonLosesNoColumnToARepeatedName() {
    Screen screen = new Screen();
    List<Column> columns = Stream.of("a", "a", "a_2").map(n -> new Column(n, VARCHAR)).toList();
    Format.JSON.print(screen.console(), columns, List.of(Row.of("x", "y", "z")));
    assertThat(screen.out()).contains("{\"a\":\"x\",\"a_3\":\"y\",\"a_2\":\"z\"}");
  }

  @Test
  void csvQuotesAndKeepsTextFromRunning() {
    String csv =
        print(
            Format.CSV,
            "s varchar, n int",
            Row.of("say \"hi\",\nthere", -1L),
            Row.of("", null),
            Row.of("=1+2", 0L),
            Row.of(" @SUM(A1)", 0L),
            Row.of("-2+3", 0L),
            Row.of("-2.5", 0L));
    assertThat(csv.split("\r\n", -1))
        .containsExactly(
            "s,n",
            "\"say \"\"hi\"\",\nthere\",-1",
            "\"\",",
            "'=1+2,0",
            "' @SUM(A1),0",
            "'-2+3,0",
            "-2.5,0",
            "");
  }

  @Test
  void csvHasNoExponentInADecimalAndNoFormulaInATime() {
    String csv =
        print(
            Format.CSV,
            "d decimal(38,9), t timestamp",
            Row.of(new BigDecimal("0E-9"), LocalDateTime.of(2024, 1, 2, 3, 4)),
            Row.of(new BigDecimal("-1E+3"), LocalDateTime.of(12024, 1, 2, 3, 4)),
            Row.of(new BigDecimal("0.50"), TimeText.MINUS_INFINITY));
    assertThat(csv.split("\r\n", -1))
        .containsExactly(
            "d,t",
            "0.000000000,2024-01-02T03:04:00",
            "-1000,'+12024-01-02T03:04:00",
            "0.50,'-infinity",
            "");
  }

  @Test
  void controlCharactersReachAFileAndNoTerminal() {
    Row row = Row.of("\u001b[2J\u009b0m");
    assertThat(print(Format.CSV, "s varchar", row)).isEqualTo("s\r\n\u001b[2J\u009b0m\r\n");
    for (Format format : Format.values()) {
      StringWriter screen = new StringWriter();
      Host host =
          new Host(
              Reader.nullReader(),
              new Host.Terminal(screen),
              Writer.nullWriter(),
              Path.of(""),
              Map.of(),
              Clock.systemUTC(),
              OptionalInt.empty());
      Console console = new Console(host, new Interruption());
      format.print(console, List.of(new Column("\u001bs", SqlType.Simple.VARCHAR)), List.of(row));
      console.flush();
      assertThat(screen.toString())
          .contains("\\u001b[2J\\u009b0m")
          .doesNotContain("\u001b", "\u009b");
    }
  }

  @Test
  void tableAlignsAndEscapes() {
    assertThat(
            print(
                Format.TABLE,
                "city varchar, n int",
                Row.of("東京", 1200L),
                Row.of("\u001b[2J\n", null)))
        .isEqualTo(
            """
            city            n
            -----------  ----
            東京         1200
            \\u001b[2J\\n  NULL
            """);
  }

  @Test
  void everyFormatPrintsALongResultBeforeItEnds() {
    for (Format format : Format.values()) {
      Screen screen = new Screen();
      RowPrinter printer = format.printer(screen.console());
      printer.header(List.of(new Column("n", VARCHAR)));
      IntStream.range(0, 2000).forEach(n -> printer.row(Row.of("r" + n)));
      assertThat(screen.out()).contains("r0", "r1999");
    }
  }
}
