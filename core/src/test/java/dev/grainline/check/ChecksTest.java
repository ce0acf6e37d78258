package dev.grainline.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.template.Templates;
import dev.grainline.time.Calendar;
import dev.grainline.time.PartitionSize;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How tests are declared. What they find is tested on real engines, in the conformance suite. */
class ChecksTest {
  private static final Key<List<Named<Settings>>> COLUMNS =
      Key.of("columns", Shapes.mapOf(Section.of("a column", Checks.COLUMN_TESTS, Checks.ENUM)), "")
          .orElse(List.of());

  private final Diagnostics diagnostics = new Diagnostics();

  private List<Check> declared(String yaml) {
    Settings settings =
        Section.of("a source", COLUMNS, Checks.TESTS)
            .readWhatFits(
                YamlReader.read(new TextFile("m.yml", yaml), diagnostics).orElseThrow(),
                diagnostics);
    Templates templates =
        new Templates(
            Map.of("gaps", new TextFile("macros/gaps.sql", "select {{step}} from {{this}}")),
            Map.of(),
            "duckdb",
            List.of("duckdb"));
    Source owner = new Source(Ref.source("m"), "m.yml", settings, settings.get(COLUMNS));
    return Checks.declared(owner, templates, diagnostics);
  }

  @Test
  void testsGetDistinctNames() {
    List<Check> checks =
        declared(
            """
            columns:
              a: {enum: [x], tests: [not_null, {unique: }, {relationships: {to: ref.b}}]}
            tests:
              - expression: a > 0
              - expression: a < 9
              - {macro: gaps, args: {step: 1}}
              - {volume: 50%, name: steady}
            """);
    assertThat(diagnostics.all()).isEmpty();
    assertThat(checks.stream().map(Check::name))
        .containsExactly(
            "enum(a)",
            "not_null(a)",
            "unique(a)",
            "relationships(a)",
            "expression",
            "expression #2",
            "gaps",
            "steady");
    assertThat(checks.get(3).references()).hasToString("[ref.b]");
    assertThat(checks.get(7).lookback(PartitionSize.HOUR)).hasToString("7 hours");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          columns: {a: {tests: [not_nul]}}                       | did you mean "not_null"
          columns: {a: {tests: [range]}}                         | needs a value
          columns: {a: {tests: [{range: {}}]}}                   | min, max or both
          columns: {a: {tests: [{range: {min: 2, max: 1}}]}}     | min is above max
          columns: {a: {tests: [{unique: {severity: warn}}]}}    | beside the test
          columns: {a: {tests: [{unique: {}, not_null: {}}]}}    | two tests
          columns: {a: {tests: [{pattern: "("}]}}                | regular expression
          columns: {a: {tests: [{null_rate: 5}]}}                | 10% or 0.1
          columns: {a: {enum: [x, null]}}                        | NULL is always accepted
          tests: [{severity: warn}]                              | names no test
          tests: [{row_count: {min: 1}, severity: quarantine}]   | cannot quarantine
          tests: [{sql: select 1, args: {a: 1}}]                 | only a macro test
          tests: [{macro: gaps}]                                 | needs the argument "step"
          tests: [{expression: a > lag(a) over ()}]              | window function
          tests: [{volume: {max_drop: 5%, trailing: 0}}]         | from 1 to
          tests: [{relationships: {columns: [a, b], to: ref.c, fields: [d]}}] | pair up
          tests: [{sql: a, name: n}, {sql: b, name: n}]          | another test is named n
          """)
  void mistakesAreReportedOnce(String yaml, String words) {
    declared(yaml);
    assertThat(diagnostics.all()).hasSize(1);
    assertThat(diagnostics.all().get(0).render()).startsWith("m.yml:1:").contains(words);
  }

  @Test
  void theFingerprintFollowsMeaningAlone() {
    Function<String, String> of = tests -> Checks.fingerprint(declared("tests: [" + tests + "]"));
    assertThat(of.apply("{expression: a > 0}, {volume: 50%}"))
        .isEqualTo(of.apply("{volume: {max_change: 0.5}, name: v}, {expression: A>0 /* why */}"));
    assertThat(
            Stream.of(
                    "{expression: a > 0}",
                    "{expression: a > 1}",
                    "{expression: a > 0, where: b}",
                    "{expression: a > 0, severity: warn}",
                    "{row_count: {min: 1}}",
                    "{row_count: {max: 1}}",
                    "{max_deleted: 1}",
                    "{max_deleted: 100%}",
                    "{macro: gaps, args: {step: 1}}",
                    "{macro: gaps, args: {step: 2}}")
                .map(of))
        .doesNotHaveDuplicates();
    assertThat(diagnostics.all()).isEmpty();
  }

  @Test
  void aReportStaysShortAndASummaryHasNoRows() {
    Check check = declared("columns: {a: {tests: [not_null]}}").get(0);
    Calendar days = new Calendar(PartitionSize.DAY, ZoneOffset.UTC);
    List<Finding> findings =
        IntStream.range(0, 5000)
            .mapToObj(
                day -> days.partitionAt(LocalDate.of(2024, 1, 1).plusDays(2L * day).atStartOfDay()))
            .map(partition -> new Finding(check, partition, 1, "1 row where a is null\nname\nAda"))
            .toList();
    assertThat(Findings.describe("m", Optional.of(days), findings))
        .startsWith("m.yml:1:23: test not_null(a) failed on m in 5,000 partitions: 2024-01-01, ")
        .contains("Ada", "and 4,997 more partitions")
        .hasSizeLessThan(500);
    assertThat(findings.get(0).summary()).isEqualTo("not_null(a): 1 row where a is null");
  }
}
