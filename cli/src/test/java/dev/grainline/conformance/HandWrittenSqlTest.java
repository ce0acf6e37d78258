package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** SQL that the engine takes builds as a model too. */
class HandWrittenSqlTest extends Conformance {
  private static final String[] EVENTS = {
    "1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,7,web", "2,2024-01-03 10:00:00,9,app"
  };
  private static final String PIVOT =
      "\nsql: pivot {{source.events}} on device using sum(amount) group by user_id";

  @Test
  void aRelationIsKnownByItsName() {
    TestProject p = project().events(EVENTS[0], EVENTS[1]);
    p.model(
        "totals",
        """
        materialization: incremental
        columns: {total: bigint}
        sql: |
          select sum(events.amount) + coalesce((select max(previous.total) from {{previous}}), 0) as total
          from {{source.events}}
        tests:
          - sql: select 1 from {{this}} where totals.total < 0
          - {sql: "select 1 from {{this}} where this.total < 6", where: total > 5}
        """);
    p.write(
        "models/inner_name.sql",
        "select events.a from (select events.amount as a from {{source.events}}) events");
    p.write(
        "models/outer_name.sql",
        """
        select amount from (values 5, 6) events(amount)
        where exists (select 1 from {{source.events}} where user_id + 4 = events.amount)"""
            .replace("5, 6", "(5), (6)"));
    p.call("run");
    assertThat(p.table("totals", "total")).containsExactly(row(5), row(12));
    assertThat(p.table("inner_name", "a")).containsExactly(row(5), row(7));
    assertThat(p.table("outer_name", "amount")).containsExactly(row(5));
    assertThat(p.rows("select events.amount from {{source.events}} order by events.amount"))
        .containsExactly(row(5), row(7));
  }

  @Test
  void aModelIsKnownByItsNameOrThatOfItsTable() {
    TestProject p = project().events(EVENTS[0], EVENTS[1]);
    p.model(
        "spend",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\nalias: spent\n"
            + "columns: {total: {agg: sum, of: amount}}");
    p.write("models/by_table.sql", "select spent.total from {{ref.spend}}");
    p.write("models/by_name.sql", "select spend.* from {{ref.spend}}");
    p.model(
        "then",
        """
        materialization: incremental
        sql: select spend.total from {{as_of.spend}}
        unit_tests:
          - name: t
            date: 2024-01-01
            given: {ref.spend: [{user_id: 1, total: 3}]}
            expect: [{total: 3}]
        """);
    p.call("run");
    p.call("test", "-s", "then");
    for (String model : new String[] {"by_table", "by_name", "then"}) {
      assertThat(p.table(model, "total")).containsExactly(row(5), row(12));
    }
  }

  @Test
  void aPivotMatchesEachPartitionsColumnsByName() {
    assume(Capability.EMBEDDED);
    TestProject p = project().events(EVENTS[0], EVENTS[1]);
    p.model("whole", "materialization: table" + PIVOT);
    p.model("daily", "materialization: incremental" + PIVOT);
    p.model("onward", "materialization: incremental\non_change: forward" + PIVOT);
    p.call("run");
    assertThat(p.table("whole", "*")).containsExactly(row(1, 5, 7));
    assertThat(p.lastRun("whole").rows()).isEqualTo(1);
    assertThat(p.lastRun("daily").rows()).isEqualTo(2);
    p.events(EVENTS).call("run");
    for (String model : new String[] {"daily", "onward"}) {
      assertThat(p.table(model, "ds, app, ios, web"))
          .containsExactly(
              row(jan(1), null, 5, null), row(jan(2), null, null, 7), row(jan(3), 9, null, null));
    }
  }

  @Test
  void aPivotWhoseColumnsCannotBeToldFails() {
    assume(Capability.EMBEDDED);
    TestProject p = project().events(EVENTS[0], EVENTS[1]);
    p.model(
        "daily",
        "materialization: incremental"
            + PIVOT.replace(
                "{{source.events}}", "(from {{source.events}} where seen_at::date = {{ds}})"));
    p.fails(1, "run").says("\"web bigint\" in some partitions only");
    p.events(EVENTS[0].replace("ios", "WEB"), EVENTS[1]);
    p.model("daily", "materialization: incremental" + PIVOT);
    p.fails(1, "run").says("by case alone");
  }

  @Test
  void deepSqlBuildsOrIsRefusedByName() {
    assume(Capability.EMBEDDED);
    StringBuilder steps = new StringBuilder("with c0 as (select 1 as n)");
    for (int i = 1; i < 1000; i++) {
      steps.append(", c%s as (from c%s)".formatted(i, i - 1));
    }
    TestProject p = project().write("models/steps.sql", steps + " from c999");
    p.call("run");
    assertThat(p.table("steps", "n")).containsExactly(row(1));
    p.fails(1, "sql", "select " + "(".repeat(100_000) + 1 + ")".repeat(100_000))
        .says("more than 5,000 levels deep");
    p.write("models/too_deep.sql", "select 1" + " + 1".repeat(6_000));
    p.fails(1, "run").says("too_deep", "more than 5,000 levels deep");
  }

  @Test
  void bracesInAStringSayHowToWriteThem() {
    assume(Capability.EMBEDDED);
    TestProject p = project();
    for (String text :
        new String[] {"{{1,2},{3,4}}", "{{a}}", "{{}}", "{{{1}}}", "{{", "{{f(x)}}"}) {
      p.write("models/m.sql", "select '" + text + "' as a");
      p.fails(2, "compile").says("for literal braces");
    }
    assertThat(p.write("models/m.sql", "select 1").value("select '{' || '{1,2}}'"))
        .isEqualTo("{{1,2}}");
  }
}
