package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What reaches a reader through groups, tables, ended models and retention. */
class DependentsTest extends Conformance {
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";

  private TestProject events() {
    return project()
        .events(
            "1,2024-01-01 09:00:00,1,web",
            "1,2024-01-02 09:00:00,2,web",
            "1,2024-01-03 09:00:00,4,web",
            "1,2024-01-04 09:00:00,8,web");
  }

  private static TestProject late(TestProject p) {
    return p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-02 10:00:00,100,ios");
  }

  private static String sumOf(String relation) {
    return "materialization: incremental\nsql: select sum(amount) as amount from {{%s}} e\n"
        .formatted(relation);
  }

  @Test
  void aChangePassesThroughAGroupOfTables() {
    TestProject p = events();
    p.model("a", "materialization: table\nfrom: source.events\npublish_group: g")
        .model("b", "materialization: table\nfrom: ref.a\npublish_group: g")
        .model("daily", sumOf("ref.b"))
        .call("run");
    late(p).call("run");
    assertThat(p.table("daily", "amount", "ds = date '2024-01-02'")).containsExactly(row(102));
  }

  @Test
  void aChangePassesThroughAGroupWithARetimedTable() {
    TestProject p = events();
    p.model(
            "a",
            "materialization: table\ntime: seen_at\nsql: select * from {{source.events}} e\npublish_group: g")
        .model("b", "materialization: table\nfrom: ref.a\npublish_group: g")
        .model("daily", sumOf("ref.b"))
        .call("run");
    late(p).call("run");
    assertThat(p.table("daily", "amount")).containsExactly(row(1), row(4), row(8), row(102));
  }

  @Test
  void aBackfillOfNoPartitionSaysSo() {
    events()
        .model("a", COPY)
        .call("backfill", "--from", "2023-01-01", "--to", "2023-01-04")
        .says("no selected model has a partition");
  }

  @Test
  void aLookbackWithinAGroupIsRestatedInOneRun() {
    TestProject p = events();
    p.model("a", COPY + "publish_group: g")
        .model("b", sumOf("ref.a") + "reads: {ref.a: {lookback: 1 day}}\npublish_group: g")
        .call("run");
    late(p).call("run");
    assertThat(p.table("b", "amount")).containsExactly(row(1), row(12), row(103), row(106));
    p.call("run");
    assertThat(p.lastRun("b").partitions()).isZero();
  }

  @Test
  void aCorrectionOfAnEndedHistoryReachesThePartitionsAfterItsEnd() {
    TestProject p = events();
    p.model(
            "dim",
            "materialization: scd2\nfrom: source.events\ngrain: [user_id]\nfeed: changes\nend: 2024-01-02")
        .model("facts", COPY + "join: {ref.dim: {using: [user_id], columns: {known: amount}}}")
        .call("run");
    late(p).call("run");
    assertThat(p.table("facts", "known", "ds = date '2024-01-04'")).containsExactly(row(100));
  }

  @Test
  void expiredRowsComeBackThroughATable() {
    TestProject p = events();
    p.model("a", COPY + "retention: 1 day")
        .model("b", "materialization: table\nfrom: ref.a")
        .call("run");
    p.model("daily", sumOf("ref.b")).call("run", "-s", "daily");
    assertThat(p.table("daily", "amount")).containsExactly(row(1), row(2), row(4), row(8));
    assertThat(p.table("b", "amount")).containsExactly(row(4), row(8));
  }

  @Test
  void aRetimedReaderDoesNotTakeExpiredRowsForDeleted() {
    TestProject p = events();
    p.model("a", COPY + "retention: 1 day").call("run");
    p.model(
        "moved",
        "materialization: incremental\nfrom: ref.a\ntime: due\nselect: {amount: amount, due: seen_at}");
    CommandResult result = p.call("run");
    assertThat(p.table("moved", "amount")).containsExactly(row(1), row(2), row(4), row(8));
    result.says("a: nothing expires", "moved");
  }

  @Test
  void aModelThatWasHeldUpForAPassIsNotReportedAsBlocked() {
    TestProject p = events();
    p.model("a", COPY + "retention: 1 day")
        .model("b", sumOf("ref.a"))
        .model("c", sumOf("ref.b"))
        .call("run");
    p.model("b", sumOf("ref.a").replace("sum(", "max(")).call("run");
    assertThat(p.lastRun("c").status()).isEqualTo("success");
  }

  @Test
  void aTimedViewOfAHistoryHasAGrainWithNoDs() {
    TestProject p = events();
    p.model("dim", "materialization: scd2\nfrom: source.events\ngrain: [user_id]\nfeed: changes")
        .model("opened", "from: ref.dim\ntime: valid_from\ngrain: [user_id, valid_from]")
        .call("run");
    assertThat(p.table("opened", "amount")).containsExactly(row(1), row(2), row(4), row(8));
  }

  @Test
  void anExprMayReadOneThatIsListedAfterIt() {
    TestProject p = events();
    p.model("a", COPY + "columns: {more: {expr: twice + 1}, twice: {expr: 2 * amount}}")
        .call("run");
    assertThat(p.table("a", "more")).containsExactly(row(3), row(5), row(9), row(17));
  }

  @Test
  void aViewDoesNotTakeThePlaceOfAnotherModelsPartitions() {
    TestProject p = events();
    p.model("a", COPY).call("run");
    p.model("a", COPY + "enabled: false").model("v", "alias: a\nsql: select 1 as amount");
    CommandResult result = p.attempt("run");
    assertThat(p.value("select count(*) from " + p.schema() + ".a")).isEqualTo(4L);
    assertThat(result.says("holds the partitions of a").status()).isEqualTo(1);
  }

  @Test
  void aModelDoesNotTakeThePlaceOfASourcesTable() {
    TestProject p = project().execute("CREATE TABLE orders AS SELECT 1 AS id");
    p.source("orders", "table: " + p.schema() + ".orders")
        .model("orders", "materialization: table\nfrom: source.orders\nwhere: id > 1");
    CommandResult result = p.attempt("run");
    p.delete("models/orders.yml");
    assertThat(p.value("select count(*) from " + p.schema() + ".orders")).isEqualTo(1L);
    assertThat(result.says("source.orders", "alias").status()).isEqualTo(1);
  }

  @Test
  void aSourcesTestOfAnotherRelationFailsTheRun() {
    TestProject p = events().csv("users.csv", "id", "2");
    p.source(
            "users",
            "path: data/users.csv\ncolumns: {id: {type: int, tests: [{relationships: {to: source.events, field: user_id}}]}}")
        .model("a", "from: source.users")
        .model("b", "from: source.events");
    p.fails(1, "run").says("relationships");
  }

  @Test
  void aPartitionedReadOfALiveTableIsWarnedOf() {
    TestProject p = events().source("rates", "table: rates").model("v", "from: source.rates");
    p.model(
        "a", "materialization: incremental\nsql: select r from {{source.events}} e, {{ref.v}} v");
    p.call("compile").says("latest-state read");
  }

  @Test
  void aGroupIsNotRebuiltOverAMemberThatKeepsItsHistory() {
    TestProject p = events();
    String kept = COPY + "publish_group: g\non_change: forward\n";
    p.model("a", COPY + "publish_group: g").model("b", kept).call("run");
    p.model("a", COPY + "publish_group: g\nwhere: amount > 1")
        .model("b", kept + "where: amount > 1");
    p.fails(1, "run").says("b keeps its history");
    assertThat(p.table("b", "amount")).hasSize(4);
  }

  @Test
  void aGroupCannotHoldAModelAndItsEvents() {
    TestProject p = events().model("a", COPY + "publish_group: g");
    p.model(
        "b",
        "materialization: stitched\nfrom: source.events\ngrain: [user_id]\nwithin: 36 hours\n"
            + "columns: {later: {from: ref.a, agg: count}}\npublish_group: g");
    p.fails(2, "compile").says("takes events", "out of the group");
  }

  @Test
  void aLongChainOfTablesIsPlanned() throws Exception {
    TestProject p = events().model("t0", "materialization: table\nfrom: source.events");
    for (int i = 1; i < 1500; i++) {
      p.model("t" + i, "materialization: table\nfrom: ref.t" + (i - 1));
    }
    p.model("last", sumOf("ref.t1499"));
    // A usual stack holds a recursion over the chain, or not, by what Java has compiled so far.
    FutureTask<CommandResult> plan = new FutureTask<>(() -> p.call("plan"));
    new Thread(null, plan, "small-stack", 200_000).start();
    plan.get().says("last");
  }
}
