package dev.grainline.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The keys of {@code csv}, and the files that need them or no key at all. */
class FileOptionsTest {
  @TempDir Path folder;

  private Reading read(String name, String text, String yaml) throws IOException {
    Files.writeString(folder.resolve(name), text);
    return Reading.of(folder, "path: " + name + "\n" + yaml);
  }

  private void refuses(String name, String text, String yaml, String... says) {
    assertThatThrownBy(() -> read(name, text, yaml)).hasMessageContainingAll(says);
  }

  @Test
  void quotesMayBeTextOrAnotherCharacter() throws IOException {
    String stray = "id\tt\n1\t\"open\n2\tshut\"\n";
    refuses("a.tsv", stray, "", "a.tsv:2", "quote: none");
    refuses("a.tsv", "id\tt\n1\t\"Tides\" live\n", "", "a.tsv:2", "quote: none");
    assertThat(read("a.tsv", stray, "csv: {quote: none}").lines())
        .containsExactly("1|\"open", "2|shut\"");
    assertThat(read("a.tsv", stray, "csv: {quote: '\"'}").lines())
        .containsExactly("1|open\n2\tshut");
    assertThat(read("a.tsv", "id\tt\n1\t\"two\nlines\"\n", "").lines())
        .containsExactly("1|two\nlines");
    assertThat(read("a.csv", "a,b\n'x,''y',\"\n", "csv: {quote: \"'\"}").lines())
        .containsExactly("x,'y|\"");
    refuses("a.csv", "a\n", "csv: {quote: '#', comment: '#'}", "two roles");
  }

  @Test
  void anEscapeHidesOnlyWhatIsSpecial() throws IOException {
    String yaml = "csv: {escape: '\\', null_values: ['\\N']}\ncolumns: {n: int}";
    String text = "n,t\n1,\"a\\\"b\\\\\"\n\\N,c\\,d\\\ne\n3,C:\\temp\n";
    assertThat(read("a.csv", text, yaml).lines())
        .containsExactly("1|a\"b\\", "null|c,d\ne", "3|C:\\temp");
    refuses("a.csv", text + "x,y\n", yaml, "a.csv:6");
  }

  @Test
  void commentsAndFootersAreLeftOut() throws IOException {
    String text = "# it's \"odd\n#;;;\nn,t\r\n1,\"a\r\n#b\"\r\n# note\n2,#c\n\nSource: \"ONS\n\n\n";
    Reading read = read("a.csv", text, "csv: {comment: '#', footer: 2}");
    assertThat(read.lines()).containsExactly("1|a\r\n#b", "2|#c");
    assertThat(read.warnings()).isEmpty();
    assertThat(read("a.csv", "a#b\n1#2\n", "csv: {delimiter: '#'}").lines()).containsExactly("1|2");
  }

  @Test
  void withNoHeaderColumnsGoByOrderOrNumber() throws IOException {
    String text = "1,id,\n2,b,x\n";
    Reading read = read("a.csv", text, "csv: {header: false}\ncolumns: {id: int, name: varchar}");
    assertThat(read.columns()).containsExactly("id", "name", "column_3");
    assertThat(read.lines()).containsExactly("1|id|null", "2|b|x");
    assertThat(
            read("a.csv", text, "csv: {header: false}\ncolumns: {name: {aliases: [column_2]}}")
                .columns())
        .containsExactly("column_1", "name", "column_3");
  }

  @Test
  void aStatedCurrencyIsLeftOut() throws IOException {
    String text = "p\n$315.77\n\"-$1,000\"\n($2)\n$-3\n4 $\n";
    String typed = "\ncolumns: {p: 'decimal(8,2)'}";
    refuses("a.csv", text, typed, "a.csv:2", "currency: '$'");
    assertThat(read("a.csv", text, "csv: {currency: $, thousands: ','}" + typed).lines())
        .containsExactly("315.77", "-1000.00", "-2.00", "-3.00", "4.00");
    refuses("a.csv", "p\n-$-3\n", "csv: {currency: $}" + typed, "not a number");
  }

  @Test
  void everyHeaderAndKeyIsAColumn() throws IOException {
    assertThat(read("a.csv", "a,b,\n" + "1,2,\n".repeat(300) + "3,4,x\n", "").lines())
        .endsWith("3|4|x");
    assertThat(read("a.csv", "a,A\n1,2\n", "columns: {a: int, a_2: int}").lines())
        .containsExactly("1|2");
    assertThat(read("a.csv", "Order ID,n\n1,2\norder_id, N\n", "").lines()).containsExactly("1|2");
    String twins = "{\"P\": 1}\n{\"P\": 2, \"p\": 3}\n";
    Reading read = read("a.jsonl", twins, "");
    assertThat(read.columns()).containsExactly("p_2", "p");
    assertThat(read.lines()).containsExactly("1|null", "2|3");
    refuses("a.jsonl", twins, "columns: {p: int}", "a.jsonl:2", "two values");
    assertThat(read("a.jsonl", "{\"P\": 1}\n{\"p\": 2}\n", "").lines()).containsExactly("1", "2");
  }

  @Test
  void refusalsNameTheirCause() {
    refuses("a.jsonl", "{\"a\": NaN}\n", "", "a.jsonl:1", "not valid JSON");
    refuses("a.csv", "c,".repeat(17_000) + "c\n", "", "a.csv:1", "16384 cells");
  }

  @Test
  void aGzipFileIsWholeOrRefused() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    int first = 0;
    for (String member : new String[] {"n\n1\n", "2\n"}) {
      first = packed.size();
      try (OutputStream out = new GZIPOutputStream(packed)) {
        out.write(member.getBytes(UTF_8));
      }
    }
    for (int length = first + 1; length < packed.size() + 20; length++) {
      Files.write(folder.resolve("a.csv.gz"), Arrays.copyOf(packed.toByteArray(), length));
      if (length < packed.size()) {
        assertThatThrownBy(() -> Reading.of(folder, "path: a.csv.gz"))
            .hasMessageContaining("whole");
      } else {
        assertThat(Reading.of(folder, "path: a.csv.gz").lines()).containsExactly("1", "2");
      }
    }
  }
}
