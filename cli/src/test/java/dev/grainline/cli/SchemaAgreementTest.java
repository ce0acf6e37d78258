package dev.grainline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SpecVersion;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import dev.grainline.project.ProjectSchema;
import dev.grainline.project.ReferencePage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An editor and the loader give a file the same verdict, as far as one file can show it. */
class SchemaAgreementTest extends Conformance {
  private static final JsonSchemaFactory FACTORY =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7);
  private static final JsonSchema ANY = FACTORY.getSchema(ProjectSchema.all().toString());
  private static final Map<String, JsonSchema> BY_PLACE =
      Map.of(
          "grainline.yml", FACTORY.getSchema(ProjectSchema.project().toString()),
          "sources", FACTORY.getSchema(ProjectSchema.source().toString()),
          "models", FACTORY.getSchema(ProjectSchema.model().toString()));

  private void assertVerdict(String path, boolean valid, String keys) {
    String yaml = "{" + keys + "}\n";
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios").write(path, yaml);
    p.fails(valid ? 0 : 2, "ls");
    assertSchemaVerdict(Path.of(path), valid, yaml);
  }

  private static void assertSchemaVerdict(Path path, boolean valid, String yaml) {
    var complaints = BY_PLACE.get(path.getName(0).toString()).validate(yaml, InputFormat.YAML);
    assertThat(complaints.isEmpty()).as("%s: %s", path, complaints).isEqualTo(valid);
    if (valid) {
      assertThat(ANY.validate(yaml, InputFormat.YAML)).as("%s", path).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | sql: SELECT 1 AS n
          true  | materialization: table, sql: SELECT 1 AS n, grain: [n], tags: [a], owner: 7, description: null
          true  | materialization: incremental, from: source.events, partition: hour, retention: 30 days
          true  | materialization: incremental, from: source.events, select: {n: amount * 2, one: 1}, where: amount > 0
          true  | materialization: incremental, sql: 'SELECT 1 AS n FROM {{source.events}} e', reads: {source.events: {lookback: 6 days}}
          true  | materialization: incremental, sql: 'SELECT 1 AS n FROM {{source.events}} e', reads: {source.events: all}
          true  | materialization: cumulative, from: source.events, grain: [user_id], forget_after: 90 days, columns: {d: {agg: dates, window: 30 days}}
          true  | materialization: scd2, from: source.events, grain: [user_id], feed: changes, track: []
          true  | materialization: snapshot, from: source.events, grain: [user_id], feed: full
          true  | from: source.events, columns: {amount: {type: 'decimal(10,2)', tests: [not_null, {range: {min: 0}, severity: warn}]}}
          true  | from: source.events, columns: {amount: bigint, device: {enum: [ios, web]}}
          true  | from: source.events, tests: [{row_count: {min: 1}}, {expression: amount > 0, where: amount < 9}]
          false | materialization: cube, from: source.events
          false | materialization: table, sql: SELECT 1 AS n, grian: [n]
          false | materialization: table, sql: SELECT 1 AS n, forget_after: 90 days
          false | materialization: incremental, from: source.events, feed: full
          false | materialization: incremental, from: source.events, partition: fortnight
          false | materialization: incremental, from: source.events, retention: a while
          false | materialization: incremental, from: source.events, start: yesterday
          false | materialization: incremental, from: source.events, partial: perhaps
          false | materialization: cumulative, from: source.events, grain: [user_id], columns: {d: {agg: median, of: amount}}
          false | materialization: scd2, from: source.events, grain: [user_id], feed: deltas
          false | from: events
          false | from: source.events, grain: {user_id: 1}
          false | from: source.events, columns: {amount: {type: money}}
          false | from: source.events, columns: {amount: {tests: [not_nul]}}
          false | from: source.events, columns: {amount: {tests: [{range: {least: 0}}]}}
          false | from: source.events, tests: [{row_count: {min: 1}, severity: fatal}]
          """)
  void onModels(boolean valid, String keys) {
    assertVerdict("models/m.yml", valid, keys);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | path: data/events/a.csv
          true  | table: raw.events, time: seen_at, late: 2 days, ready: {min_rows: 1}, delay: 2 hours
          true  | path: data/events/a.csv, csv: {delimiter: ';', decimal: ','}, on_bad_row: quarantine
          true  | path: data/events/a.csv, columns: {d: {type: date, format: '%d/%m/%Y', aliases: [Day]}}
          false | path: data/events/a.csv, tiem: seen_at
          false | path: data/events/a.csv, on_bad_row: ignore
          false | path: data/events/a.csv, csv: {separator: ';'}
          false | path: data/events/a.csv, columns: [a, b]
          false | table: raw.events, time: seen_at, ready: soon
          false | table: raw.events, time: seen_at, ready: {min_rows: many}
          """)
  void onSources(boolean valid, String keys) {
    assertVerdict("sources/s.yml", valid, keys);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | name: shop, start: 2024-01-01, time_zone: Europe/Paris, vars: {a: 1, b: [x, y]}
          true  | name: shop, start: 2024-01-01, targets: {local: {type: duckdb, path: w.duckdb}}
          false | name: shop, start: 01/02/2024
          false | name: shop, start: 2024-01-01, timezone: UTC
          false | name: shop, start: 2024-01-01, vars: [a]
          false | name: shop, start: 2024-01-01, targets: {local: {type: oracle}}
          false | name: shop, start: 2024-01-01, targets: {local: {type: duckdb, catalog_name: x}}
          """)
  void onProjects(boolean valid, String keys) {
    assertVerdict("grainline.yml", valid, keys);
  }

  @Test
  void onEveryFileOfTheExampleAndOfInit() throws IOException {
    TestProject p = project();
    p.call("init", "new");
    for (Path root : List.of(Path.of("..", "example-project"), p.directory().resolve("new"))) {
      try (Stream<Path> tree = Files.walk(root)) {
        List<Path> files = tree.filter(file -> file.toString().endsWith(".yml")).toList();
        assertThat(files).hasSizeGreaterThan(4);
        for (Path file : files) {
          assertSchemaVerdict(root.relativize(file), true, Files.readString(file));
        }
      }
    }
  }

  @Test
  void initWritesLessThan300Kilobytes() {
    TestProject p = project();
    p.call("init", "new");
    assertThat(
            Stream.of("project", "source", "model")
                .mapToInt(type -> p.read("new/.schema/" + type + ".json").length())
                .sum())
        .isLessThan(300_000);
  }

  @Test
  void theSchemaIsDraft7() {
    JsonSchema draft = FACTORY.getSchema(SchemaLocation.of("classpath:draft-07/schema"));
    assertThat(draft.validate(project().call("schema").out(), InputFormat.JSON)).isEmpty();
  }

  @Test
  void theReferencePageIsCurrent() throws IOException {
    Path page = Path.of("..", "docs", "reference.md");
    if (Boolean.getBoolean("grainline.regenerate")) {
      Files.writeString(page, ReferencePage.markdown());
    }
    assertThat(page)
        .as("run this test with -Dgrainline.regenerate=true")
        .content(UTF_8)
        .isEqualToNormalizingNewlines(ReferencePage.markdown());
  }
}
