package dev.grainline.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.api.Grainline;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.run.Warehouse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Warehouses that releases wrote must open in every later one. Their fixtures never change. */
class FormatsTest extends Conformance {
  private static final String WAREHOUSE = ".grainline/warehouse.duckdb";

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void eachFormatOpensWithNothingToRebuildAndTakesALateFile(int format) throws IOException {
    TestProject p = fixture(format);
    check(p);
    if (format == 1) {
      p.call("verify");
    }
  }

  /** A kill leaves the ledger as it was, or with that row. */
  @Test
  void theFirstCommandThatWritesMigratesFormat1ByOneRow() throws IOException {
    TestProject p = fixture(1).at("2024-01-05T12:00:00Z");
    String ledger = "select kind, node, body from main_grainline.ledger order by \"sequence\"";
    List<List<Object>> rows = new ArrayList<>(p.rows(ledger));
    p.call("status");
    assertThat(p.rows(ledger)).isEqualTo(rows);
    try (Warehouse warehouse = Grainline.open(p.directory()).openToWrite(Duration.ZERO)) {
      warehouse.ledger();
    }
    rows.add(row("format", "", "2"));
    assertThat(p.rows(ledger)).isEqualTo(rows);
  }

  /** Checks a format's warehouse that was made again on a server. */
  static void check(TestProject project, String targets) throws IOException {
    TestProject p = withFiles(project);
    check(p.write("grainline.yml", p.read("grainline.yml") + targets));
  }

  /** What a warehouse of any format does on any engine. */
  private static void check(TestProject p) {
    p.at("2024-01-05T12:00:00Z").call("run");
    assertThat(p.call("ls").lines())
        .hasSizeGreaterThan(10)
        .allSatisfy(model -> assertThat(p.lastRun(model).partitions()).as(model).isZero());
    assertThat(p.table("plans", "valid_from, plan"))
        .containsExactly(row(jan(2), "free"), row(jan(4), "gold"));
    assertThat(p.call("history", "totals", "--format", "csv").lines()).hasSize(3);

    p.csv("events/late.csv", "user_id,seen_at,amount,device", "1,2024-01-03 08:00:00,100,web")
        .call("run");
    assertThat(p.lastRun("totals").partitions()).isEqualTo(2);
    assertThat(p.table("totals", "ds, total", "user_id = 1"))
        .containsExactly(row(jan(1), 10), row(jan(2), 15), row(jan(3), 115), row(jan(4), 116));
  }

  @Test
  void format1SeesAnEditOfCaseFromItsFirstRunOn() throws IOException {
    TestProject p = fixture(1).at("2024-01-05T12:00:00Z");
    p.call("plan").neverSays("definition changed", "tests what");
    p.call("run");
    String model = p.read("models/retimed.yml");
    p.model("retimed", model.replace("select", "SELECT")).call("plan").neverSays("retimed");
    p.model("retimed", model.replace("amount", "Amount")).call("plan").says("definition changed");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    TestProject p =
        fixture(1).execute("UPDATE main_grainline.ledger SET body = '99' WHERE kind = 'format'");
    p.fails(2, "run").says("format 99", "upgrade");
  }

  @Test
  void aLedgerWithManyOutdatedRowsIsRewrittenWithoutThem() throws IOException {
    TestProject p = fixture(1).at("2024-01-05T12:00:00Z");
    p.execute(
        "INSERT INTO main_grainline.ledger SELECT -i, 'old', TIMESTAMP '2024-01-01', 'state', 'ref.totals', '{}' FROM range(1, 20100) t(i)");
    p.call("run");
    assertThat((Long) p.value("select count(*) from main_grainline.ledger")).isLessThan(200);
    p.call("run");
    assertThat(p.lastRun("totals").partitions()).isZero();
  }

  private TestProject fixture(int format) throws IOException {
    Path file = folder(format).resolve("warehouse.duckdb.gz");
    try (InputStream warehouse = new GZIPInputStream(Files.newInputStream(file))) {
      return withFiles(project(TestEngine.DUCKDB)).write(WAREHOUSE, warehouse.readAllBytes());
    }
  }

  static Path folder(int format) {
    return Path.of("src/test/resources/formats/" + format);
  }

  /** Every format has a warehouse of the same project. */
  private static TestProject withFiles(TestProject project) throws IOException {
    Path folder = folder(1).resolve("project");
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        project.write(folder.relativize(file).toString(), Files.readAllBytes(file));
      }
    }
    return project;
  }
}
