package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.environment.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Production takes the very rows of an environment, or refuses and stays as it was. */
class PromotionTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String DAILY =
      "materialization: incremental\nsql: select user_id, sum(amount) as amount from {{source.events}} e group by 1\n";
  private static final String DOUBLED = DAILY.replace("sum(", "2 * sum(");
  private static final String TOTAL =
      "materialization: cumulative\nfrom: ref.daily\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}\n";

  @Test
  void productionTakesTheVeryRowsWithItsViewsAndHooks() {
    TestProject p = shop().model("shown", "from: ref.daily");
    p.call("run");
    String first = runs(p).get(0);
    p.execute(
        "CREATE VIEW %1$s.mine AS SELECT amount FROM %1$s.daily".formatted(p.schema()),
        "CREATE TABLE %s.hooked (n int)".formatted(p.schema()));
    p.model(
        "daily",
        DOUBLED + "after_publish: ['insert into %s.hooked select 1']".formatted(p.schema()));
    p.call("run", "--env", "trial");
    // Nothing that was computed again would have this.
    p.execute("UPDATE %s_env_trial.daily SET amount = 3 WHERE amount = 2".formatted(p.schema()));

    assertThat(p.call("promote", "--env", "trial", "--dry-run", "--format", "csv").lines())
        .containsExactlyInAnyOrder(
            "name,partitions,stale", "daily,3,\"\"", "shown,1,\"\"", "total,3,\"\"");
    assertThat(p.table("daily", "amount")).containsExactly(row(1), row(5), row(10));
    p.call("promote", "--env", "trial");
    p.call("run");

    assertThat(List.of("daily", "shown", "total"))
        .allMatch(model -> p.lastRun(model).partitions() == 0);
    assertThat(p.table("shown", "amount")).containsExactly(row(3), row(10), row(20));
    assertThat(p.value("select sum(amount) from " + p.schema() + ".mine")).isEqualTo(33L);
    assertThat(p.value("select count(*) from " + p.schema() + ".hooked")).isEqualTo(1L);
    assertThat(p.call("history", "daily").out()).contains("trial");
    assertThat(p.tablesIn(p.schema() + "_env_trial")).isEmpty();
    p.call("promote", "--env", "trial").says("nothing to promote");
    if (has(Capability.TABLE_VERSIONS)) {
      p.call("rollback", "daily", "--to", first);
      assertThat(p.table("daily", "amount")).containsExactly(row(1), row(5), row(10));
    }
  }

  @Test
  void whatProductionImportedMeanwhileArrivesStale() {
    TestProject p = tried(DOUBLED);
    p.model("daily", DAILY)
        .csv("events/late.csv", HEADER, "1,2024-01-02 08:00:00,100,web")
        .call("run");
    p.model("daily", DOUBLED).call("promote", "--env", "trial").says(jan(2));
    p.call("run");
    assertThat(p.lastRun("daily").partitions()).isEqualTo(1);
    assertThat(p.lastRun("total").partitions()).isEqualTo(2);
    assertThat(p.table("total", "total")).containsExactly(row(20), row(230), row(232));
  }

  @Test
  void whatWasNotReviewedIsRefused() {
    TestProject p = tried(DOUBLED);
    p.fails(2, "promote", "--env", "other").says("no environment other");
    p.model("daily", DOUBLED.replace("2 *", "3 *"))
        .fails(2, "promote", "--env", "trial")
        .says("daily", "grainline run --env trial");
    p.model("daily", DOUBLED + "tests: [{expression: amount < 15}]")
        .fails(2, "promote", "--env", "trial")
        .says("daily", "not passed");
    p.fails(1, "run", "--env", "trial");
    p.fails(2, "promote", "--env", "trial").says("daily", "not passed");
    assertThat(p.table("total", "total")).containsExactly(row(10), row(15), row(16));
  }

  @Test
  void aTestThatWaitsForWhatIsDownstreamMustPassToo() {
    TestProject p = tried(DOUBLED);
    p.model(
        "daily",
        DOUBLED + "columns: {amount: {tests: [{relationships: {to: ref.total, field: total}}]}}");
    p.fails(2, "promote", "--env", "trial").says("daily", "not passed");
  }

  @Test
  void productionNeverHasFewerPartitions() {
    TestProject p = shop();
    p.call("run");
    p.model("daily", DOUBLED).call("run", "--env", "trial", "--from", jan(3));
    p.fails(2, "promote", "--env", "trial").says("grainline run --env trial --from 2024-01-01");
    p.call("run", "--env", "trial", "--from", jan(1));
    p.model("daily", DAILY)
        .csv("events/new.csv", HEADER, "1,2024-01-04 08:00:00,100,web")
        .call("run");
    p.model("daily", DOUBLED)
        .fails(2, "promote", "--env", "trial")
        .says(jan(4), "grainline run --env trial");
    p.call("run", "--env", "trial");
    p.call("promote", "--env", "trial");
    assertThat(p.table("total", "total")).containsExactly(row(20), row(30), row(32), row(232));
  }

  @Test
  void whatWasSeededArrivesStaleBesideTheEarlierPartitions() {
    TestProject p =
        shop()
            .model("staged", "from: source.events")
            .model("daily", DAILY.replace("source.events", "ref.staged"));
    p.call("run");
    p.model("staged", "from: source.events\nwhere: amount <> 5")
        .call("run", "--env", "trial", "--from", jan(3));
    p.call("promote", "--env", "trial");
    assertThat(p.table("total", "total")).containsExactly(row(10), row(15), row(16));
    p.call("run");
    assertThat(p.table("total", "total")).containsExactly(row(10), row(10), row(11));
  }

  @Test
  void aHistoryThatWentForwardIsNeverReplaced() {
    String forward = "materialization: incremental\non_change: forward\nfrom: ref.daily\n";
    TestProject p = shop().delete("models/total.yml").model("kept", forward);
    p.call("run");
    p.model("daily", DOUBLED).call("run", "--env", "trial");
    p.call("promote", "--env", "trial");
    p.model("kept", forward + "where: amount > 10").call("run", "--env", "trial");
    p.fails(2, "promote", "--env", "trial").says("kept", "on_change: forward");
    p.call("run");
    p.model("daily", DAILY).call("run", "--env", "trial");
    p.fails(2, "promote", "--env", "trial").says("kept", "on_change: forward");
    assertThat(p.table("kept", "amount")).containsExactly(row(2), row(10), row(20));
  }

  @Test
  void aFirstPromotionBringsTheImportsToo() {
    TestProject p = shop();
    p.call("run", "--env", "trial");
    p.call("promote", "--env", "trial");
    p.call("run").neverSays("read 3 rows");
    assertThat(p.lastRun("total").partitions()).isZero();
    p.csv("events/late.csv", HEADER, "1,2024-01-03 08:00:00,100,web").call("run");
    assertThat(p.table("total", "total")).containsExactly(row(10), row(15), row(116));
  }

  @Test
  void rowsThatOnlyProductionStillHasAreNotLost() {
    TestProject p = shop().csv("events/gone.csv", HEADER, "1,2024-01-02 08:00:00,100,web");
    String source = p.read("sources/events.yml") + "on_removed: keep\n";
    p.source("events", source).call("run");
    p.delete("data/events/gone.csv")
        .source("events", source.replace("amount: int", "amount: bigint"));
    p.call("run", "--env", "trial");
    p.fails(2, "promote", "--env", "trial").says("gone.csv");
    assertThat(p.table("total", "total")).containsExactly(row(10), row(115), row(116));
  }

  @Test
  void aFailingHookLeavesTheRestDone() {
    TestProject p = tried(DOUBLED + "after_publish: [select no_such_column]");
    p.execute("CREATE TABLE %s.hooked (n int)".formatted(p.schema()));
    p.model(
        "total", TOTAL + "after_publish: ['insert into %s.hooked select 1']".formatted(p.schema()));
    p.fails(1, "promote", "--env", "trial").says("trial is promoted, but", "daily");
    assertThat(p.value("select count(*) from " + p.schema() + ".hooked")).isEqualTo(1L);
  }

  /** Each is killed a statement later than the last, until one comes to its end. */
  @Test
  void afterAKillEachTableIsOldOrNewAndAnotherPromotionFinishes() {
    TestProject p = tried(DOUBLED);
    try (Driver driver =
        new Driver(p, has(Capability.EMBEDDED) ? Faults.Mode.UNGUARDED : Faults.Mode.NATIVE)) {
      int stride = has(Capability.QUICK_STATEMENTS) ? 1 : 5;
      int killAt = 0;
      while (!driver.finishes(
          killAt,
          (production, listener) -> Environment.promote(production, "trial", false, listener))) {
        Map<String, List<String>> rows = driver.visible(model -> true);
        assertThat(rows).hasSize(6);
        assertThat(rows.get("daily/" + jan(1)).get(0).contains("amount=20"))
            .isEqualTo(rows.get("daily/" + jan(3)).get(0).contains("amount=2"));
        killAt += stride;
      }
      assertThat(killAt).isGreaterThan(4);
    }
    p.call("run");
    assertThat(List.of("daily", "total")).allMatch(model -> p.lastRun(model).partitions() == 0);
    assertThat(p.table("total", "total")).containsExactly(row(20), row(30), row(32));
  }

  /** {@code -Dgrainline.histories=200} plays more, from {@code -Dgrainline.seed}. */
  @Test
  void everyHistoryOfPromotionsEndsAsABuildFromNothingDoes() {
    int first = Integer.getInteger("grainline.seed", 0);
    int count = Integer.getInteger("grainline.histories", has(Capability.QUICK_STATEMENTS) ? 1 : 0);
    List<String> failures = new ArrayList<>();
    int promotions = 0;
    for (int seed = first; seed < first + count && failures.size() < 5; seed++) {
      PromotedHistory history =
          new PromotedHistory(
              seed,
              project(),
              has(Capability.EMBEDDED) && seed % 2 == 0
                  ? Faults.Mode.UNGUARDED
                  : Faults.Mode.NATIVE);
      try {
        history.check(project());
      } catch (AssertionError failure) {
        failures.add(failure.getMessage());
        System.err.println(failure.getMessage());
      }
      promotions += history.promotions();
      removeProjects();
    }
    assertThat(failures).isEmpty();
    assertThat(promotions).isGreaterThanOrEqualTo((count + 1) / 2);
  }

  private static List<String> runs(TestProject p) {
    return p.call("history", "daily", "--format", "csv").lines().stream()
        .skip(1)
        .map(line -> line.split(",", -1)[0])
        .toList();
  }

  private TestProject tried(String daily) {
    TestProject p = shop();
    p.call("run");
    p.model("daily", daily).call("run", "--env", "trial");
    return p;
  }

  private TestProject shop() {
    return project()
        .events(
            "1,2024-01-01 09:00:00,10,web",
            "1,2024-01-02 09:00:00,5,web",
            "1,2024-01-03 09:00:00,1,web")
        .model("daily", DAILY)
        .model("total", TOTAL);
  }
}
