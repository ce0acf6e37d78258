package dev.grainline.conformance;

import static dev.grainline.conformance.Rows.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Targets that share a warehouse never share a table. */
class TableOwnershipTest extends Conformance {
  private static final String EVENT = "1,2024-01-01 09:00:00,10,web";

  /** Points the project at another target schema, whose runs compute {@code n}. */
  private static TestProject as(
      TestProject p, TestEngine engine, String target, int n, String keys) {
    String schema = p.schema() + "_" + target;
    String where =
        engine == TestEngine.DUCKDB
            ? "type: duckdb, schema: " + schema
            : "type: "
                + engine.adapter().dialect().name()
                + ", "
                + engine.target(schema).replaceAll("[{}]", "");
    return p.settings("vars: {n: %d}\ntargets:\n  t%1$d: {%s%s}".formatted(n, where, keys));
  }

  private static TestProject prod(TestProject p) {
    return as(p, TestEngine.DUCKDB, "prod", 100, "");
  }

  private static TestProject dev(TestProject p, String keys) {
    return as(p, TestEngine.DUCKDB, "dev", 7, keys);
  }

  private static TestProject revenue(TestProject p, String kind, String schema) {
    return p.model(
        "revenue",
        "materialization: %s\nschema: %s\nfrom: source.events\nselect: {user_id: user_id, n: '{{var.n}}'}\n%s"
            .formatted(kind, schema, kind.equals("scd1") ? "feed: changes\ngrain: [user_id]" : ""));
  }

  /** Each target in turn builds the table, and neither ledger has looked at the other. */
  private TestProject shared(String prodKind, String devKind) {
    TestProject p = project(TestEngine.DUCKDB).events(EVENT);
    prod(revenue(p, prodKind, "marts")).at("2024-01-03T00:00:00Z").call("run");
    p.execute("ALTER TABLE main_prod_grainline.ledger RENAME TO hidden");
    dev(revenue(p, devKind, "marts"), "").at("2024-01-03T01:00:00Z").call("run");
    p.execute(
        "ALTER TABLE main_prod_grainline.hidden RENAME TO ledger",
        "DELETE FROM main_prod_grainline.ledger WHERE kind = 'tables'",
        "DELETE FROM main_dev_grainline.ledger WHERE kind = 'tables'");
    return p.at("2024-01-03T02:00:00Z");
  }

  @Test
  void aSecondTargetIsRefusedUntilItHasAPrefix() {
    TestEngine engine = TestEngine.current();
    TestProject p = project();
    String marts = p.schema() + "_marts";
    p.model("revenue", "materialization: table\nschema: " + marts + "\nsql: select {{var.n}} as n");
    as(p, engine, "prod", 100, "").call("run");
    CommandResult plan = as(p, engine, "dev", 7, "").call("plan");
    plan.says("fails: it would replace", "schema_prefix");
    assertThat(plan.out()).doesNotContain("new model");
    p.fails(1, "run").says("schema_prefix", p.schema() + "_prod");
    as(p, engine, "dev", 7, ", schema_prefix: dev_").call("run");
    assertThat(
            p.rows("SELECT a.n, b.n AS m FROM %1$s.revenue a, dev_%1$s.revenue b".formatted(marts)))
        .containsExactly(row(100, 7));
    as(p, engine, "prod", 101, "").call("run");
    assertThat(p.table("revenue", "n")).containsExactly(row(101));
  }

  @ParameterizedTest
  @CsvSource({"view,table,MARTS", "scd1,view,marts", "incremental,table,Marts"})
  void noKindOrSpellingTakesTheName(String prodKind, String devKind, String schema) {
    TestProject p = project(TestEngine.DUCKDB).events(EVENT);
    prod(revenue(p, prodKind, "marts")).call("run");
    dev(revenue(p, devKind, schema), "").fails(1, "run").says("schema_prefix");
    revenue(p, devKind, "elsewhere").call("run");
    revenue(p, devKind, schema).fails(1, "run").says("schema_prefix");
    assertThat(p.rows("SELECT n FROM marts.revenue")).containsExactly(row(100));
  }

  @Test
  void aNameIsHeldUntilItsLedgerLetsGo() {
    TestProject p = revenue(project(TestEngine.DUCKDB).events(EVENT), "table", "marts");
    prod(p).call("run");
    dev(p.execute("DROP TABLE marts.revenue"), "").fails(1, "run").says("schema_prefix");
    prod(p).call("run");
    p.delete("models/revenue.yml").call("maintain", "--prune", "--yes");
    dev(revenue(p, "table", "marts"), "").call("run");
    assertThat(p.rows("SELECT n FROM marts.revenue")).containsExactly(row(7));
  }

  @ParameterizedTest
  @CsvSource({"table", "view"})
  void aTableThatWasOverwrittenIsNotTakenForBuilt(String kind) {
    TestProject p = prod(shared(kind, kind));
    p.call("status").says("missing");
    p.fails(1, "run").says("also built by", "schema_prefix");
    dev(p, ", schema_prefix: dev_").call("run");
    prod(p).call("run");
    assertThat(p.rows("SELECT a.n, b.n AS m FROM marts.revenue a, dev_marts.revenue b"))
        .containsExactly(row(100, 7));
  }

  @Test
  void pruningSparesATableThatAnotherTargetWroteLast() {
    TestProject p = prod(shared("table", "table"));
    p.delete("models/revenue.yml").call("maintain", "--prune", "--yes");
    assertThat(p.rows("SELECT n FROM marts.revenue")).containsExactly(row(7));
  }

  @Test
  void aMoveLeavesATableThatAnotherTargetWroteLast() {
    TestProject p = shared("table", "table");
    prod(revenue(p, "scd1", "old")).call("run");
    assertThat(p.rows("SELECT a.n, b.n AS m FROM old.revenue a, marts.revenue b"))
        .containsExactly(row(100, 7));
  }

  @Test
  void aHistoryGetsItsViewBack() {
    TestProject p = prod(revenue(shared("scd1", "view"), "scd1", "marts"));
    p.call("run").says("stays with this one");
    assertThat(p.lastRun("revenue").partitions()).isZero();
    dev(revenue(p, "view", "marts"), "").fails(1, "run").says("schema_prefix");
    assertThat(p.rows("SELECT n FROM marts.revenue")).containsExactly(row(100));
  }

  @Test
  void theOwnerIsFoundAmongManyLedgersAndBesideOneThatIsMissing() {
    TestProject p = revenue(project(TestEngine.DUCKDB).events(EVENT), "table", "marts");
    prod(p).call("run");
    p.execute(
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    "CREATE SCHEMA a%1$s_grainline; CREATE TABLE a%1$s_grainline.ledger AS FROM main_prod_grainline.ledger LIMIT 0"
                        .formatted(i))
            .toArray(String[]::new));
    dev(p, "").fails(1, "run").says("belongs to the target whose schema is main_prod");
    p.execute("CREATE SCHEMA z_grainline");
    p.fails(1, "run").says("belongs to the target whose schema is main_prod");
    dev(p, ", schema_prefix: dev_").call("run").neverSays("cannot be read");
  }

  @Test
  void aLedgerThatCannotBeReadMayOwnAnyTableThatExists() {
    TestProject p = revenue(project(TestEngine.DUCKDB).events(EVENT), "table", "marts");
    prod(p).call("run");
    p.execute("UPDATE main_prod_grainline.ledger SET body = '99' WHERE kind = 'format'");
    dev(p, "").fails(1, "run").says("main_prod_grainline cannot be read");
    dev(p, ", schema_prefix: dev_").call("run").says("may build the same tables in dev_marts");
    p.call("run").neverSays("cannot be read");
  }

  @Test
  void aSourceLeavesADisabledModelsRejects() {
    TestProject p = project(TestEngine.DUCKDB).events(EVENT);
    p.source("events", p.read("sources/events.yml") + "on_bad_row: quarantine\n");
    String model =
        "materialization: incremental\nfrom: source.events\ntests: [{expression: amount < 5, severity: quarantine}]\n";
    p.model("events", model).call("run");
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "2,2024-01-01 10:00:00,oops,web");
    p.model("events", model + "enabled: false").call("run");
    assertThat(p.rows("SELECT amount FROM events__rejects")).containsExactly(row(10));
    assertThat(p.rows("SELECT value FROM {{source.events__rejects}} r"))
        .containsExactly(row("oops"));
  }

  @Test
  void aViewThatCannotBeReadStillHoldsItsName() {
    TestProject p = project(TestEngine.DUCKDB).events(EVENT);
    p.execute("CREATE TABLE gone (a int)", "CREATE VIEW revenue AS FROM gone", "DROP TABLE gone");
    p.model("revenue", "materialization: incremental\nfrom: source.events")
        .fails(1, "run")
        .says("exists, and was not built as revenue");
  }
}
