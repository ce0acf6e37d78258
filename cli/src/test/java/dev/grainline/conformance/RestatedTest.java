package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.Outcome;
import org.junit.jupiter.api.Test;

/** What a run looks at again, and what it leaves alone. */
class RestatedTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";
  private static final String VOLUME = "tests: [{volume: {max_drop: 50%, trailing: 1}}]\n";

  private static String on(int day) {
    return "1," + jan(day) + " 09:00:00,1,web";
  }

  private TestProject fourDays() {
    return project(TestEngine.DUCKDB).events(on(1), on(2), on(3), on(4));
  }

  @Test
  void aRestatedDayIsComparedWithAgain() {
    TestProject p = fourDays().model("daily", COPY + VOLUME);
    p.call("run");

    p.csv("events/late.csv", HEADER, on(2), on(2));
    p.fails(1, "run").says(jan(3), "below the average of 3.0");
    assertThat(p.lastRun("daily").partitions()).isEqualTo(1);
    p.fails(1, "run").says(jan(3));

    p.csv("events/later.csv", HEADER, on(3)).call("run");
    assertThat(p.lastRun("daily").partitions()).isEqualTo(1);
    p.call("run");
    assertThat(p.lastRun("daily").statements()).isZero();
  }

  @Test
  void noKillLetsAnOldVerdictStand() {
    boolean isKilled = true;
    for (int killAt = 0; isKilled; killAt++) {
      try (Driver driver =
          new Driver(fourDays().model("daily", COPY + VOLUME), Faults.Mode.UNGUARDED)) {
        driver.catchUp();
        driver.files().csv("events/late.csv", HEADER, on(2), on(2));
        isKilled = driver.run(Driver::everything, killAt).outcome().isEmpty();
        assertThat(driver.run(Driver::everything, Driver.NEVER).outcome()).contains(Outcome.FAILED);
      }
    }
  }

  @Test
  void aRebuildThatIsContinuedComparesAgainToo() {
    TestProject p = fourDays().model("daily", COPY + VOLUME);
    p.call("run");
    p.csv("events/late.csv", HEADER, "1," + jan(4) + " 09:00:00,0,web");
    p.model("daily", COPY + VOLUME + "where: cast(1 / amount as int) > 0")
        .fails(1, "run")
        .says("old table");

    p.csv("events/late.csv", HEADER, on(2), on(2))
        .fails(1, "run")
        .says("below the average", "old table");
  }

  /** The query fails for any day in {@code answered}, so being asked about one fails the run. */
  @Test
  void aReadyQueryIsAskedOnlyAboutWhatIsNotBuilt() {
    TestProject p = fourDays().at("2024-01-06T06:00:00Z");
    p.execute("CREATE TABLE answered (day date)");
    p.source(
        "events",
        p.read("sources/events.yml")
            + "ready: {sql: \"select case when {{ds}} in (select day from answered) then error('asked') else {{ds}} < date '2024-01-05' end\"}");
    p.model("plain", "from: source.events");
    p.model(
        "daily",
        "materialization: incremental\nsql: select count(*) as n from {{ref.plain}} p\nreads: {ref.plain: {lookback: 1 day}}");
    p.execute("INSERT INTO answered VALUES ('2024-01-04')").call("run", "--date", jan(3));

    p.execute("DELETE FROM answered", "INSERT INTO answered VALUES ('2024-01-01'), ('2024-01-02')");
    p.csv("events/late.csv", HEADER, on(1));
    p.call("plan").says(jan(4)).neverSays("asked");
    p.call("run").says("not ready for 2024-01-05");
    assertThat(p.table("daily", "ds, n"))
        .containsExactly(row(jan(1), 2), row(jan(2), 3), row(jan(3), 2), row(jan(4), 2));

    p.model("another", COPY).fails(1, "run").says("asked");
  }

  @Test
  void anEarlierEndDropsOnlyWhatCanBeBuiltAgain() {
    TestProject p = project(TestEngine.DUCKDB).at("2024-01-05T06:00:00Z");
    p.execute(
        "CREATE TABLE raw AS SELECT DATE '2024-01-01' + CAST(i AS int) AS day FROM range(4) r(i)");
    p.source("events", "table: raw\ntime: day\nlate: 1 day")
        .model("recent", COPY + "retention: 1 day");
    String all = "materialization: incremental\nfrom: ref.recent\n";
    p.model("everything", all).call("run");

    p.model("everything", all + "end: 2024-01-01")
        .call("plan")
        .says("drops 2024-01-03..2024-01-04");
    p.call("run").says("dropped 2024-01-03..2024-01-04", "2024-01-02 is past its end, and stays");

    p.model("everything", all)
        .model("recent", COPY + "retention: 1 day\nend: 2024-01-01")
        .call("run");
    assertThat(p.table("everything", "ds")).containsExactly(row(jan(1)), row(jan(2)));
  }
}
