package dev.grainline.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the rows of a clean one, or a message that names the cause. */
class FileFormatsTest {
  private static final String TYPED = "columns: {amount: 'decimal(10,2)'}";
  private static final List<String> CLEAN = List.of("007|Zo\u00eb, B|12.50", "008|null|3.00");

  @TempDir Path folder;

  private void write(String name, String text, Charset encoding) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    try (OutputStream out =
        name.endsWith(".gz")
            ? new GZIPOutputStream(Files.newOutputStream(file))
            : Files.newOutputStream(file)) {
      out.write(text.getBytes(encoding));
    }
  }

  private Reading read(String name, String text, String yaml) throws IOException {
    write(name, text, UTF_8);
    return Reading.of(folder, "path: " + name + "\n" + yaml);
  }

  private void assertRefused(String name, String text, String yaml, String... says) {
    assertThatThrownBy(() -> read(name, text, yaml))
        .isInstanceOf(GrainlineException.class)
        .hasMessageContainingAll(says);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "zip,full_name,amount\n007,\"Zo\u00eb, B\",12.5\n008,,3",
        "\uFEFF\"zip\",Full Name, AMOUNT \r\n007,\"Zo\u00eb, B\",12.5\r\n008,\"\",3\r\n",
        "zip;full_name;amount\r007;Zo\u00eb, B;12.5\r;;\r\r008;;3\r",
        "zip\tfull_name\tamount\n007\tZo\u00eb, B\t12.5\n008\t\t3\n",
        "sep=|\nzip|full_name|amount\n007|Zo\u00eb, B|12.5\n008||3\n",
        "Sales report,,\nPrinted; today,,\n\nzip,full_name,amount\n007,\"Zo\u00eb, B\",12.5\n008,,3\n",
        "zip,full_name,amount,\n007,\"Zo\u00eb, B\",12.5,\n008,,3,\n",
        "zip,full_name,amount\n007,\"Zo\u00eb, B\",12.5,\n008,,3,\n",
        "zip, full_name, amount\n007, \"Zo\u00eb, B\", 12.5\n008, , 3\n"
      })
  void ordinarySpellings(String text) throws IOException {
    for (String name : List.of("a.csv", "a.csv.gz")) {
      Reading read = read(name, text, TYPED);
      assertThat(read.columns()).containsExactly("zip", "full_name", "amount");
      assertThat(read.lines()).isEqualTo(CLEAN);
      assertThat(read.warnings()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"zip\":\"007\",\"Full Name\":\"Zo\u00eb, B\",\"amount\":12.5}\r\n\r\n{\"amount\":\"3\",\"zip\":\"008\"}",
        "\uFEFF[{\"zip\":\"007\",\"full_name\":\"Zo\\u00eb, B\",\"amount\":1.25e1},\n{\"zip\":\"008\",\"full_name\":null,\"amount\":3}]\n",
        "{\n \"zip\":\"007\",\"full_name\":\"Zo\u00eb, B\",\"amount\":12.5\n}\n{\n \"zip\":\"008\",\"amount\":3\n}\n"
      })
  void jsonInAnyLayout(String text) throws IOException {
    assertThat(read("a.json", text, TYPED).lines()).isEqualTo(CLEAN);
    assertThat(read("a.jsonl.gz", text, TYPED).lines()).isEqualTo(CLEAN);
  }

  @Test
  void encodingsAreStated() throws IOException {
    String text = "zip;full_name;amount\n007;Zo\u00eb, B;12,5\n008;n/a;3\n";
    for (String encoding : List.of("windows-1252", "utf-16")) {
      write("a.csv", text, Charset.forName(encoding));
      assertThat(
              Reading.of(
                      folder,
                      "path: a.csv\ncsv: {decimal: ',', null_values: [n/a], encoding: "
                          + encoding
                          + "}\n"
                          + TYPED)
                  .lines())
          .isEqualTo(CLEAN);
      assertThatThrownBy(() -> Reading.of(folder, "path: a.csv"))
          .hasMessageContainingAll(encoding.equals("utf-16") ? "a.csv:1" : "a.csv:2", "encoding");
    }
    assertRefused("a.csv", "\uFEFFa,b\n1,2", "csv: {encoding: latin1}", "encoding");
  }

  @Test
  void errorsCountLinesAsAnEditorDoes() {
    assertRefused(
        "a.csv",
        "x\nname,amount\n\"two\nlines\",1\n\nb,1.239\n",
        TYPED + "\ncsv: {skip: 1}",
        "a.csv:6",
        "amount",
        "1.239");
    assertRefused("a.json", "[\n{\"amount\": 1},\n{\"amount\": true}]", TYPED, "a.json:3", "true");
    assertRefused("a.json", "[\n{\"amount\": 1},\n]", TYPED, "a.json:3", "not valid JSON");
    assertRefused("a.json", "[\n{\"amount\": 1}", TYPED, "a.json:2", "ends too early");
    assertRefused(
        "a.jsonl", "{\"amount\": 1}\n\n{\"amount\": 1", TYPED, "a.jsonl:3", "not valid JSON");
    assertRefused("a.jsonl", "{\"amount\": 1, \"Amount\": 2}", TYPED, "a.jsonl:1", "two values");
  }

  @Test
  void brokenRowsAreNeverReadAsSomethingElse() {
    assertRefused("a.csv", "a,b\n1,\"open\n2,x\n", "", "a.csv:2", "quote");
    assertRefused("a.csv", "a,b\n1,x\n2,\"Al\" B\n", "", "a.csv:3", "quote");
    assertRefused("a.csv", "a,b,c\n1,x,y\n2,Smith, J,\n", "", "a.csv:3", "4 cells");
    assertRefused("a.csv", "Report,,\na,b,c\n1,2,3\n", "", "a.csv:2", "skip");
    assertRefused("a.csv", "Report\na;b\n1;2\n", "", "a.csv:1", "skip");
    assertRefused("a.csv", "a,b;c\n1,2;3\n", "", "delimiter");
    assertRefused("a.csv", "a;amount\nx;1.230\n", TYPED, "a.csv:2", "ambiguous");
    assertRefused("a.csv", "amount,Amount\n1,2\n", TYPED, "two headers");
    assertRefused("a.csv", "a,amuont\n1,2\n", TYPED, "\"amount\"", "amuont");
    assertRefused("a.csv", "a,day\n1,\n", "time: day\ncolumns: {day: date}", "a.csv:2", "no time");
    assertRefused("a.csv", "", TYPED, "empty");
  }

  @Test
  void oddRowsAreWarnedOf() throws IOException {
    Reading read = read("a.csv", "a,b\n1\na,b\n2,x\n", "");
    assertThat(read.lines()).containsExactly("1|null", "2|x");
    assertThat(read.warnings())
        .hasSize(2)
        .anyMatch(w -> w.startsWith("a.csv:2") && w.contains("padded"))
        .anyMatch(w -> w.startsWith("a.csv:3"));
    assertThat(
            read("a.jsonl", "{\"r\": {\"a\": 1, \"new\": 2}}", "columns: {r: row(a int)}")
                .warnings())
        .singleElement()
        .asString()
        .contains("new");
  }

  @Test
  void columnsDriftBetweenFiles() throws IOException {
    write("d/a.csv", "id,Company\n1,x\n", UTF_8);
    write("d/k=a%20b/b.tsv", "extra\tname\tID\ne\ty\t2\n", UTF_8);
    write("d/header.csv", "id,name\n", UTF_8);
    write("d/_SUCCESS", "", UTF_8);
    write("d/.a.csv.swp", "\0", UTF_8);
    write("d/z.csv", "id\n3\n", UTF_8);
    String yaml = "path: d/**\ncolumns: {name: {aliases: [Company]}}";
    Reading read = Reading.of(folder, yaml);
    assertThat(read.columns()).containsExactly("id", "name", "extra", "k");
    assertThat(read.lines()).containsExactly("1|x|null|null", "2|y|e|a b", "3|null|null|null");
    write("d/z.csv", "3,headless\n4,w\n", UTF_8);
    assertThatThrownBy(() -> Reading.of(folder, yaml)).hasMessageContainingAll("d/z.csv", "header");
  }

  @Test
  void theLastDateInThePathIsTheTime() throws IOException {
    String yaml = "time: day\ntime_from_path: true\n";
    assertThat(read("2023-01-01/x_2024-01-31T10.csv", "a\n1", yaml).lines())
        .containsExactly("1|2024-01-31");
    assertThat(read("2024-01-31T10.csv", "a\n1", yaml + "columns: {day: timestamp}").lines())
        .containsExactly("1|2024-01-31T10:00");
    assertRefused("latest.csv", "a\n1", yaml, "latest.csv", "no date");
  }

  @Test
  void keysThatDoNotGoTogether() {
    assertThatThrownBy(
            () ->
                Reading.source(
                    "path: a.csv\ntime: t\nlate: 1 day\ncolumns: {a: {format: '%Y', aliases: [B]}, b: int}"))
        .hasMessageContainingAll(
            "s.yml:2:1", "has no type", "s.yml:3:1", "\"format\" is for", "names both");
    assertThatThrownBy(() -> Reading.source("table: t\nready: {min_rows: 1, marker: m}"))
        .hasMessageContainingAll("needs a time column", "one sensor", "no marker");
    Source source = Reading.source("path: a.csv\ncsv: {skip: 1}\ntargets: {prod: {table: raw.a}}");
    assertThat(SourceKeys.isFiles(source)).isFalse();
  }

  @Test
  void filesJoinedEndToEndGiveOnlyTheirRows() throws IOException {
    Reading read =
        read("a.csv", "\uFEFFid,n\n1,a\n\uFEFFid,n\n2,b\n\uFEFF\"id\",\"n\"\n3,c\n\u001a", "");
    assertThat(read.lines()).containsExactly("1|a", "2|b", "3|c");
  }

  @Test
  void anEditorsBackupIsNoDataFile() throws IOException {
    write("data/a.csv", "id\n1\n", UTF_8);
    write("data/a.csv~", "id\n1\n", UTF_8);
    assertThat(FileListing.of(folder, "data", Optional.empty()).files())
        .extracting(DataFile::name)
        .containsExactly("data/a.csv");
  }

  @Test
  void whatWouldChangeOnTheWayInIsRefused() throws IOException {
    assertRefused("a.csv", "id\n1.23457E+15\n", "columns: {id: 'decimal(20,0)'}", "spreadsheet");
    assertRefused(
        "a.csv",
        "id\n\"1,23457E+15\"\n",
        "csv: {decimal: ','}\ncolumns: {id: bigint}",
        "spreadsheet");
    assertRefused(
        "a.jsonl", "{\"t\": [\"cut \\ud83d\"]}\n", "", "a.jsonl:1", "half of a character");
    assertThat(read("a.jsonl", "{\"t\": \"\\ud83d\\ude00\"}\n", "").lines())
        .containsExactly(Character.toString(0x1F600));
  }
}
