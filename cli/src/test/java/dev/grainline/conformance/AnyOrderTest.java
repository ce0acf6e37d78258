package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.diagnostic.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Any order, one result; and nothing untested or half-written is visible on the way. */
class AnyOrderTest extends Conformance {
  /**
   * Half of them have one thread, and half four. {@code -Dgrainline.histories=2000} plays more,
   * from {@code -Dgrainline.seed}.
   */
  @Test
  void everyHistoryEndsAsABuildFromNothingDoes() {
    int first = Integer.getInteger("grainline.seed", 0);
    int count =
        Integer.getInteger(
            "grainline.histories",
            has(Capability.EMBEDDED) ? 16 : has(Capability.QUICK_STATEMENTS) ? 8 : 2);
    List<String> failures = new ArrayList<>();
    for (int seed = first; seed < first + count && failures.size() < 5; seed++) {
      try {
        new RandomHistory(
                seed,
                project(),
                !has(Capability.EMBEDDED) || seed % 4 == 0
                    ? Faults.Mode.NATIVE
                    : Faults.Mode.UNGUARDED,
                Integer.getInteger("grainline.threads", (seed + seed / 4) % 2 == 0 ? 1 : 4))
            .check(project());
      } catch (AssertionError failure) {
        failures.add(failure.getMessage());
        System.err.println(failure.getMessage());
      }
      if ((seed + 1) % 25 == 0) {
        System.err.println("through seed " + seed + ": " + failures.size() + " failed");
      }
      removeProjects();
    }
    assertThat(failures).isEmpty();
  }

  /** The same histories find a comparison of rows that misses a change. */
  @Test
  void sparingAReaderWronglyLeavesOtherRows() {
    assume(Capability.EMBEDDED);
    assertThatThrownBy(
            () -> {
              for (int seed = 0; seed < 24; seed++) {
                new RandomHistory(seed, project(), Faults.Mode.COMPARING_COUNTS, 1)
                    .check(project());
              }
            })
        .hasMessageContaining("a build from nothing");
  }

  @ParameterizedTest(name = "{0} threads")
  @ValueSource(ints = {1, 4})
  void aKillAtAnyStatementCausesOnlyRework(int threads) throws IOException {
    Faults.Mode mode = has(Capability.EMBEDDED) ? Faults.Mode.UNGUARDED : Faults.Mode.NATIVE;
    int stride = has(Capability.EMBEDDED) ? 1 : has(Capability.QUICK_STATEMENTS) ? 5 : 34;
    assertThat(killsThatLeaveWrongRows(mode, threads, stride, Integer.MAX_VALUE)).isEmpty();
  }

  @Test
  void aKillLeavesAnOpenPartitionOpen() {
    boolean isKilled = true;
    for (int killAt = 0; isKilled; killAt++) {
      TestProject p = project(TestEngine.DUCKDB).events("1,2024-01-01 09:00:00,10,web");
      p.model(
          "so_far",
          "materialization: incremental\npartition: week\npartial: true\nsql: select count(*) as n from {{source.events}} e");
      try (Driver driver = new Driver(p, Faults.Mode.UNGUARDED)) {
        isKilled = driver.run(Driver::everything, killAt).outcome().isEmpty();
        driver.catchUp();
        assertThat(driver.visible(model -> true)).containsOnlyKeys("so_far/2024-01-01");
      }
    }
  }

  @Test
  void aKillLeavesAnEditedViewOfCurrentRowsReadable() {
    String history = "from: source.events\ngrain: [user_id]\nfeed: changes\nmaterialization: ";
    boolean isKilled = true;
    for (int killAt = 0; isKilled; killAt++) {
      TestProject p = project(TestEngine.DUCKDB).events("1,2024-01-01 09:00:00,10,web");
      try (Driver driver = new Driver(p.model("now", history + "scd3"), Faults.Mode.UNGUARDED)) {
        driver.catchUp();
        Map<String, List<String>> before = driver.visible(model -> true);
        p.model("now", history + "scd1");
        isKilled = driver.run(Driver::everything, killAt).outcome().isEmpty();
        Map<String, List<String>> during = driver.visible(model -> true);
        assertThat(during).isIn(before, Map.of("now/", List.of("user_id=1 amount=10 device=web")));

        p.model("now", history + "scd3\ntests: [{row_count: {min: 2}}]\nwhere: amount > 0");
        assertThat(driver.run(Driver::everything, Driver.NEVER).outcome()).contains(Outcome.FAILED);
        assertThat(driver.visible(model -> true)).isIn(before, during);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"view, NATIVE", "view, UNGUARDED", "table, UNGUARDED"})
  void aKillLeavesNoNewTableThatLooksLikeAStrangers(String kind, Faults.Mode mode) {
    boolean isKilled = true;
    for (int killAt = 0; isKilled; killAt++) {
      TestProject p =
          project(TestEngine.DUCKDB)
              .events("1,2024-01-01 09:00:00,10,web", "2,2024-01-02 09:00:00,10,web");
      try (Driver driver =
          new Driver(p.model("copy", "from: source.events\nmaterialization: " + kind), mode)) {
        isKilled = driver.run(Driver::everything, killAt).outcome().isEmpty();
        p.model("copy", "from: source.events\nmaterialization: incremental");
        driver.catchUp();
        assertThat(driver.visible(model -> true)).containsKey("copy/2024-01-01");
      }
    }
  }

  /** The same check finds the fault that the order of the build path is there to prevent. */
  @Test
  void markingDependentsAfterThePublishLosesAChange() throws IOException {
    assertThat(killsThatLeaveWrongRows(Faults.Mode.MARKING_LATE, 1, 1, 1)).isNotEmpty();
  }

  /** Kills, at each statement in turn, a run that takes in a late file and an edit. */
  private List<Integer> killsThatLeaveWrongRows(Faults.Mode mode, int threads, int stride, int most)
      throws IOException {
    TestEngine engine = mode == Faults.Mode.NATIVE ? TestEngine.current() : TestEngine.DUCKDB;
    Driver fresh = new Driver(changed(shop(engine)), Faults.Mode.NATIVE);
    fresh.catchUp();
    Map<String, List<String>> expected = fresh.visible(model -> true);
    List<Integer> wrong = new ArrayList<>();
    Start start = null;
    // Where statements are skipped, one thread and four skip different ones.
    for (int killAt = stride * (threads == 1 ? 1 : 3) / 4; wrong.size() < most; killAt += stride) {
      start = start != null && start.restore() ? start : Start.of(shop(engine));
      try (Driver driver = new Driver(start.files(), mode, threads)) {
        if (driver.run(Driver::everything, killAt).outcome().isPresent()) {
          assertThat(killAt).isGreaterThan(10);
          break;
        }
        RandomHistory.checkOldOrNew(start.visible(), driver.visible(model -> true), expected);
        driver.catchUp();
        if (!driver.visible(model -> true).equals(expected)) {
          wrong.add(killAt);
        }
      }
    }
    return wrong;
  }

  /** A shop that is built and then changed. A warehouse that is a file is saved, to go back to. */
  private record Start(TestProject files, Map<String, List<String>> visible) {
    static Start of(TestProject shop) throws IOException {
      Driver driver = new Driver(shop, Faults.Mode.NATIVE);
      driver.catchUp();
      Start start = new Start(shop, driver.visible(model -> true));
      if (Files.exists(start.warehouse())) {
        Files.copy(start.warehouse(), start.saved());
      }
      changed(shop);
      return start;
    }

    boolean restore() throws IOException {
      if (Files.exists(saved())) {
        Files.copy(saved(), warehouse(), StandardCopyOption.REPLACE_EXISTING);
      }
      return Files.exists(saved());
    }

    private Path warehouse() {
      return files.directory().resolve(".grainline/warehouse.duckdb");
    }

    private Path saved() {
      return warehouse().resolveSibling("saved");
    }
  }

  private TestProject shop(TestEngine engine) {
    return project(engine)
        .events(
            "1,2024-01-01 09:00:00,10,web",
            "2,2024-01-02 09:00:00,5,web",
            "1,2024-01-03 09:00:00,1,ios")
        .model(
            "daily",
            "materialization: incremental\nsql: select user_id, sum(amount) as amount from {{source.events}} e group by 1")
        .model(
            "totals",
            "materialization: cumulative\nfrom: ref.daily\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}")
        .model(
            "devices",
            "materialization: scd2\nfrom: source.events\ngrain: [user_id]\nfeed: changes\ntrack: [device]");
  }

  private static TestProject changed(TestProject shop) {
    return shop.csv(
            "events/late.csv", "user_id,seen_at,amount,device", "1,2024-01-02 08:00:00,100,tv")
        .model(
            "devices",
            "materialization: scd2\nfrom: source.events\ngrain: [user_id]\nfeed: changes");
  }
}
