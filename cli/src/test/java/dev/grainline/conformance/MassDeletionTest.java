package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Extracts that lose many keys, or all of them. */
class MassDeletionTest extends Conformance {
  private static final String FEED = "\nfrom: source.hosts\nfeed: full\ngrain: [host_id]\n";

  @Test
  void maxDeletedLeavesOutOneDayAndStillJudgesTheNext() {
    TestProject p =
        hosts(
            "1,2024-01-01",
            "2,2024-01-01",
            "3,2024-01-01",
            "1,2024-01-02",
            "2,2024-01-02",
            "1,2024-01-03");
    List<String> kinds = List.of("changes", "snapshot", "scd2", "scd1");
    for (String kind : kinds) {
      String ds = kind.equals("snapshot") ? "{{ds}}" : "ds";
      p.model(
          kind,
          "materialization: "
              + kind
              + FEED
              + "select: {host_id: host_id}\ntests: [{max_deleted: 10%, where: \""
              + ds
              + " <> date '2024-01-02' and host_id > 0\"}]");
    }
    p.call("run", "--date", jan(2));
    assertThat(p.table("scd1", "host_id")).containsExactly(row(1), row(2));
    p.fails(1, "run").says("1 of 2 keys deleted", jan(3));
    kinds.forEach(kind -> assertThat(p.lastRun(kind).status()).isEqualTo("failed"));
  }

  @Test
  void aPartitionWithNoRowsIsPassedOverAloudUnlessItIsSaidToBeEmpty() {
    TestProject p = hosts("1,2024-01-01", "1,2024-01-03", "1,2024-01-05");
    String model = "materialization: changes" + FEED;
    p.model("feed", model);
    p.call("run").says("feed: no rows for 2024-01-02, 2024-01-04", "empty_extracts: [2024-01-04]");
    assertThat(p.table("feed", "ds, change_type")).containsExactly(row(jan(1), "insert"));

    p.model("feed", model + "empty_extracts: [2024-01-03, 2024-01-04]");
    p.call("run").says("feed: no rows for 2024-01-02, so");
    assertThat(p.table("feed", "ds, change_type"))
        .containsExactly(row(jan(1), "insert"), row(jan(4), "delete"), row(jan(5), "insert"));

    p.model("feed", model.replace("changes", "scd2") + "empty_extracts: all");
    p.call("run", "--date", jan(2));
    CommandResult run = p.call("run");
    assertThat(run.out() + run.err()).doesNotContain("no rows for");
    assertThat(p.table("feed", "valid_from, valid_to"))
        .containsExactly(row(jan(1), jan(2)), row(jan(3), jan(4)), row(jan(5), "9999-12-31"));
  }

  @Test
  void anExtractThatIsOpenOrQuarantinedIsNotEmpty() {
    TestProject p = hosts("1,2024-01-01", "1,2024-01-02").at("2024-01-03T10:00:00Z");
    p.model(
        "clean",
        "materialization: incremental\nfrom: source.hosts\npartial: true\ntests: [{expression: \"on_day <> date '2024-01-02'\", severity: quarantine}]");
    p.model(
        "alive",
        "materialization: snapshot"
            + FEED.replace("source.hosts", "ref.clean")
            + "partial: true\nempty_extracts: all");
    p.call("run");
    assertThat(p.table("alive", "ds")).containsExactly(row(jan(1)), row(jan(2)), row(jan(3)));
  }

  @Test
  void aKeyWhoseRowAModelQuarantinedIsNotDeleted() {
    TestProject p = hosts("1,2024-01-01", "2,2024-01-01", "1,2024-01-02", "2,2024-01-02");
    p.model(
        "clean",
        "materialization: incremental\nfrom: source.hosts\ntests: [{expression: host_id <> extract(day from on_day) or host_id = 1, severity: quarantine}]");
    p.model("alive", "materialization: scd1" + FEED.replace("source.hosts", "ref.clean"));
    p.call("run").says("1 failing row");
    assertThat(p.table("alive", "host_id")).containsExactly(row(1), row(2));
  }

  @Test
  void anObservationOfNoRowsCanBeSaidToBeEmpty() {
    TestProject p = project().csv("now.csv", "host_id", "1").source("now", "path: data/now.csv");
    String model = "materialization: scd2\nfrom: source.now\ngrain: [host_id]\n";
    p.model("seen", model).at("2024-01-02T10:00:00Z").call("run");
    p.csv("now.csv", "host_id").at("2024-01-04T10:00:00Z");
    p.call("run").says("seen: no rows for 2024-01-03, so");
    p.model("seen", model + "empty_extracts: [2024-01-03]").call("run");
    assertThat(p.table("seen", "valid_from, valid_to")).containsExactly(row(jan(1), jan(3)));

    p.model("seen", model + "empty_extracts: all");
    p.fails(2, "compile").says("list the dates");
  }

  private TestProject hosts(String... rows) {
    return project()
        .csv("hosts.csv", "host_id,on_day", String.join("\n", rows))
        .source(
            "hosts", "path: data/hosts.csv\ntime: on_day\ncolumns: {host_id: int, on_day: date}");
  }
}
