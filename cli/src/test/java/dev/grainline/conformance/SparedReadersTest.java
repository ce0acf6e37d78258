package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A restatement or an edit makes stale only the readers that would come out otherwise. */
class SparedReadersTest extends Conformance {
  private static final String DAILY =
      "materialization: incremental\nsql: select user_id, %s from {{source.events}} e group by 1\n";
  private static final String COLUMNS = "sum(amount) as spend, count(*) as visits";
  private static final String TOTAL =
      "materialization: cumulative\nfrom: ref.%s\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: %s}}\n";

  private static TestProject events(TestProject p, int first, int second, String device) {
    return p.events(
        "1,2024-01-01 09:00:00," + first + "," + device,
        "2,2024-01-01 10:00:00,3,web",
        "1,2024-01-02 09:00:00," + second + "," + device,
        "1,2024-01-03 09:00:00,7,web");
  }

  private TestProject daily() {
    return events(project(), 10, 5, "web").model("daily", DAILY.formatted(COLUMNS));
  }

  /** Runs, and tells how many partitions of some models were computed. */
  private static List<Integer> run(TestProject p, String... models) {
    p.call("run");
    return Stream.of(models).map(model -> (int) p.lastRun(model).partitions()).toList();
  }

  @Test
  void onlyPartitionsThatDifferRestateReadersUnlessItIsABackfill() {
    TestProject p =
        daily()
            .model("shown", "from: ref.daily")
            .model("spend", TOTAL.formatted("shown", "spend"))
            .model(
                "all_time",
                "materialization: table\nsql: select sum(total) as n from {{ref.spend}} s");
    p.call("run");
    assertThat(run(events(p, 10, 5, "ios"), "daily", "spend", "all_time")).containsExactly(2, 0, 0);
    assertThat(run(events(p, 10, 6, "web"), "daily", "spend", "all_time")).containsExactly(2, 2, 1);
    assertThat(p.table("spend", "total", "user_id = 1")).containsExactly(row(10), row(16), row(23));

    p.call("backfill", "-s", "daily", "--from", jan(1), "--to", jan(1));
    assertThat(p.lastRun("spend").partitions()).isEqualTo(3);
  }

  @Test
  void aCollationAndTheOrderOfAMapAreDifferences() {
    assume(Capability.EMBEDDED);
    String table = "materialization: table\nsql: |\n  select ";
    TestProject p =
        project()
            .model("matched", table + "count(*) as n from {{ref.stored}} where word = 'A'")
            .model("keyed", table + "map_keys(pairs[1])[1] as n from {{ref.stored}}");
    p.model("stored", table + "'a' as word, [map {1: 2, 3: 4}] as pairs").call("run");
    p.model("stored", table + "'a' collate nocase as word, [map {3: 4, 1: 2}] as pairs")
        .call("run");
    assertThat(p.table("matched", "n", "true")).containsExactly(row(1));
    assertThat(p.table("keyed", "n", "true")).containsExactly(row(3));
  }

  @Test
  void aSequenceIsRestatedFromTheFirstPartitionThatDiffers() {
    TestProject p =
        events(project(), 10, 5, "web")
            .model("total", TOTAL.replace("ref.", "source.").formatted("events", "amount"));
    p.call("run");
    assertThat(run(events(p, 10, 5, "ios"), "total")).containsExactly(0);
    assertThat(run(events(p, 10, 6, "web"), "total")).containsExactly(2);
    assertThat(p.table("total", "total", "user_id = 1")).containsExactly(row(10), row(16), row(23));
  }

  @Test
  void aNewColumnOfARetimedViewOrTableReachesNoReader() {
    String retimed =
        "time: due\nsql: select seen_at + interval '1' hour as due%s from {{source.events}} e\n";
    String count = "materialization: incremental\nsql: select count(*) as n from {{ref.%s}} t";
    TestProject p =
        events(project(), 10, 5, "web")
            .model("of_view", count.formatted("shown"))
            .model("of_table", count.formatted("kept"));
    for (String more : List.of("", ", amount")) {
      p.model("shown", retimed.formatted(more))
          .model("kept", "materialization: table\n" + retimed.formatted(more));
      assertThat(run(p, "of_view", "of_table")).containsOnly(more.isEmpty() ? 3 : 0);
    }
  }

  @Test
  void tablesAndHistoriesSpareTheirReadersToo() {
    String copy =
        "materialization: incremental\nsql: select count(*) as n, max(amount) as most from {{ref.%s}} t";
    String amounts = "from: source.events\nselect: {user_id: user_id, amount: amount}\n";
    TestProject p =
        events(project(), 10, 5, "web")
            .model("amounts", "materialization: table\n" + amounts)
            .model("versions", "materialization: scd2\ngrain: [user_id]\nfeed: changes\n" + amounts)
            .model("of_table", copy.formatted("amounts"))
            .model("of_versions", copy.formatted("versions"));
    p.call("run");
    assertThat(run(events(p, 10, 5, "ios"), "amounts", "versions", "of_table", "of_versions"))
        .containsExactly(1, 3, 0, 0);
    assertThat(run(events(p, 10, 11, "web"), "of_table", "of_versions")).containsExactly(1, 3);
    assertThat(p.table("of_versions", "most")).containsExactly(row(10), row(11), row(11));
  }

  @Test
  void anEditReachesTheReadersOfItsColumnsThroughViewsAndTablesAndPlanSaysWhich() {
    TestProject p =
        daily()
            .model("shown", "from: ref.daily")
            .model("kept", "materialization: incremental\nfrom: ref.shown")
            .model("spend", TOTAL.formatted("shown", "spend"))
            .model("visits", TOTAL.formatted("kept", "visits"));
    p.call("run");

    p.model("daily", DAILY.formatted(COLUMNS + ", max(amount) as best"));
    p.call("plan").says("stale: ref.shown.best changed").neverSays("spend", "visits");
    assertThat(run(p, "kept", "spend", "visits")).containsExactly(3, 0, 0);
    assertThat(p.table("kept", "best", "user_id = 2")).containsExactly(row(3));

    p.model("daily", DAILY.formatted("2 * " + COLUMNS + ", max(amount) as best"));
    p.call("plan").says("stale: ref.shown.spend changed").neverSays("visits");
    assertThat(run(p, "kept", "spend", "visits")).containsExactly(3, 3, 0);

    p.model("shown", "from: ref.daily\ncolumns: {twice: {expr: 2 * visits}}");
    p.call("plan").says("stale: ref.shown.twice changed").neverSays("spend", "visits");
    assertThat(run(p, "kept", "spend", "visits")).containsExactly(3, 0, 0);

    p.model("shown", "from: ref.daily\nwhere: user_id = 1");
    p.call("plan").says("spend", "visits");
    assertThat(run(p, "kept", "spend", "visits")).containsExactly(3, 3, 3);
  }

  @Test
  void aReaderThatWasAwayMissesNothingAndOneThatIsNotUnderstoodReadsEverything() {
    assume(Capability.EMBEDDED);
    String outer =
        "materialization: table\nsql: select count(*) as n from (select 0 as best) o"
            + " where exists (select 1 from {{ref.daily}} d where best = 0)\n";
    TestProject p =
        daily()
            .model("outer_name", outer)
            .model("spend", TOTAL.formatted("daily", "spend"))
            .model(
                "opaque",
                "materialization: table\nsql: |\n  select "
                    + RandomColumns.OPAQUE
                    + " from {{ref.daily}} d");
    p.call("run");
    p.model("outer_name", outer + "enabled: false")
        .model("spend", TOTAL.formatted("daily", "visits"))
        .model("daily", DAILY.formatted(COLUMNS + ", max(amount) as best"))
        .call("run", "-s", "daily");
    assertThat(run(p.model("spend", TOTAL.formatted("daily", "spend")), "opaque", "spend"))
        .containsExactly(1, 0);

    p.model("spend", TOTAL.formatted("daily", "visits"))
        .model("daily", DAILY.formatted("2 * " + COLUMNS + ", max(amount) as best"))
        .call("run", "-s", "daily");
    p.model("spend", TOTAL.formatted("daily", "spend")).model("outer_name", outer).call("run");
    assertThat(p.table("spend", "total", "user_id = 2")).containsOnly(row(6));
    assertThat(p.table("outer_name", "n")).containsExactly(row(0));
  }

  @Test
  void aTestThatReadsAChangedColumnRunsAgainThoughItsModelIsSpared() {
    TestProject p =
        daily()
            .model(
                "visits",
                TOTAL.formatted("daily", "visits")
                    + "tests: [{name: modest, sql: 'select * from {{ref.daily}} d where spend > 15'}]");
    p.call("run");
    p.model("daily", DAILY.formatted("2 * " + COLUMNS)).fails(1, "run").says("modest");
    assertThat(p.lastRun("visits").partitions()).isZero();
  }

  @Test
  void aMeasureThatIsMergedOtherwiseRestatesWhatCombinesItThoughItsRowsStay() {
    String rollup =
        "materialization: rollup\nfrom: %s\ngrain: [user_id]\n%scolumns: {n: {agg: %s, of: %s}}";
    TestProject p =
        events(project(), 10, 5, "web")
            .model("daily", rollup.formatted("source.events", "", "min", "amount"))
            .model("ever", rollup.formatted("ref.daily", "partition: none\n", "combine", "n"));
    p.call("run");
    p.model("daily", rollup.formatted("source.events", "", "max", "amount")).call("run");
    assertThat(p.table("ever", "n", "user_id = 1")).containsExactly(row(10));
  }

  @Test
  void anEditThatChangesNoRowStillReachesReadersThatPlaceThemOtherwise() {
    String timed =
        "materialization: table\nbatch: true\ntime: %s\n"
            + "sql: select seen_at, seen_at + interval '1' hour as later from {{source.events}} e";
    TestProject p =
        project()
            .events("1,2024-01-01 23:30:00,1,web", "1,2024-01-03 09:00:00,1,web")
            .model("times", timed.formatted("seen_at"))
            .model(
                "counts",
                "materialization: incremental\nsql: select count(*) as n from {{ref.times}} t");
    p.call("run");
    p.model("times", timed.formatted("later")).call("run");
    assertThat(p.table("counts", "ds", "n > 0")).containsExactly(row(jan(2)), row(jan(3)));
  }

  @Test
  void aNullThatBecomesAnInfiniteTimeIsAChange() {
    assume(Capability.EMBEDDED);
    String until = "materialization: table\nsql: select cast(%s as timestamp) as until";
    TestProject p =
        project()
            .model("bounds", until.formatted("null"))
            .model(
                "open",
                "materialization: table\nsql: select count(until) as n from {{ref.bounds}} b");
    p.call("run");
    p.model("bounds", until.formatted("'infinity'")).call("run");
    assertThat(p.table("open", "n")).containsExactly(row(1));
  }
}
