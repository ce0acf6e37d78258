package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The example project builds, and every other engine gives the rows that DuckDB gives. */
class ExampleProjectTest extends Conformance {
  private static final Path EXAMPLE = Path.of("..", "example-project");

  @Test
  void buildsAndPassesItsTests() throws IOException {
    TestProject p = example(TestEngine.current());
    p.call("run").neverSays("FAILED", "blocked");
    p.call("test");
    TracedColumnsTest.assertColumnsAreTheTables(p);

    assertThat(
            p.rows("SELECT count(*), sum(bookings), sum(booked_value) FROM {{ref.daily_revenue}}"))
        .containsExactly(confirmedBookings());
    assertThat(p.value("SELECT count(*) FROM {{ref.nightly_prices}}"))
        .isEqualTo(7L * Files.readAllLines(EXAMPLE.resolve("data/price_quotes.jsonl")).size());
    assertThat(p.table("current_listings", "listing_id, base_price"))
        .isNotEmpty()
        .isEqualTo(p.table("daily_listings", "listing_id, base_price", "ds = DATE '2024-03-31'"));

    List<String> models = p.call("ls").lines();
    p.call("run");
    models.forEach(model -> assertThat(p.lastRun(model).partitions()).as(model).isZero());

    if (TestEngine.current() != TestEngine.DUCKDB) {
      TestProject reference = example(TestEngine.DUCKDB);
      reference.call("run");
      for (String model : models) {
        assertThat(p.table(model, "*"))
            .as(model)
            .isNotEmpty()
            .containsExactlyElementsOf(reference.table(model, "*"));
      }
    }
  }

  /** Days, bookings and their value, straight from the files. */
  private static List<Object> confirmedBookings() throws IOException {
    List<String[]> confirmed = new ArrayList<>();
    for (String month : List.of("01", "02", "03")) {
      Files.readAllLines(EXAMPLE.resolve("data/bookings/2024-" + month + ".csv")).stream()
          .filter(line -> line.endsWith(",confirmed"))
          .forEach(line -> confirmed.add(line.split(",", -1)));
    }
    ZoneId zone = ZoneId.of("America/New_York");
    return row(
        confirmed.stream()
            .map(b -> LocalDate.ofInstant(Instant.parse(b[3]), zone))
            .distinct()
            .count(),
        confirmed.size(),
        confirmed.stream().map(b -> new BigDecimal(b[6])).reduce(BigDecimal.ZERO, BigDecimal::add));
  }

  private TestProject example(TestEngine engine) throws IOException {
    TestProject p = project(engine);
    try (Stream<Path> tree = Files.walk(EXAMPLE)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        Path relative = EXAMPLE.relativize(file);
        if (!relative.startsWith(".grainline")) {
          p.write(relative.toString(), Files.readAllBytes(file));
        }
      }
    }
    if (engine == TestEngine.TRINO) {
      p.env("TRINO_URL", TestEngine.trinoUrl()).env("TRINO_SCHEMA", p.schema());
    } else if (engine == TestEngine.SPARK) {
      p.env("SPARK_URL", TestEngine.sparkUrl()).env("SPARK_SCHEMA", p.schema());
    } else if (engine == TestEngine.POSTGRES) {
      p.env("POSTGRES_URL", TestEngine.postgresUrl()).env("POSTGRES_SCHEMA", p.schema());
      p.env("POSTGRES_USER", "builder").env("POSTGRES_PASSWORD", "test-builder-secret");
    }
    if (engine != TestEngine.DUCKDB) {
      String target = "default_target: " + engine.adapter().dialect().name();
      p.write("grainline.yml", p.read("grainline.yml").replace("default_target: local", target));
    }
    return p;
  }
}
