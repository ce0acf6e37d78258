package dev.grainline.benchmark;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The comparisons on a PostgreSQL server, in schemas that are made for them and dropped. */
record OnPostgres(Lab lab, String url) {
  private static final int YEAR = 365;
  private static final int DAILY_RUNS = 5;

  private interface Work {
    void on(Site site) throws Exception;
  }

  void cumulative() throws Exception {
    inNewSchema(
        site -> {
          withEvents(site, lab.scaled(2_740), lab.scaled(10_000), YEAR)
              .write("models/built.yml", Workloads.ACTIVITY);
          againstLoop(site, "activity", Workloads.activityLoopOnPostgres(YEAR), 2);
        });
  }

  void scd2() throws Exception {
    inNewSchema(
        site -> {
          site.sql(Workloads.extractsOnPostgres(lab.scaled(20_000), YEAR));
          site.write("sources/extracts.yml", "table: extracts\ntime: extracted_on\n")
              .write("models/built.yml", Workloads.VERSIONS);
          againstLoop(site, "versions", Workloads.versionsLoopOnPostgres(YEAR), 4);
        });
  }

  void daily() throws Exception {
    inNewSchema(
        recent ->
            inNewSchema(
                old -> {
                  List<Cost> costs =
                      lab.compare(DAILY_RUNS, dailyRuns(recent, YEAR), dailyRuns(old, 10 * YEAR));
                  Lab.growth(costs.get(0), costs.get(1), 1.2);
                }));
  }

  private void againstLoop(Site site, String table, String loop, double goal) throws Exception {
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side(
                "loop",
                () -> {
                  site.sql("DROP TABLE IF EXISTS " + table);
                  return site.script(loop);
                }),
            new Lab.Side(
                "grainline",
                () -> {
                  site.sql("DROP TABLE IF EXISTS built" + Script.SEPARATOR + dropOwnSchema(site));
                  return site.grainline("run", "--date", Workloads.day(YEAR - 1));
                }),
            new Lab.Side(
                "floor",
                () -> {
                  site.sql("DROP TABLE IF EXISTS copied");
                  return site.script(
                      "CREATE TABLE copied (LIKE built INCLUDING INDEXES);\nINSERT INTO copied TABLE built");
                }));
    Lab.speedUp(costs.get(0), costs.get(1), goal);
    String digest = "SELECT count(*), sum(hashtextextended(CAST(t AS text), 0)) FROM %s t";
    Lab.requireEqual(site.sql(digest.formatted(table)), site.sql(digest.formatted("built")));
  }

  private Lab.Side dailyRuns(Site site, int history) throws Exception {
    long perDay = lab.scaled(500);
    long users = lab.scaled(1_000);
    withEvents(site, perDay, users, history)
        .write("models/daily.yml", Workloads.DAILY_ROLLUP)
        .write("models/activity.yml", Workloads.ACTIVITY)
        .committed()
        .grainline("run", "--date", Workloads.day(history - 1));
    AtomicInteger built = new AtomicInteger(history);
    return new Lab.Side(
        "a run after " + history + " days",
        () -> {
          int day = built.getAndIncrement();
          site.sql(Workloads.eventsOnPostgres(perDay, users, day, day + 1));
          return site.grainline("run", "--date", Workloads.day(day));
        });
  }

  private static Site withEvents(Site site, long perDay, long users, int days) throws Exception {
    site.sql(
        String.join(
            Script.SEPARATOR,
            Workloads.CREATE_EVENTS,
            Workloads.eventsOnPostgres(perDay, users, 0, days),
            "CREATE INDEX ON events (happened_at)",
            "VACUUM ANALYZE events"));
    return site.write("sources/events.yml", "table: events\ntime: happened_at\n");
  }

  private static String dropOwnSchema(Site site) throws SQLException {
    return "DROP SCHEMA IF EXISTS " + site.sql("SELECT current_schema") + "_grainline CASCADE";
  }

  private void inNewSchema(Work work) throws Exception {
    String schema = "benchmark_" + Long.toHexString(System.nanoTime());
    Site site = lab.onPostgres(url, schema);
    site.sql("CREATE SCHEMA " + schema);
    try {
      work.on(site);
    } finally {
      site.sql(dropOwnSchema(site) + Script.SEPARATOR + "DROP SCHEMA " + schema + " CASCADE");
    }
  }
}
