package dev.grainline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.api.Grainline;
import dev.grainline.api.RunOptions;
import dev.grainline.api.Selection;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.run.ModelResult;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What {@code plan} and {@code run} say of models that cannot be built yet. */
class HeldUpTest {
  private final TestProject p =
      new TestProject(TestEngine.DUCKDB)
          .events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-03 09:00:00,7,web")
          .model("visits", "{materialization: incremental, from: source.events}");

  @AfterEach
  void close() {
    p.close();
  }

  /** The plan's blocked models must be those that the run then reports. */
  private List<String> blocked(String... selectors) {
    Grainline project = Grainline.open(p.directory());
    RunOptions options = new RunOptions().select(Selection.of(selectors));
    List<String> planned =
        project.plan(options).steps().stream()
            .filter(step -> step.reason().startsWith("blocked: "))
            .map(step -> step.model().name())
            .toList();
    assertThat(project.run(options).models())
        .filteredOn(model -> model.status() == ModelResult.Status.BLOCKED)
        .extracting(ModelResult::name)
        .containsExactlyElementsOf(planned);
    return planned;
  }

  @Test
  void planHasARowForEachModelThatARunBlocks() {
    p.model("later", "{materialization: incremental, from: ref.visits}");
    p.model("total", "{materialization: table, sql: 'select count(*) as n from {{ref.later}}'}");
    p.delete("data");
    assertThat(blocked()).containsExactly("visits", "later", "total");

    p.events("1,2024-01-01 10:00:00,5,ios");
    assertThat(blocked()).isEmpty();

    p.events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 10:00:00,many,ios");
    assertThat(p.call("plan").out()).contains("blocked: source.events failed");
    assertThat(blocked()).contains("visits");

    p.events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 10:00:00,-1,ios");
    p.model(
        "visits",
        "{materialization: incremental, from: source.events, tests: [{expression: amount > 0}]}");
    p.fails(1, "run");
    assertThat(blocked("later+")).contains("later");
  }

  private List<String> waits() {
    return p.call("run")
        .err()
        .lines()
        .filter(line -> line.matches("Next up.*|.* waits?: .*"))
        .toList();
  }

  private void clicks(String keys, String last) {
    p.csv("clicks/a.csv", "at", last + " 10:00:00");
    p.source("clicks", "{path: data/clicks/*.csv, time: at, columns: {at: timestamp}" + keys + "}");
    p.model("clicked", "{materialization: incremental, from: source.clicks}");
  }

  @Test
  void waitingForTheNextPartitionIsOneLine() {
    clicks(", ready: {min_rows: 0}", "2024-01-03");
    assertThat(p.at("2024-01-04T06:00:00Z").call("run").err()).doesNotContain("wait");
    assertThat(waits()).containsExactly("Next up is 2024-01-04, which is not due yet.");
    clicks("", "2024-01-03");
    p.at("2024-03-01T06:00:00Z");
    assertThat(waits())
        .containsExactly(
            "Next up is 2024-01-04, once new data arrives in source.clicks, source.events.");
  }

  @Test
  void aSourceThatIsBehindOrStuckHasItsOwnLine() {
    clicks("", "2024-01-02");
    p.at("2024-01-04T06:00:00Z");
    assertThat(waits())
        .hasSize(2)
        .anyMatch(
            line -> line.startsWith("clicked waits: source.clicks is not ready for 2024-01-03"));
    clicks(", delay: 12 hours", "2024-01-02");
    assertThat(waits()).containsExactly("Next up is 2024-01-03, which is not due yet.");
    clicks(", ready: {min_rows: 5}", "2024-01-03");
    p.delete("models/visits.yml");
    assertThat(waits()).singleElement().asString().contains("source.clicks", "5 rows");
  }
}
