package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs that share a target: who goes on, who waits, and that no mark of staleness is lost. */
class SideBySideTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String DAILY =
      "materialization: incremental\nsql: select user_id, sum(amount) as amount from {{source.events}} e group by 1\n";
  private static final Duration LONG = Duration.ofMinutes(5);

  @BeforeEach
  void needsAServer() {
    assumeFalse(has(Capability.EMBEDDED), "its file has one writer");
  }

  @Test
  void onlyARunThatNeedsWhatAnotherWritesIsKeptOut() {
    TestProject p = shop().model("other", DAILY);
    try (StalledRun slow = stalledAfterItsSources(p, "daily")) {
      p.call("run", "-s", "other");
      String holder = "run \\d{8}_\\d{6}_\\w+ is writing daily";
      assertThat(p.fails(4, "run", "-s", "daily").err()).containsPattern(holder);
      assertThat(p.fails(4, "run", "-s", "total").err()).containsPattern(holder);
      assertThat(p.fails(4, "run").err()).containsPattern(holder);
      try (StalledRun queued = start(p, "total", LONG, number -> false)) {
        assertThat(queued.hasSucceeded()).isFalse();
        assertThat(slow.finish().outcome()).contains(Outcome.DONE);
        assertThat(queued.finish().outcome()).contains(Outcome.DONE);
      }
    }
    p.call("run");
    assertThat(List.of("daily", "other", "total"))
        .allMatch(model -> p.lastRun(model).partitions() == 0);
    assertThat(p.table("total", "ds, total")).containsExactly(row(jan(1), 10), row(jan(2), 15));
  }

  @Test
  void aReaderThatIsBuiltWhileItsInputIsRestatedEndsUpStale() {
    TestProject p = restatedUnderItsReader();
    p.call("run");
    assertThat(p.lastRun("total").partitions()).isEqualTo(1);
    assertThat(p.table("total", "ds, total")).containsExactly(row(jan(1), 10), row(jan(2), 115));
  }

  /** The same check finds the fault that a writer's notices are there to prevent. */
  @Test
  void withoutTheWritersNoticeTheReaderStaysWrong() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p = restatedUnderItsReader();
    p.execute("DELETE FROM " + p.schema() + "_grainline.ledger WHERE kind = 'change'").call("run");
    assertThat(p.table("total", "ds, total")).containsExactly(row(jan(1), 10), row(jan(2), 15));
  }

  @Test
  void nothingExpiresUnderAReader() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p = shop().events("1,2024-01-01 09:00:00,10,web", "1,2024-01-04 09:00:00,5,web");
    p.call("run", "-s", "daily");
    try (StalledRun reader = start(p, "total", Duration.ZERO, number -> number == 1)) {
      p.model("daily", DAILY + "retention: 1 day")
          .delete("models/total.yml")
          .call("run", "-s", "daily");
      assertThat(p.table("daily", "amount")).hasSize(2);
      assertThat(reader.finish().outcome()).contains(Outcome.DONE);
    }
    assertThat(p.value("select max(total) from " + p.schema() + ".total")).isEqualTo(15L);
    p.call("run", "-s", "daily").says("expired");
  }

  @Test
  void aLongRunOfOtherModelsCostsAnEnvironmentNothing() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p = shop();
    p.call("run");
    p.model("other", DAILY);
    try (StalledRun slow = stalledAfterItsSources(p, "other")) {
      p.call("backfill", "-s", "total", "--from", jan(1), "--to", jan(2));
      p.delete("models/other.yml").model("copy", "materialization: incremental\nfrom: ref.daily");
      p.call("run", "--env", "trial");
      assertThat(slow.finish().outcome()).contains(Outcome.DONE);
    }
    p.call("run", "--env", "trial");
    assertThat(p.lastRun("copy").partitions()).isZero();
  }

  /** {@code -Dgrainline.histories=200} plays more, from {@code -Dgrainline.seed}. */
  @Test
  void everyHistoryOfRunsAtOnceEndsAsABuildFromNothingDoes() {
    int first = Integer.getInteger("grainline.seed", 0);
    int count = Integer.getInteger("grainline.histories", has(Capability.QUICK_STATEMENTS) ? 4 : 1);
    List<String> failures = new ArrayList<>();
    int overlaps = 0;
    for (int seed = first; seed < first + count && failures.size() < 5; seed++) {
      OverlappingHistory history = new OverlappingHistory(seed, project());
      try {
        history.check(project());
      } catch (AssertionError failure) {
        failures.add(failure.getMessage());
        System.err.println(failure.getMessage());
      }
      overlaps += history.overlaps();
      if ((seed + 1) % 10 == 0) {
        System.err.printf(
            "through seed %s: %s failed, %s overlaps%n", seed, failures.size(), overlaps);
      }
      removeProjects();
    }
    assertThat(failures).isEmpty();
    assertThat(overlaps).isGreaterThanOrEqualTo(count / 4);
  }

  /**
   * The reader has computed its rows when a late file restates its input, and records them after.
   */
  private TestProject restatedUnderItsReader() {
    TestProject p = shop();
    p.call("run", "-s", "daily");
    try (StalledRun reader =
        start(p, "total", Duration.ZERO, number -> isWithin("Publisher.commit"))) {
      assertThat(reader.isStalled()).isTrue();
      p.csv("events/late.csv", HEADER, "1,2024-01-02 08:00:00,100,web").call("run", "-s", "daily");
      assertThat(reader.finish().outcome()).contains(Outcome.DONE);
    }
    return p;
  }

  private TestProject shop() {
    return project()
        .events("1,2024-01-01 09:00:00,10,web", "1,2024-01-02 09:00:00,5,web")
        .model("daily", DAILY)
        .model(
            "total",
            "materialization: cumulative\nfrom: ref.daily\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}");
  }

  private static StalledRun stalledAfterItsSources(TestProject p, String model) {
    StalledRun run = start(p, model, Duration.ZERO, number -> isWithin("PartitionBuild"));
    assertThat(run.isStalled()).isTrue();
    return run;
  }

  /** Whether this thread is in a class, or in one of its methods. */
  private static boolean isWithin(String place) {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(
                    frame ->
                        (frame.getClassName() + "." + frame.getMethodName())
                            .contains("." + place)));
  }

  private static StalledRun start(
      TestProject p, String model, Duration patience, IntPredicate stalls) {
    Request request = new Request.CatchUp(Set.of(Ref.model(model)), Optional.empty());
    return new StalledRun(
            new Driver(p, Faults.Mode.NATIVE), request, patience, Driver.NEVER, stalls)
        .settle(LONG);
  }
}
