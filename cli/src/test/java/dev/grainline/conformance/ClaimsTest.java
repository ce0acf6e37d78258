package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The tests that {@code additivity.dimensions} makes. */
class ClaimsTest extends Conformance {
  private static final String VISITS = "materialization: incremental\nfrom: source.events\n";

  private static String claim(String stay) {
    return "additivity: {entity: user_id, dimensions: {device: " + stay + "}}";
  }

  private TestProject switching() {
    return project()
        .events(
            "77,2024-01-01 10:00:00,1,ios",
            "77,2024-01-02 10:00:00,1,",
            "77,2024-01-03 10:00:00,1,ios",
            ",2024-01-03 10:00:00,1,ios",
            ",2024-01-03 11:00:00,1,web");
  }

  @Test
  void aRangeFailsWhereDailyRunsFail() {
    TestProject atOnce = switching().model("visits", VISITS + claim("always"));
    atOnce.fails(1, "run").says("user_id", "device", "always", "77", jan(2));
    TestProject daily = switching().model("visits", VISITS + claim("always"));
    daily.call("run", "--date", jan(1));
    daily.fails(1, "run", "--date", jan(2));
    daily.fails(1, "run", "--date", jan(3));
    for (TestProject p : List.of(atOnce, daily)) {
      assertThat(p.table("visits", "DISTINCT ds")).containsExactly(row(jan(1)), row(jan(3)));
    }
  }

  @Test
  void aChangedClaimTestsAgainAndRebuildsNothing() {
    TestProject p = switching().model("visits", VISITS + claim("day"));
    p.call("run");
    p.model("visits", VISITS + claim("week")).fails(1, "run").says("device", "week");
    assertThat(p.lastRun("visits").partitions()).isZero();
    p.model("visits", VISITS + claim("hour")).call("run");
    assertThat(p.lastRun("visits").partitions()).isZero();
  }

  @Test
  void aLateRowIsJudgedAgainstLaterPartitionsUnlessTheyAreStale() {
    TestProject p = project().events("1,2024-01-01 10:00:00,1,ios", "2,2024-01-03 10:00:00,1,ios");
    p.model("visits", VISITS + claim("always")).call("run");
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "2,2024-01-01 11:00:00,1,web");
    p.fails(1, "run").says("device");
    p.events("1,2024-01-01 10:00:00,1,ios", "2,2024-01-03 10:00:00,1,web").call("run");
    assertThat(p.table("visits", "device", "user_id = 2")).containsExactly(row("web"), row("web"));
  }

  @Test
  void aRollupsClaimIsAboutTheRowsThatItReads() {
    String rollup =
        "materialization: rollup\nfrom: source.events\ngrain: [device]\ncolumns: {users: {agg: count_distinct, of: user_id}}\n";
    TestProject p = switching().model("daily", rollup + claim("day"));
    p.call("run");
    assertThat(RollupTest.query(p, "daily", "--measure", "users", "--per", "day"))
        .containsExactly(row(jan(1), 1), row(jan(2), 1), row(jan(3), 1));
    p.model("daily", rollup + claim("month")).fails(1, "run").says("77");
    p.model("daily", rollup + claim("day").replace("user_id", "usr_id"))
        .fails(1, "run")
        .says("usr_id", "user_id");
  }

  @Test
  void tablesAndHistoriesAreTestedToo() {
    TestProject p = switching();
    String known = "from: source.events\nwhere: user_id is not null\n";
    String history = known + "materialization: scd2\nfeed: changes\ngrain: [user_id]\n";
    p.model("whole", known + "materialization: table\n" + claim("day"));
    p.model("history", history.replace("source.events", "ref.whole") + claim("day")).call("run");
    p.model("history", history.replace("source.events", "ref.whole") + claim("always"))
        .fails(1, "run")
        .says("77");
    p.model("whole", known + "materialization: table\n" + claim("always"))
        .fails(1, "run", "-s", "whole")
        .says("77");
    p.model("whole", known + "additivity: {measures: {amont: never}}")
        .fails(1, "run", "-s", "whole")
        .says("amont");
  }
}
