package dev.grainline.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/** Work off the usual path, each beside its like on that path. */
record Cliffs(Lab lab) {
  private static final int YEAR = 365;
  private static final String CUMULATIVE =
      "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\n";

  /** A late file has a row in every twelfth hour of a year. */
  void scattered() throws Exception {
    Site site = lab.site().write("sources/events.yml", "path: data/*.parquet\ntime: happened_at\n");
    site.write("models/hourly.yml", Workloads.DAILY_ROLLUP + "partition: hour\n")
        .write("data/.keep", "");
    Site data = lab.events(1_000_000, 100, YEAR);
    Site empty = lab.site();
    empty.sql("SELECT 1");
    Path late = site.folder().resolve("data/late.parquet");
    data.sql("COPY events TO '" + site.folder().resolve("data/all.parquet") + "'");
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side(
                "8,760 hours",
                () -> {
                  Files.deleteIfExists(late);
                  return OnDuckDb.build(site.copy(empty), YEAR);
                }),
            new Lab.Side(
                "730 of them",
                () -> {
                  data.sql(
                      "COPY (SELECT i AS user_id, TIMESTAMP '%s 03:30:00' + to_hours(12 * i) AS happened_at, i AS amount FROM range(730) t (i)) TO '%s'"
                          .formatted(Workloads.START, late));
                  return OnDuckDb.build(site, YEAR);
                }));
    Lab.growth(costs.get(0), costs.get(1), 1.5);
    Lab.requireEqual(
        Lab.digest(
            site,
            "(SELECT user_id, count(*), sum(amount)::bigint, date_trunc('hour', happened_at) FROM '%s/*.parquet' GROUP BY 1, 4)"
                .formatted(late.getParent())),
        Lab.digest(site, "hourly"));
  }

  /** Each late file has a click for a view that is four weeks old, and makes 30 days stale. */
  void late() throws Exception {
    Site site =
        lab.events(10_000_000, 1L << 40, 60)
            .write(
                "sources/clicks.yml",
                "path: data/*.csv\ntime: clicked_at\ncolumns: {user_id: bigint, happened_at: timestamp, clicked_at: timestamp}\n")
            .write("data/first.csv", "user_id,happened_at,clicked_at\n")
            .write(
                "models/views.yml",
                "materialization: stitched\nfrom: source.events\ngrain: [user_id, happened_at]\nwithin: 30 days\ncolumns: {clicks: {from: source.clicks, agg: count}}\n");
    OnDuckDb.build(site, 60);
    AtomicInteger files = new AtomicInteger();
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side(
                "a late click",
                () -> {
                  site.sql(
                      "COPY (SELECT user_id, happened_at, happened_at + INTERVAL 28 DAY AS clicked_at FROM events WHERE happened_at >= '%s' ORDER BY 2, 1 LIMIT 1 OFFSET %s) TO '%s/data/%2$s.csv'"
                          .formatted(Workloads.day(30), files.getAndIncrement(), site.folder()));
                  return OnDuckDb.build(site, 60);
                }));
    Lab.requireEqual(
        Lab.digest(
            site,
            "(SELECT user_id, happened_at, 1::bigint FROM read_csv('%s/data/[0-9]*.csv'))"
                .formatted(site.folder())),
        Lab.digest(site, "(SELECT user_id, happened_at, clicks FROM views WHERE clicks > 0)"));
    Lab.ratio(
        "times as long",
        costs.get(0),
        lab.compare(
                lab.repeats(),
                new Lab.Side(
                    "backfilling 30 days",
                    () ->
                        site.grainline(
                            "backfill",
                            "-s",
                            "views",
                            "--from",
                            Workloads.day(29),
                            "--to",
                            Workloads.day(58))))
            .get(0));
  }

  void money() throws Exception {
    Site data = lab.events(2_000_000, 20_000, YEAR);
    data.sql(
        "CREATE OR REPLACE TABLE events AS SELECT *, (amount / 7)::decimal(12,2) AS price, 'plan ' || amount % 5 AS plan FROM events");
    Site plain =
        lab.site()
            .write(
                "models/built.yml",
                CUMULATIVE
                    + "columns:\n  days: {agg: dates, window: 30 days}\n  total: {agg: sum, of: amount}\n");
    Site money =
        lab.site()
            .write(
                "models/built.yml",
                CUMULATIVE
                    + """
        columns:
          total: {agg: sum, of: price}
          recent: {agg: sum, of: price, window: 30 days}
          plan: {agg: last, of: plan}
        """);
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side("dates and whole numbers", () -> OnDuckDb.build(plain.copy(data), YEAR)),
            new Lab.Side("decimals and text", () -> OnDuckDb.build(money.copy(data), YEAR)));
    Lab.growth(costs.get(0), costs.get(1), 2);
    String last = "DATE '" + Workloads.day(YEAR - 1) + "'";
    Lab.requireEqual(
        Lab.digest(
            money,
            "(SELECT user_id, sum(price), coalesce(sum(price) FILTER (happened_at::date > %s - 30), 0), arg_max(plan, happened_at) FROM events GROUP BY 1)"
                .formatted(last)),
        Lab.digest(
            money, "(SELECT user_id, total, recent, plan FROM built WHERE ds = " + last + ")"));
  }

  void printing() throws Exception {
    Site site = lab.events(2_000_000, 20_000, YEAR);
    String select =
        "SELECT *, (amount / 7)::decimal(12,2) AS price, 'plan ' || amount % 5 AS plan FROM events";
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side("COPY", () -> site.script("COPY (" + select + ") TO 'copied.csv'")),
            new Lab.Side("grainline", () -> site.grainline("sql", "--format", "csv", select)));
    System.out.printf(
        Locale.ROOT,
        "  times the CPU time: %.2f (goal: at most 3)%n",
        costs.get(1).cpuSeconds() / costs.get(0).cpuSeconds());
    Lab.requireEqual(
        Lab.digest(site, "'" + site.folder().resolve("copied.csv") + "'"),
        Lab.digest(site, "read_csv('" + site.folder().resolve("output.txt") + "')"));
  }
}
