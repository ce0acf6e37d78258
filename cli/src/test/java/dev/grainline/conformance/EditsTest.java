package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What an edit rebuilds, keeps and refuses. */
class EditsTest extends Conformance {
  private static final String DAILY =
      "materialization: incremental\nsql: select user_id, sum(amount) as amount from {{source.events}} e group by 1\n";
  private static final String TOTALS =
      "materialization: cumulative\nfrom: ref.daily\ngrain: [user_id]\ncolumns:\n  total: {agg: sum, of: amount}\n";

  private TestProject built() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 09:00:00,10,web",
                "1,2024-01-02 09:00:00,5,ios",
                "2,2024-01-03 09:00:00,7,web");
    p.model("daily", DAILY).model("totals", TOTALS).call("run");
    return p;
  }

  @Test
  void layoutDescriptionsAndTestsRebuildNothingButANewTestJudgesWhatIsThere() {
    TestProject p = built();
    p.model(
        "daily",
        DAILY.replace("select user_id,", "SELECT /* who */  user_id ,")
            + "partition: day\ndescription: By day.\ncolumns: {amount: {description: Spent., tests: [{range: {max: 9}}]}}");
    p.fails(1, "run").says("range", jan(1));
    assertThat(p.lastRun("daily").partitions() + p.lastRun("totals").partitions()).isZero();
    p.fails(1, "run");
    p.model("daily", DAILY).call("run");
    assertThat(p.lastRun("daily").partitions()).isZero();
  }

  @Test
  void theOrderOfComputedColumnsAndTheNameOfAQuarantineAreEdits() {
    String plus = "  plus: {expr: amount + 1}\n";
    String minus = "  minus: {expr: amount - 1}\n";
    String model =
        """
        materialization: incremental
        from: source.events
        select: {amount: amount}
        tests: [{name: %s, expression: amount > 5, severity: quarantine}]
        columns:
        """;
    TestProject p = project().events("1,2024-01-01 09:00:00,10,web", "1,2024-01-01 09:00:00,5,ios");
    p.model("m", model.formatted("big") + plus + minus).call("run");
    p.model("m", model.formatted("big") + minus + plus).call("run");
    assertThat(p.table("m", "*").get(0)).containsSubsequence(row(9, 11));
    p.model("m", model.formatted("large") + minus + plus).call("run");
    assertThat(p.rows("select failed_tests from {{ref.m__rejects}} r"))
        .containsExactly(row("large"));
  }

  @Test
  void aCommentEndsWhereTheEngineEndsIt() {
    String model =
        has(Capability.NESTED_COMMENTS)
            ? "materialization: table\nsql: |\n  select /* a /* b */ don't {{ref.gone}} */ '%s' as s"
            : "materialization: table\nsql: |\n  select /* logs/* */ '%s' as s, '*/' as t";
    TestProject p = project().model("m", model.formatted("ACTIVE"));
    p.call("run");
    p.model("m", model.formatted("active")).call("run");
    assertThat(p.table("m", "s")).containsExactly(row("active"));
  }

  @Test
  void anEmptyListIsPartOfTheDefinition() {
    String dim = "materialization: scd2\nfrom: source.events\ngrain: [user_id]\nfeed: changes\n";
    TestProject p = built().model("dim", dim);
    p.call("run");
    p.model("dim", dim + "track: []").call("run");
    assertThat(p.table("dim", "user_id, device")).containsExactly(row(1, "web"), row(2, "web"));
  }

  @Test
  void aRebuildThatFailsLeavesTheOldTableWhole() {
    TestProject p = built();
    List<List<Object>> before = p.table("daily", "*");
    String doubled = DAILY.replace("sum(amount)", "2 * sum(amount)");
    p.model("daily", doubled + "tests: [{expression: amount <> 14}]")
        .fails(1, "run")
        .says(jan(3), "old table");
    assertThat(p.table("daily", "*")).isEqualTo(before);
    p.model("daily", doubled).call("run");
    assertThat(p.table("totals", "user_id, total", "ds = date '2024-01-03'"))
        .containsExactly(row(1, 30), row(2, 14));
  }

  @Test
  void goingForwardKeepsHistoryAndAddsWidensAndLeavesColumns() {
    TestProject p = built();
    String copy = "materialization: incremental\nfrom: source.events\non_change: forward\n";
    p.model("copy", copy + "select: {amount: amount, device: device}").call("run");
    p.model("copy", copy + "select: {amount: 'cast(amount as bigint) * 1000000000', who: user_id}");
    p.model("totals", TOTALS + "  days: {agg: count}\non_change: forward");
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-04 09:00:00,3,web")
        .call("run");
    assertThat(p.table("copy", "ds, amount, device, who", "ds > date '2024-01-02'"))
        .containsExactly(row(jan(3), 7, "web", null), row(jan(4), 3_000_000_000L, null, 1));
    assertThat(p.table("totals", "ds, total, days", "user_id = 1 and ds > date '2024-01-02'"))
        .containsExactly(row(jan(3), 15, null), row(jan(4), 18, 1));
    p.model("copy", copy + "partition: week")
        .fails(1, "run")
        .says("copy.yml", "on_change: rebuild");
    assertThat(p.value("select count(*) from {{ref.copy}} t")).isEqualTo(4L);
  }

  @Test
  void aRenamedOrMovedModelKeepsItsRowsAndItsReaders() {
    TestProject p = built();
    p.model("plain", "from: ref.totals").call("run");
    p.delete("models/daily.yml").model("by_day", DAILY + "renamed_from: daily");
    p.model(
            "totals",
            TOTALS.replace("ref.daily", "ref.by_day")
                + "alias: running\nschema: "
                + p.schema()
                + "_marts")
        .call("run");
    assertThat(p.lastRun("by_day").partitions() + p.lastRun("totals").partitions()).isZero();
    p.model("by_day", DAILY)
        .csv("events/b.csv", "user_id,seen_at,amount,device", "2,2024-01-03 10:00:00,1,web")
        .call("run");
    assertThat(p.lastRun("totals").partitions()).isEqualTo(1);
    assertThat(p.value("select max(total) from " + p.schema() + "_marts.running where user_id = 2"))
        .isEqualTo(8L);
    assertThat(p.table("plain", "total", "user_id = 2")).containsExactly(row(8));
  }

  @Test
  void aModelThatWasDisabledCatchesUpOnWhatItMissed() {
    TestProject p = built();
    p.model("totals", TOTALS + "enabled: false")
        .csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-02 10:00:00,100,web")
        .call("run");
    p.model("totals", TOTALS).call("run");
    assertThat(p.lastRun("totals").partitions()).isEqualTo(2);
    assertThat(p.table("totals", "total", "user_id = 1"))
        .containsExactly(row(10), row(115), row(115));
  }

  @Test
  void aDroppedTableIsBuiltAgainAndAStrangersIsLeftAlone() {
    TestProject p =
        built().execute("DROP TABLE totals", "CREATE TABLE theirs AS SELECT 42 AS answer");
    p.model("theirs", DAILY).fails(1, "run").says("theirs", "alias");
    assertThat(p.lastRun("totals").partitions()).isEqualTo(3);
    assertThat(p.value("select answer from " + p.schema() + ".theirs")).isEqualTo(42L);
  }

  @Test
  void expiredRowsComeBackForARebuildWhenFilesHoldThem() {
    TestProject p = built();
    p.model("daily", DAILY + "retention: 1 day").call("run");
    assertThat(p.table("daily", "ds")).containsExactly(row(jan(2)), row(jan(3)));
    p.model("totals", TOTALS.replace("of: amount", "of: 2 * amount")).call("run");
    assertThat(p.table("totals", "total", "user_id = 1"))
        .containsExactly(row(20), row(30), row(30));
    assertThat(p.table("daily", "ds")).containsExactly(row(jan(2)), row(jan(3)));
  }

  @Test
  void historyThatCannotBeReplayedIsNeverDestroyed() {
    TestProject p =
        project()
            .execute(
                "CREATE TABLE raw AS SELECT * FROM (VALUES (1, DATE '2024-01-01', 10), (1, DATE '2024-01-04', 5)) AS t (user_id, day, amount)");
    p.source("events", "table: " + p.schema() + ".raw\ntime: day\nlate: 1 day");
    p.model("daily", DAILY + "retention: 1 day")
        .model("totals", TOTALS)
        .at("2024-01-05T12:00:00Z")
        .call("run");
    p.execute("DELETE FROM raw WHERE day < DATE '2024-01-03'");
    p.fails(1, "backfill", "--from", jan(1), "--to", jan(4)).says("expired", "nothing was changed");
    p.model("totals", TOTALS.replace("of: amount", "of: 2 * amount"))
        .fails(1, "run")
        .says("expired", "on_change: forward");
    p.model("totals", "from: ref.daily").fails(1, "run").says("expired");
    p.model("totals", TOTALS).call("run");
    assertThat(p.table("totals", "total")).containsExactly(row(10), row(10), row(10), row(15));
  }

  @Test
  void afterPublishRunsOnceForARunThatPublishes() {
    TestProject p = built().execute("CREATE TABLE audit (n bigint)");
    p.model(
        "copy",
        "materialization: incremental\nfrom: source.events\nafter_publish: insert into "
            + p.schema()
            + ".audit select count(*) from {{this}}");
    p.call("run");
    p.call("run");
    assertThat(p.rows("select n from " + p.schema() + ".audit")).containsExactly(row(3));
  }
}
