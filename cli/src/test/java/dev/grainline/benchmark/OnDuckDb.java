package dev.grainline.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The comparisons that need no server. */
record OnDuckDb(Lab lab) {
  private static final int YEAR = 365;
  private static final int QUICK_REPEATS = 5;
  private static final String CAPPED = ", memory_limit: 1GB";

  void cumulative(long users, double goal) throws Exception {
    Site built =
        againstLoop(
            lab.events(5_000_000, users, YEAR),
            "activity",
            lab.site().write("models/activity.yml", Workloads.ACTIVITY),
            Workloads.activityLoop(YEAR),
            goal);
    Lab.requireEqual(Lab.digest(built, Workloads.activityOn(YEAR - 1)), lastDay(built, YEAR));
  }

  void scd2() throws Exception {
    Site data = lab.site();
    data.sql(Workloads.extracts(lab.scaled(20_000), YEAR));
    againstLoop(data, "versions", withVersions(lab.site()), Workloads.versionsLoop(YEAR), 4);
  }

  void handWritten(String model, double goal) throws Exception {
    againstLoop(
        lab.events(5_000_000, 50_000, YEAR),
        "daily",
        lab.site().write("models/daily.yml", model),
        Workloads.dailyLoop(YEAR),
        goal);
  }

  void daily(Optional<Path> baseline) throws Exception {
    List<Lab.Side> sides =
        new ArrayList<>(
            List.of(
                dailyRuns("a run", lab.install(), YEAR),
                dailyRuns("a run", lab.install(), 10 * YEAR)));
    if (baseline.isPresent()) {
      sides.add(dailyRuns("baseline", baseline.get(), 10 * YEAR));
    }
    List<Cost> costs = lab.compare(QUICK_REPEATS, sides.toArray(Lab.Side[]::new));
    Lab.growth(costs.get(0), costs.get(1), 1.2);
    Lab.againstBaseline(costs, 1.1);
  }

  void entities() throws Exception {
    tenfold(
        backfill("5,000 entities", 500_000, 5_000, YEAR),
        backfill("50,000 entities", 5_000_000, 50_000, YEAR));
  }

  void days() throws Exception {
    tenfold(
        backfill("365 days", 500_000, 5_000, YEAR),
        backfill("3,650 days", 5_000_000, 5_000, 10 * YEAR));
  }

  void models(Optional<Path> baseline) throws Exception {
    Site data = lab.events(31_000, 1_000, 31);
    List<Lab.Side> sides = new ArrayList<>();
    for (long count : List.of(lab.scaled(50), lab.scaled(500))) {
      Site site = graph(count);
      sides.add(new Lab.Side(count + " models", () -> build(site.copy(data), 31)));
    }
    if (baseline.isPresent()) {
      Site other = graph(lab.scaled(500)).runBy(baseline.get());
      sides.add(new Lab.Side("the same, baseline", () -> build(other.copy(data), 31)));
    }
    List<Cost> costs = lab.compare(lab.repeats(), sides.toArray(Lab.Side[]::new));
    Lab.growth(costs.get(0), costs.get(1), 11);
    Lab.againstBaseline(costs, 0.5);
  }

  void compile() throws Exception {
    Site few = graph(200);
    Site many = graph(2_000);
    List<Cost> costs =
        lab.compare(
            QUICK_REPEATS,
            new Lab.Side("200 models", few::compileAfresh),
            new Lab.Side("2,000 models", many::compileAfresh));
    Lab.growth(costs.get(0), costs.get(1), 4);
  }

  void large() throws Exception {
    int days = 40;
    Site site =
        lab.site(CAPPED)
            .write("models/activity.yml", Workloads.ACTIVITY)
            .copy(lab.events(16_000_000, 1_000_000, days));
    lab.compare(1, new Lab.Side("grainline", () -> build(site, days)));
    System.out.println(
        "  " + site.sql("SELECT format('{:,} rows in all', count(*)) FROM activity"));
    Lab.requireEqual(Lab.digest(site, Workloads.activityOn(days - 1)), lastDay(site, days));
  }

  void sample() throws Exception {
    int days = 40;
    Site site =
        lab.site(CAPPED)
            .write("models/activity.yml", Workloads.ACTIVITY)
            .write(
                "sources/events.yml",
                "table: main.events\ntime: happened_at\ncolumns: {user_id: {entity: user}}\n")
            .copy(lab.events(16_000_000, 1_000_000, days));
    String last = Workloads.day(days - 1);
    List<Cost> costs =
        lab.compare(
            1,
            new Lab.Side("every entity", () -> build(site, days)),
            new Lab.Side(
                "1%",
                () ->
                    site.grainline(
                        "run", "--date", last, "--env", "small", "--sample", "user=1%")));
    Lab.growth(costs.get(0), costs.get(1), 0.2);
    String sampled = "main_env_small.activity";
    Lab.requireEqual(
        Lab.digest(site, "activity WHERE user_id IN (SELECT user_id FROM " + sampled + ")"),
        Lab.digest(site, sampled));
  }

  /** A history is one query, whose groups and sorts are here larger than the engine's memory. */
  void spill() throws Exception {
    Site site = withVersions(lab.site(CAPPED));
    site.sql(Workloads.wideExtracts(lab.scaled(3_000_000)));
    Cost cost = lab.compare(1, new Lab.Side("grainline", () -> build(site, 2))).get(0);
    if (lab.scale() >= 1 && cost.spilled() == 0) {
      throw new IllegalStateException("nothing was spilled, so this shows nothing");
    }
    Lab.requireEqual(
        Lab.digest(site, Workloads.VERSIONS_OF_TWO_EXTRACTS), Lab.digest(site, "versions"));
  }

  /** Builds one model both ways from the same data, and then copies the finished table. */
  private Site againstLoop(Site data, String table, Site ours, String statements, double goal)
      throws Exception {
    Site loop = lab.site();

    Site floor = lab.site();
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side("loop", () -> loop.copy(data).script(statements)),
            new Lab.Side("grainline", () -> build(ours.copy(data), YEAR)),
            new Lab.Side(
                "floor", () -> floor.copy(ours).script("CREATE TABLE copied AS FROM " + table)));
    Lab.speedUp(costs.get(0), costs.get(1), goal);
    Lab.ratio("times the floor", costs.get(1), costs.get(2));
    Lab.requireEqual(Lab.digest(loop, table), Lab.digest(ours, table));
    return ours;
  }

  private void tenfold(Lab.Side small, Lab.Side large) throws Exception {
    List<Cost> costs = lab.compare(lab.repeats(), small, large);
    Lab.growth(costs.get(0), costs.get(1), 11);
  }

  private Lab.Side backfill(String name, long events, long users, int days) throws Exception {
    Site data = lab.events(events, users, days);
    Site site = lab.site().write("models/activity.yml", Workloads.ACTIVITY);
    return new Lab.Side(
        name,
        () -> {
          Cost cost = build(site.copy(data), days);
          requireRight(site, days);
          return cost;
        });
  }

  /** Each attempt adds a day of events to the history, and runs. The project is in git. */
  private Lab.Side dailyRuns(String name, Path install, int history) throws Exception {
    long users = 2_000;
    long perDay = 1_000;
    Site site =
        withTwoModels(lab.events(perDay * history, users, history)).committed().runBy(install);
    build(site, history);
    AtomicInteger built = new AtomicInteger(history);
    return new Lab.Side(
        name + " after " + history + " days",
        () -> {
          int days = built.incrementAndGet();
          site.sql(Workloads.events(lab.scaled(perDay), lab.scaled(users), days - 1, days));
          Cost cost = build(site, days);
          requireRight(site, days);
          return cost;
        });
  }

  /** Incremental models of which each, after the first two, reads two earlier ones. */
  private Site graph(long models) throws IOException {
    Site site = lab.site();
    for (long i = 0; i < models; i++) {
      String sql =
          i < 2
              ? "select user_id, max(amount) as amount from {{source.events}} group by 1"
              : "select user_id, greatest(a.amount, b.amount) as amount from {{ref.m%d}} a join {{ref.m%d}} b using (user_id)"
                  .formatted(i / 2 - 1, i / 2);
      site.write(
          "models/m" + i + ".yml",
          "materialization: incremental\npartition: month\ngrain: [user_id]\n");
      site.write("models/m" + i + ".sql", sql);
    }
    return site;
  }

  private static Site withVersions(Site site) throws IOException {
    Files.delete(site.folder().resolve("sources/events.yml"));
    return site.write("sources/extracts.yml", "table: main.extracts\ntime: extracted_on\n")
        .write("models/versions.yml", Workloads.VERSIONS);
  }

  static Site withTwoModels(Site site) throws IOException {
    return site.write("models/daily.yml", Workloads.DAILY_ROLLUP)
        .write("models/activity.yml", Workloads.ACTIVITY);
  }

  private static void requireRight(Site site, int days) throws SQLException {
    if (!Lab.digest(site, Workloads.activityOn(days - 1)).equals(lastDay(site, days))) {
      throw new IllegalStateException("the rows of " + Workloads.day(days - 1) + " are wrong");
    }
  }

  private static String lastDay(Site site, int days) throws SQLException {
    return Lab.digest(site, "activity WHERE ds = DATE '" + Workloads.day(days - 1) + "'");
  }

  static Cost build(Site site, int days) throws IOException, InterruptedException {
    return site.grainline("run", "--date", Workloads.day(days - 1));
  }
}
