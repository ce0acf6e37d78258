package dev.grainline.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times a run that changes one row in 200, with and without an export to a folder. */
record Exporting(Lab lab) {
  private static final int ONE_IN = 200;

  private static final String EXTRACT =
      """
      SELECT i AS id, DATE '%s' AS extracted_on, 'host ' || hash(i) %% 999983 AS name,
        ['BR', 'US', 'PT', 'JP'][1 + CAST(hash(i, 1) %% 4 AS int)] AS country,
        CAST(hash(i, 2) %% 1000 AS int) + CASE WHEN i %% %d = 0 THEN %d ELSE 0 END AS listings
      FROM range(%d) t (i)""";

  /** A second full extract arrives for a table of current rows. */
  void currentRows() throws Exception {
    compare(
        "table: main.extracts\ntime: extracted_on\n",
        "materialization: scd1\nfrom: source.extracts\nfeed: full\ngrain: [id]\n",
        "INSERT INTO extracts " + extract(1, 1));
  }

  /** A table is built again, whole, from an input whose rows were overwritten. */
  void wholeTable() throws Exception {
    compare(
        "table: main.extracts\n",
        "materialization: table\nfrom: source.extracts\ngrain: [id]\n",
        "CREATE OR REPLACE TABLE extracts AS " + extract(0, 1));
  }

  private void compare(String source, String model, String change) throws Exception {
    Site plain = site(source, model);
    Site exported = site(source, model + "exports: [{path: out}]\n");
    plain.sql("CREATE TABLE extracts AS " + extract(0, 0));
    exported.copy(plain);
    plain.grainline("run");
    System.out.printf("  %-26s%s%n", "the first body", exported.grainline("run"));
    plain.sql(change);
    exported.sql(change);
    Site plainBefore = lab.site().copy(plain);
    Site exportedBefore = lab.site().copy(exported);
    List<Cost> costs =
        lab.compare(
            lab.repeats(),
            new Lab.Side("not exported", () -> plain.copy(plainBefore).grainline("run")),
            new Lab.Side(
                "exported",
                () -> {
                  for (Path file : bodies(exported)) {
                    Files.delete(file);
                  }
                  return exported.copy(exportedBefore).grainline("run");
                }));
    Lab.growth(costs.get(0), costs.get(1), 1.5);
    long changed = (rows() + ONE_IN - 1) / ONE_IN;
    List<Path> bodies = bodies(exported);
    if (bodies.size() != 1 || Files.readAllLines(bodies.get(0)).size() != changed + 1) {
      throw new IllegalStateException("it did not send one body of " + changed + " events");
    }
    System.out.printf(Locale.ROOT, "  %,d events, one for each changed row%n", changed);
  }

  private Site site(String source, String model) throws Exception {
    Site site = lab.site().write("sources/extracts.yml", source).write("models/hosts.yml", model);
    Files.delete(site.folder().resolve("sources/events.yml"));
    return site;
  }

  private long rows() {
    return lab.scaled(5_000_000);
  }

  private String extract(int day, int added) {
    return EXTRACT.formatted(Workloads.day(day), ONE_IN, added, rows());
  }

  private static List<Path> bodies(Site site) throws Exception {
    try (Stream<Path> files = Files.list(site.folder().resolve("out"))) {
      return files.toList();
    }
  }
}
