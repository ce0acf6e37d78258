package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What {@code plan} tells of a run, besides the partitions that it would compute. */
class PlanTest extends Conformance {
  private static final String CLEAN = "materialization: incremental\nfrom: source.events\n";
  private static final String COPY = "materialization: table\nfrom: ref.clean\n";
  private static final String TESTED = "tests: [{expression: amount > 0}]\n";

  private TestProject built() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model("clean", CLEAN).model("copy", COPY).call("run");
    return p;
  }

  /** The model, the partitions and the reason of each step. */
  private static List<List<Object>> plan(TestProject p, String... options) {
    String[] args =
        Stream.concat(Stream.of("plan", "--format", "json"), Stream.of(options))
            .toArray(String[]::new);
    return Rows.parse(p.call(args).out()).stream()
        .map(step -> row(step.get(0), step.get(1), step.get(3)))
        .toList();
  }

  @Test
  void aChangedTestIsAStep() {
    TestProject p = built().model("clean", CLEAN + TESTED).model("copy", COPY + TESTED);
    p.write("sources/events.yml", p.read("sources/events.yml") + "\n" + TESTED);
    String reason = "tests what is there again: its tests changed";
    assertThat(plan(p))
        .containsExactly(
            row("source:events", 0, reason), row("clean", 0, reason), row("copy", 0, reason));
    assertThat(plan(p, "-s", "copy")).containsExactly(row("copy", 0, reason));

    p.call("run");
    p.model("copy", COPY).call("plan").says("nothing to build");
  }

  @Test
  void rowsThatFailedAChangedTestAreTestedAgain() {
    TestProject p = built().model("clean", CLEAN + "tests: [{expression: amount > 5}]");
    p.fails(1, "run");
    assertThat(plan(p, "-s", "clean"))
        .containsExactly(row("clean", 0, "tests what is there again: it has yet to pass"));
  }

  @Test
  void aMoveIsAStepAndSoIsTheTableThatItMakesStale() {
    TestProject p = built().model("clean", CLEAN + "alias: tidy");
    assertThat(plan(p))
        .containsExactly(
            row("clean", 0, "moves from %1$s.clean to %1$s.tidy".formatted(p.schema())),
            row("copy", 1, "stale: an input moves"));
    assertThat(plan(p, "-s", "copy")).isEmpty();

    p.call("run");
    assertThat(p.lastRun("clean").partitions()).isZero();
    assertThat(p.lastRun("copy").partitions()).isEqualTo(1);
    assertThat(plan(p)).isEmpty();
  }

  @Test
  void aParentThatIsGoneAndNotSelectedFailsItsReader() {
    TestProject p = built().model("copy", COPY + TESTED + "alias: other");
    p.execute("DROP TABLE clean");
    assertThat(plan(p, "-s", "copy"))
        .containsExactly(
            row(
                "copy",
                0,
                "fails: the table of ref.clean was dropped, and it is not selected; select it too: -s +copy"));

    p.fails(1, "run", "-s", "copy").says("-s +copy");
    // On a server, only a run that holds a model records that its table is gone.
    p.call("plan", "-s", "copy")
        .says(
            has(Capability.EMBEDDED)
                ? "fails: ref.clean has not been built"
                : "fails: the table of ref.clean was dropped, and it is not selected");
  }
}
