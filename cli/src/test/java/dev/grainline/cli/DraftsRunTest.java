package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import dev.grainline.sql.Sql;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code add source} writes runs as it is, and changes no value; or else it asks. */
class DraftsRunTest extends Conformance {
  private TestProject project;

  @BeforeEach
  void start() {
    project = project();
  }

  /** Drafts a source, and a model of the same name that copies it. */
  private String draft(String name, String file, String text, String... options) {
    project.write("data/" + file, text);
    return draftPath(name, "data/" + file, options);
  }

  private String draftPath(String name, String path, String... options) {
    project.call(
        Stream.concat(Stream.of("add", "source", path, "--name", name), Stream.of(options))
            .toArray(String[]::new));
    project.model(name, "materialization: view\nfrom: source." + name);
    return project.read("sources/" + name + ".yml");
  }

  private void asks(String text, String... says) {
    project.write("data/odd.csv", text);
    project.fails(1, "add", "source", "data/odd.csv").says(says);
  }

  @Test
  void findsTheTable() {
    draft("list", "a.csv", "colour\namber\nred, white\nrose;pink\nteal\n");
    draft("herds", "b.csv", "Table 4\nStock: by farm, by year\nyear;cattle\n2019;410\n2020;395\n");
    draft("sales", "c.csv", "Sales, by year\nyear,sold\n2019,7\n2020,8\n");
    assertThat(draft("grouped", "h.csv", "who,,what\nid,name,sum\n1,a,2\n"))
        .contains("sum: bigint");
    draft("songs", "d.tsv", "id\ttitle\n1\t\"open\n2\tshut\"\n");
    draft("votes", "e.csv", "ward,now,now,__file,\nN,1,2,x,y\n");
    draft("bare", "f.csv", "1,a\n2,b\nEnd\n", "--no-header", "--footer", "1");
    assertThat(draft("ragged", "g.csv", "a,b\n1,x\n2,y,z\n3,w\n"))
        .contains("\non_bad_row", "g.csv:3");
    project.call("run");
    assertThat(project.table("list", "colour"))
        .containsExactlyInAnyOrder(row("amber"), row("red, white"), row("rose;pink"), row("teal"));
    assertThat(project.table("herds", "year, cattle"))
        .containsExactly(row(2019, 410), row(2020, 395));
    assertThat(project.table("sales", "year, sold")).containsExactly(row(2019, 7), row(2020, 8));
    assertThat(project.table("songs", "id, title"))
        .containsExactly(row(1, "\"open"), row(2, "shut\""));
    assertThat(project.table("votes", "now, now_2, file, column_5"))
        .containsExactly(row(1, 2, "x", "y"));
    assertThat(project.table("bare", "column_1, column_2"))
        .containsExactly(row(1, "a"), row(2, "b"));
    assertThat(project.table("ragged", "a")).containsExactly(row(1), row(3));
  }

  @Test
  void asksWhereAFileIsAmbiguous() {
    asks("1,4.5\n2,6.5\n", "odd.csv:1", "--no-header");
    asks("name\nSmith, J\nDoe, A\n", "odd.csv:2", "--skip");
    asks("a,b\n1,x,2\n3,y,4\n", "odd.csv:2", "--skip");
    asks("a,b;c\nd,e;f\n", "delimiter");
    project.write("data/bad.jsonl", "{\"a\": NaN}\n");
    project.fails(1, "add", "source", "data/bad.jsonl").says("bad.jsonl:1", "not valid JSON");
    project.write("all/orders.csv", "id,amount\n1,2\n").write("all/people.csv", "id,name\n1,x\n");
    project.fails(1, "add", "source", "all").says("orders.csv", "people.csv");
  }

  @Test
  void changesNoValue() {
    draft("shoes", "a.csv", "sizes,kg\n\"8,10\",1.250\n");
    assertThat(draft("german", "b.csv", "price;kg\n12,50;1.250\n")).doesNotContain("thousands: ");
    assertThat(
            draft(
                "odd",
                "c.csv",
                "n,price,ratio,gene,id\n1,$315.77,0.12345678901234567891,2310009E13,1.23457E+15\nN/A,$2,1,12E3,7\n"))
        .contains("null_values: [\"N/A\"]} and bigint", "currency: '$'");
    assertThat(draft("towns", "e.csv", "born,living\n1.250,25.152.920\n"))
        .contains("born: varchar");
    project.write("ticks/a.jsonl", "{\"P\": 32, \"p\": 31}\n");
    draftPath("ticks", "ticks");
    project.write("ticks/b.jsonl", "{\"P\": 33}\n");
    project.call("run");
    assertThat(project.table("shoes", "sizes, kg")).containsExactly(row("8,10", 1.25));
    assertThat(project.table("german", "price, kg")).containsExactly(row(12.5, "1.250"));
    assertThat(project.rows("select cast(ratio as varchar), gene, id from odd where n = '1'"))
        .containsExactly(row("0.12345678901234567891", "2310009E13", "1.23457E+15"));
    assertThat(project.table("ticks", "coalesce(p, 0), p_2"))
        .containsExactly(row(0, 33), row(31, 32));
  }

  @Test
  void parquetKeepsItsValues(@TempDir Path folder) {
    String file = folder.resolve("a.parquet").toString();
    project.execute(
        "COPY (SELECT 5 AS file_row_number, 'Boston'::blob AS city, 19.99::float AS price,"
            + " [0.1::float] AS parts, make_timestamp_ns(1704103200123456789) AS seen) TO "
            + Sql.text(file));
    assertThat(draftPath("drafted", file))
        .contains("city: {}  # bytes", "seen: varchar  # not timestamp");
    project.source(
        "typed",
        "path: '%s'\ncolumns: {city: varchar, price: 'decimal(10,2)', parts: 'array(decimal(3,1))', seen: varchar}"
            .formatted(file));
    project.model("typed", "materialization: view\nfrom: source.typed");
    project.call("run");
    assertThat(project.table("drafted", "file_row_number, city, seen"))
        .containsExactly(row(5, "426f73746f6e", "2024-01-01T10:00:00.123456789"));
    assertThat(project.table("typed", "city, price, parts[1]"))
        .containsExactly(row("Boston", 19.99, 0.1));
  }
}
