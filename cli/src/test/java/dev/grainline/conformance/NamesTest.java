package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Names that users choose, and that meet those which Grainline gives. */
class NamesTest extends Conformance {
  private static final String COPY = "materialization: incremental\nfrom: source.orders\n";
  private static final String MODEL =
      "materialization: incremental\nfrom: source.orders\ncolumns: {n: {tests: [{range: {min: 0}, severity: quarantine}]}}";

  @Test
  void aSourceAndAModelOfOneNameKeepTheirOwnRejects() {
    TestProject p = orders().model("orders", MODEL);
    p.call("run").says("quarantined in source.orders__rejects");
    p.csv("b.csv", "day,n", jan(2) + ",y", jan(2) + ",-2").call("run");
    assertThat(p.rows("select value from {{source.orders__rejects}} r order by 1"))
        .containsExactly(row("x"), row("y"));
    assertThat(p.rows("select n from {{ref.orders__rejects}} r order by 1"))
        .containsExactly(row(-2), row(-1));
  }

  @Test
  void aModelThatBeginsToQuarantineTakesTheTableFromItsSource() {
    TestProject p = orders().model("orders", "materialization: incremental\nfrom: source.orders");
    String table = "select * from " + p.schema() + ".orders__rejects";
    p.call("run").says("quarantined in orders__rejects");
    p.model("orders", "materialization: incremental\nfrom: source.orders\nwhere: n < 9")
        .call("run");
    assertThat(p.rows(table)).singleElement().satisfies(row -> assertThat(row).contains("x"));

    p.model("orders", MODEL.replace("min: 0", "min: -1") + "\non_change: forward");
    p.csv("b.csv", "day,n", jan(2) + ",-2").call("run", "-s", "orders");
    assertThat(p.rows("select value from {{source.orders__rejects}} r")).containsExactly(row("x"));
    assertThat(p.rows("select n from {{ref.orders__rejects}} r")).containsExactly(row(-2));
  }

  @Test
  void erasingFromAModelSparesTheRejectsOfItsSource() {
    // The source's rejects have a column of that name too, and the bad row is on line 3.
    TestProject p =
        orders().model("orders", COPY + "select: {line: n + 2}\ncolumns: {line: {entity: phone}}");
    p.call("run");
    p.call("erase", "--entity", "phone", "--key", "3").neverSays("orders__rejects");
    assertThat(p.table("orders", "line")).containsExactly(row(1));
    assertThat(p.rows("select line from {{source.orders__rejects}} r")).containsExactly(row(3));
  }

  @Test
  void rollingAModelBackSparesTheRejectsOfItsSource() {
    assume(Capability.TABLE_VERSIONS);
    TestProject p = orders().model("orders", COPY);
    p.call("run");
    String first =
        Rows.parse(p.call("history", "orders", "--format", "json").out()).get(0).get(0).toString();
    p.csv("b.csv", "day,n", jan(2) + ",2").model("orders", COPY + "select: {m: n}").call("run");

    p.call("rollback", "orders", "--to", first).says("missing: " + jan(2));
    assertThat(p.table("orders", "n")).containsExactly(row(-1), row(1));
    assertThat(p.rows("select value from {{source.orders__rejects}} r")).containsExactly(row("x"));
  }

  @Test
  void theRejectsOfARemovedSourceArePrunedBesideAModelOfItsName() {
    TestProject p = orders().model("orders", "materialization: table\nsql: select 1 as n");
    p.call("run", "-s", "orders", "source:orders");
    p.delete("sources/orders.yml").call("maintain", "--prune", "--yes").says("orders__rejects");
    assertThat(p.tablesIn(p.schema())).containsExactly("orders");
  }

  @Test
  void aModelThatMovesLeavesTheRejectsOfItsSource() {
    TestProject p = orders().model("orders", COPY);
    p.call("run");
    p.model("orders", COPY + "alias: sales").call("run");
    assertThat(p.tablesIn(p.schema())).containsExactlyInAnyOrder("orders__rejects", "sales");
  }

  @Test
  void anEnvironmentThatDiscardsAModelKeepsTheRejectsOfItsSource() {
    TestProject p = project().model("first", "sql: select 1 as n");
    p.call("run");
    orders(p).model("orders", COPY).model("copy", COPY).call("run", "--env", "dev");
    p.delete("models/orders.yml").call("run", "--env", "dev");
    assertThat(p.rows("select value from " + p.schema() + "_env_dev.orders__rejects"))
        .containsExactly(row("x"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"enabled: false", "alias: elsewhere"})
  void aModelTakesTheTableFromASourceThatItDoesNotRead(String before) {
    String model =
        "materialization: incremental\nfrom: source.events\ntests: [{expression: amount > 0, severity: quarantine}]\n";
    TestProject p = orders().events("1,2024-01-01 10:00:00,-5,ios");
    p.model("copy", COPY).model("orders", model + before).call("run");

    p.model("orders", model).call("run", "-s", "orders");
    assertThat(p.table("orders__rejects", "amount")).containsExactly(row(-5));
    assertThat(p.rows("select value from {{source.orders__rejects}} r")).containsExactly(row("x"));
  }

  @Test
  void aColumnThatIsLeftOutForItsUnderscoresIsNamedOnce() {
    TestProject p =
        project()
            .execute(
                "CREATE TABLE log AS SELECT 1 AS id, DATE '2024-01-01' AS day, 'U' AS __op, 5 AS __lsn");
    p.source("log", "table: " + p.schema() + ".log\ntime: day");
    p.model("copied", "materialization: incremental\nfrom: source.log");
    p.model(
        "written",
        "materialization: incremental\nsql: select id, id as __twin from {{source.log}} l");
    p.model(
        "history",
        "materialization: scd2\nfrom: source.log\ngrain: [id]\nfeed: changes\ndeleted_when: __op = 'D'");
    p.model("renamed", "materialization: incremental\nfrom: source.log\nselect: {op: __op}");
    p.model("counted", "materialization: rollup\nfrom: source.log\ngrain: [id]");
    p.call("run")
        .says(
            "copied leaves out __op, __lsn:",
            "written leaves out __twin:",
            "history leaves out __lsn:")
        .neverSays("renamed leaves out")
        .neverSays("counted leaves out");
    assertThat(p.table("renamed", "op")).containsExactly(row("U"));
    p.call("backfill", "--from", jan(1), "--to", jan(1)).neverSays("leaves out");
  }

  @Test
  void anUnpartitionedModelNamesWhatItLeavesOutToo() {
    TestProject p =
        project().model("log", "sql: select 1 as id, 2 as n, array[3] as items, 'U' as __op");
    String keyed = "\nfrom: ref.log\ngrain: [id]\n";
    p.model("single", "materialization: deduped" + keyed);
    p.model("gathered", "materialization: nested" + keyed + "nest: {as: ns, of: n}");
    p.model("spread", "materialization: exploded" + keyed + "explode: items");
    p.model("united", "materialization: union\ngrain: [id]\nbranches: {a: {from: ref.log}}");
    p.model("copied", "materialization: table\nfrom: ref.log");
    p.call("run")
        .says(
            "single leaves out __op:",
            "gathered leaves out __op:",
            "spread leaves out __op:",
            "united leaves out __op:")
        .neverSays("copied leaves out", "log leaves out");
    assertThat(p.table("copied", "__op")).containsExactly(row("U"));

    p.model("log", "sql: select 2 as id, 2 as n, array[3] as items, 'U' as __op");
    p.call("run", "-s", "log", "single").says("2 models built").neverSays("leaves out");
  }

  private TestProject orders() {
    return orders(project());
  }

  private static TestProject orders(TestProject p) {
    return p.csv("a.csv", "day,n", jan(1) + ",1", jan(1) + ",x", jan(1) + ",-1")
        .source(
            "orders",
            "path: data/*.csv\ntime: day\non_bad_row: quarantine\ncolumns: {day: date, n: int}");
  }
}
