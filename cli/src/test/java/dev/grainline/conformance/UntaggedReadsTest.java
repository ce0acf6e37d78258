package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** Rows that no edge tells of, and rows that a model leaves out, are not passed over in silence. */
class UntaggedReadsTest extends Conformance {
  private static final String TABLE = "materialization: table\n";
  private static final String INCREMENTAL = "materialization: incremental\n";

  @Test
  void tablesThatReadTheClockOrAnUntaggedRelationAreBuiltByEachRun() {
    TestProject p = project().at("2024-01-03T12:00:00Z");
    String raw = p.schema() + ".raw";
    p.execute(
        "create schema if not exists " + p.schema(),
        "create table %s as select * from (values (date '2024-01-01', 1), (date '2024-01-02', 2)) t(day, n)"
            .formatted(raw));
    p.write("macros/stamp.sql", "current_timestamp");
    p.model("fixed", TABLE + "sql: with c as (select 1 as n) select n from c");
    p.model("stamping", "from: ref.fixed\nselect: {at: '{{> stamp}}'}");
    p.model("stamped", TABLE + "from: ref.stamping");
    p.model("copied", TABLE + "sql: select sum(n) as n from " + raw);
    p.model("reader", TABLE + "from: ref.copied");
    p.model("timed", "time: day\nsql: select * from " + raw);
    p.model("daily", INCREMENTAL + "from: ref.timed");
    assertThat(p.call("run").err()).doesNotContain("warning");

    p.execute("update " + raw + " set n = 5 where n = 2");
    p.call("plan").says("every run builds it");
    p.call("run");
    assertThat(p.lastRun("fixed").partitions()).isZero();
    assertThat(p.lastRun("stamped").partitions()).isEqualTo(1);
    assertThat(p.table("reader", "n")).containsExactly(row(6));
    assertThat(p.table("daily", "ds, n")).containsExactly(row(jan(1), 1), row(jan(2), 5));
    assertThat(p.lastRun("daily").partitions()).isEqualTo(1);
  }

  @Test
  void aTestThatQuarantinesReadsAsTheModelDoes() {
    TestProject p = project();
    String limit = p.schema() + ".cap";
    p.execute(
        "create schema if not exists " + p.schema(), "create table " + limit + " as select 1 as n");
    p.model(
        "allowed",
        TABLE
            + "sql: select * from (values (1), (2)) t(id)\ntests:\n"
            + "  - {expression: id <= (select max(n) from %s), severity: quarantine}"
                .formatted(limit));
    p.call("run");

    p.execute("update " + limit + " set n = 2").call("run");

    assertThat(p.table("allowed", "id")).containsExactly(row(1), row(2));
  }

  @Test
  void aPartitionedModelThatReadsTheClockIsWarned() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,web");
    p.model("recent", "from: source.events\nwhere: seen_at < current_date");
    p.model("own", INCREMENTAL + "sql: select now() as at from {{source.events}}");
    p.model("through", INCREMENTAL + "from: ref.recent");
    p.call("compile")
        .says("own reads the clock (now())", "(current_date), through recent", "{{ds}}");
  }

  @Test
  void anInputsOwnDsIsWarnedOfUnlessItIsThePartition() {
    TestProject p = project();
    p.csv("f.csv", "made_on,ds", "2024-01-01,2024-01-01");
    p.source("f", "path: data/f.csv\ntime: made_on\ncolumns: {made_on: date, ds: date}");
    p.model("kept", INCREMENTAL + "from: source.f");
    p.model("written", INCREMENTAL + "sql: select cast(ds as varchar) as ds from {{source.f}}");
    p.model("monthly", INCREMENTAL + "from: ref.kept\npartition: month\npartial: true");
    assertThat(p.call("run").err()).doesNotContain("warning");

    p.csv("f.csv", "made_on,ds", "2024-01-01,2024-01-01", "2024-01-02,2024-03-15");
    CommandResult run = p.call("run");
    run.says(
        "kept: its input's own",
        "written: its input's own",
        "2024-03-15 in the partition 2024-01-02");
    assertThat(run.err()).doesNotContain("monthly: its input's own");
  }

  @Test
  void aPartitionsDsIsWarnedOfWhereSqlPassesOnAnotherValue() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,web", "2,2024-01-02 10:00:00,5,web");
    p.model("daily", INCREMENTAL + "from: source.events");
    String joined = " from {{ref.daily}} a left join {{ref.daily}} b on a.user_id = b.user_id + 1";
    Map<String, String> altered =
        Map.of(
            "united",
                "select ds from {{ref.daily}} union all select date '2023-12-01' from {{ref.daily}}",
            "totalled", "select ds, count(*) as n from {{ref.daily}} group by rollup (ds)",
            "unmatched", "select b.ds" + joined,
            "weekly", "select ds, user_id from {{ref.daily}}\npartition: week\npartial: true");
    altered.forEach((name, sql) -> p.model(name, INCREMENTAL + "sql: " + sql));
    p.model("matched", INCREMENTAL + "sql: select a.ds" + joined);
    p.model(
        "batched",
        INCREMENTAL + "sql: select cast(seen_at as date) as ds from {{source.events}} group by 1");

    CommandResult run = p.call("run");
    altered.keySet().forEach(name -> run.says("warning: " + name + ": its input's own"));
    run.neverSays("warning: matched", "warning: batched");
  }

  @Test
  void aTableSaysHowManyRowsAreBeforeTheStart() {
    TestProject p =
        project()
            .events(
                "1,2023-12-30 10:00:00,5,web",
                "1,2023-12-31 10:00:00,5,web",
                "1,2024-01-01 10:00:00,5,web");
    p.model("staged", "from: source.events").call("run");
    p.model("all_time", TABLE + "sql: select count(*) as n from {{ref.staged}}");
    p.call("run").says("all_time leaves out 2 rows of source.events before start (2024-01-01)");
  }
}
