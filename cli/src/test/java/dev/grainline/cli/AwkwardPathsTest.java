package dev.grainline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.Rows;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.git.TestRepository;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Characters that mean something to a glob, a URL, a search path, SQL or a shell. */
@DisabledOnOs(OS.WINDOWS)
class AwkwardPathsTest extends Conformance {
  private static final String SIGNS = "é *[a]{b};#%41% 'x' \"y\" :z $w &";
  private static final String START = "name: t\nstart: 2024-01-01\n";

  private static byte[] gzipped(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(bytes)) {
      gzip.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  private static List<List<Object>> rows(TestProject p, String folder, String sql) {
    return Rows.parse(p.call("sql", "-p", folder, "--format", "json", sql).out());
  }

  private void worksIn(String folder) throws IOException {
    TestProject p = project(TestEngine.DUCKDB);
    Path root = p.directory().resolve(folder);
    p.execute("COPY (SELECT 8 AS n) TO '" + p.directory().resolve("made.parquet") + "'");
    p.write(folder + "/grainline.yml", START + "packages: {u: {git: lib, revision: main}}")
        .write(folder + "/data/plain.csv", "n\n1\n")
        .write(folder + "/data/packed.csv.gz", gzipped("n\n2\n"))
        .write(folder + "/in/" + folder + "/" + folder + ".csv", "n\n4\n")
        .write(folder + "/sources/text.yml", "{path: 'in/**/*.csv', columns: {n: int}}")
        .write(folder + "/sources/binary.yml", "{path: 'in/*.parquet', columns: {n: int}}")
        .write(
            folder + "/models/total.yml",
            """
            materialization: table
            sql: |
              select sum(n) * {{> u/ten}} as n from (
                select n from read_csv('data/pl*.csv')
                union all select n from read_csv('data/packed.csv.gz')
                union all select n from {{source.text}} t
                union all select n from {{source.binary}} b)
            """);
    Files.move(p.directory().resolve("made.parquet"), root.resolve("in/" + folder + ".parquet"));
    TestRepository.init(root.resolve("lib")).write("macros/ten.sql", "10").commit();
    for (String command : List.of("deps", "run", "maintain")) {
      p.call(command, "-p", folder);
    }
    assertThat(rows(p, folder, "select n from total")).containsExactly(row(150));
  }

  @Test
  void aProjectAndItsDataUnderSigns() throws IOException {
    worksIn(SIGNS);
  }

  @Test
  void aProjectAndItsDataUnderACommaAndAQuestionMark() throws IOException {
    worksIn("why? Acme, " + SIGNS);
  }

  @Test
  void aWarehouseWithSignsInItsOwnPath() {
    for (String path : List.of("a?b/w.duckdb", "w?x=1," + SIGNS + ".duckdb")) {
      TestProject p =
          project(TestEngine.DUCKDB)
              .settings("targets: {dev: {type: duckdb, path: '" + path.replace("'", "''") + "'}}")
              .model("m", "materialization: table\nsql: select 1 as n");
      p.call("run");
      assertThat(p.directory().resolve(path)).isRegularFile();
      assertThat(p.rows("select n from m")).containsExactly(row(1));
    }
  }

  @Test
  void theLogOfACrashedWarehouseThatWasMovedIsNotPassedOver() throws IOException {
    TestProject p =
        project(TestEngine.DUCKDB)
            .settings("targets: {dev: {type: duckdb, path: 'why?/w.duckdb'}}");
    p.execute(
        "PRAGMA disable_checkpoint_on_shutdown",
        "ATTACH '" + p.directory().resolve("w.duckdb") + "' AS crashed",
        "CREATE TABLE crashed.main.kept AS SELECT 7 AS n");
    for (String name : List.of("w.duckdb", "w.duckdb.wal")) {
      p.write("why?/" + name, Files.readAllBytes(p.directory().resolve(name))).delete(name);
    }
    p.model("m", "materialization: table\nsql: select n from kept");
    Path log = p.directory().resolve("why.wal?/w.duckdb");
    p.fails(1, "run").says("move that file to " + log);
    Files.move(p.directory().resolve("why?/w.duckdb.wal"), log);
    p.call("run");
    assertThat(p.rows("select n from m")).containsExactly(row(7));
  }
}
