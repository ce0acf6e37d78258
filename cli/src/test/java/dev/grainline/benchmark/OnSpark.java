package dev.grainline.benchmark;

import java.nio.file.Files;
import java.util.List;

/** The comparison on a Spark Thrift server, in schemas that are made for it and dropped. */
record OnSpark(Lab lab, String server) {
  private static final int WARM_UP_DAYS = 30;

  void cumulative() throws Exception {
    int days = (int) lab.scaled(365);
    // A server that has just started compiles its own code at the expense of whoever comes first.
    inNewSchema(Math.min(days, WARM_UP_DAYS), false);
    inNewSchema(days, true);
  }

  private void inNewSchema(int days, boolean isMeasured) throws Exception {
    String schema = "benchmark_" + Long.toHexString(System.nanoTime());
    String use = "USE iceberg." + schema + Script.SEPARATOR;
    Site site = Lab.reading(lab.onSpark(server, schema), schema);
    site.write("models/built.yml", Workloads.ACTIVITY).sql("CREATE SCHEMA iceberg." + schema);
    try {
      site.sql(use + Workloads.eventsOnSpark(548, 2_000, days + 2));
      String loop = use + Workloads.activityLoopOnSpark(days);
      if (isMeasured) {
        measure(site, use, loop, days);
      } else {
        site.grainline("run", "--date", Workloads.day(days - 1));
        site.script(loop);
      }
    } finally {
      drop(site, schema);
      drop(site, schema + "_grainline");
    }
  }

  private void measure(Site site, String use, String loop, int days) throws Exception {
    List<Cost> costs =
        lab.compare(
            1,
            new Lab.Side(
                "grainline", () -> site.grainline("run", "--date", Workloads.day(days - 1))),
            new Lab.Side("loop", () -> site.script(loop)),
            new Lab.Side(
                "floor",
                () ->
                    site.script(
                        use
                            + "CREATE TABLE copied USING iceberg PARTITIONED BY (months(ds)) AS TABLE built")));
    Lab.speedUp(costs.get(1), costs.get(0), 10);
    String digest =
        use
            + "SELECT count(*), bit_xor(xxhash64(user_id, dates_active, datelist_int, total, ds)) FROM ";
    Lab.requireEqual(site.sql(digest + "activity"), site.sql(digest + "built"));

    lab.compare(
        1, new Lab.Side("daily", () -> site.grainline("run", "--date", Workloads.day(days))));
    countStatements(site, Workloads.day(days + 1));
  }

  private void countStatements(Site site, String day) throws Exception {
    try (ThriftCounter counter = new ThriftCounter(server)) {
      String settings = Files.readString(site.folder().resolve("grainline.yml"));
      site.write("grainline.yml", settings.replace(server, counter.url()))
          .grainline("run", "--date", day);
      System.out.println("  statements of a daily run: " + counter.statements());
    }
  }

  /** Iceberg drops only an empty schema. */
  private static void drop(Site site, String schema) throws Exception {
    site.sql("CREATE SCHEMA IF NOT EXISTS iceberg." + schema);
    String list = "SHOW TABLES IN iceberg." + schema;
    for (String first = site.sql(list); !first.isEmpty(); first = site.sql(list)) {
      site.sql("DROP TABLE iceberg.%s.%s PURGE".formatted(schema, first.split(" ", -1)[1]));
    }
    site.sql("DROP SCHEMA IF EXISTS iceberg." + schema);
  }
}
