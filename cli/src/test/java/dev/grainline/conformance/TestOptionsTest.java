package dev.grainline.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Thresholds, stored failures, and uniqueness across partitions. */
class TestOptionsTest extends Conformance {
  @Test
  void thresholdsJudgeEachPartitionAndFailuresAreKept() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 10:00:00,5,",
                "1,2024-01-02 10:00:00,5,",
                "2,2024-01-02 11:00:00,5,",
                "1,2024-01-03 10:00:00,5,",
                "2,2024-01-03 11:00:00,5,",
                "3,2024-01-03 12:00:00,5,");
    p.model(
        "seen",
        "materialization: incremental\nfrom: source.events\ncolumns: {device: {tests: [{not_null: {}, warn_above: 1, fail_above: 2, store_failures: true}]}}");
    p.fails(1, "run").says("warning", jan(2), jan(3));
    assertThat(p.table("seen", "distinct ds")).containsExactly(row(jan(1)), row(jan(2)));
    Path stored = storedIn(p);
    assertThat(stored).content().hasLineCount(5).contains("\"user_id\":3");

    p.events("1,2024-01-01 10:00:00,5,", "1,2024-01-03 10:00:00,5,ios");
    p.call("run");
    assertThat(stored).doesNotExist();
  }

  private static Path storedIn(TestProject p) {
    return requireNonNull(p.directory().resolve(".grainline/failures").toFile().listFiles())[0]
        .toPath()
        .resolve("seen/not_null_device.jsonl");
  }

  @Test
  void theEarliestRowOfAKeyCounts() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 10:00:00,5,ios",
                "2,2024-01-02 10:00:00,5,ios",
                "1,2024-01-03 10:00:00,5,ios");
    p.model(
        "firsts",
        "materialization: incremental\nfrom: source.events\ncolumns: {user_id: {tests: [{unique: {}, scope: table}]}}");
    p.fails(1, "run").says("user_id", jan(3));
    assertThat(p.table("firsts", "user_id, ds")).containsExactly(row(1, jan(1)), row(2, jan(2)));

    // A late row takes the key from a partition that is published.
    p.events(
        "1,2024-01-01 10:00:00,5,ios",
        "2,2024-01-01 11:00:00,5,ios",
        "2,2024-01-02 10:00:00,5,ios",
        "3,2024-01-03 10:00:00,5,ios");
    p.fails(1, "run").says("user_id", jan(2));
    assertThat(p.table("firsts", "user_id", "ds = date '2024-01-01'"))
        .containsExactly(row(1), row(2));
  }
}
