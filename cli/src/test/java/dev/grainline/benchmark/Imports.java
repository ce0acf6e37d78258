package dev.grainline.benchmark;

import java.nio.file.Files;
import java.util.List;

/** Times the import of a file beside DuckDB's own {@code CREATE TABLE AS} of it. */
record Imports(Lab lab) {
  private static final String ROWS =
      """
      SELECT i AS id, TIMESTAMP '%s' + to_seconds(CAST(hash(i) %% (30 * 86400) AS bigint)) AS happened_at,
        'user ' || hash(i, 1) %% 9973 AS name, CAST(hash(i, 2) %% 100000 / 100 AS decimal(10,2)) AS amount
      FROM range(%d) t(i)""";

  /** The rows come in no order of time, and Grainline stores them in that order. */
  void of(String extension) throws Exception {
    Site ours = lab.site();
    Site bare = lab.site();
    String name = "events." + extension;
    String file = "'" + ours.folder().resolve(name).toString().replace("'", "''") + "'";
    bare.sql("COPY (" + ROWS.formatted(Workloads.START, lab.scaled(5_000_000)) + ") TO " + file);
    ours.write(
            "sources/events.yml",
            """
            path: %s
            time: happened_at
            columns: {id: bigint, happened_at: timestamp, name: varchar, amount: "decimal(10,2)"}
            """
                .formatted(name))
        .write("models/loaded.yml", "materialization: view\nfrom: source.events\n");
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side(
                "CREATE TABLE AS",
                () -> emptied(bare).script("CREATE TABLE loaded AS FROM " + file)),
            new Lab.Side("grainline", () -> emptied(ours).grainline("run")));
    Lab.growth(costs.get(0), costs.get(1), 4);
    String rows =
        "(SELECT id, happened_at, name, CAST(amount AS decimal(10,2)) AS amount FROM loaded)";
    Lab.requireEqual(Lab.digest(bare, rows), Lab.digest(ours, rows));
  }

  private static Site emptied(Site site) throws Exception {
    Files.deleteIfExists(site.folder().resolve(Site.WAREHOUSE));
    return site;
  }
}
