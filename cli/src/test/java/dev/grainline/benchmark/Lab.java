package dev.grainline.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Makes the benchmark's sites, and times what runs on them.
 *
 * @param scale the share of the full numbers of events and entities
 * @param repeats how often each side of a comparison runs
 */
record Lab(Path install, Path work, double scale, int repeats) {
  /** One run of a process, with whatever it takes to start it afresh. */
  interface Attempt {
    Cost run() throws Exception;
  }

  record Side(String name, Attempt attempt) {}

  long scaled(long full) {
    return Math.max(1, Math.round(full * scale));
  }

  Site site() throws IOException {
    return site("");
  }

  Site site(String settings) throws IOException {
    return reading(
        Site.onDuckDb(install, Files.createTempDirectory(work, "site"), settings), "main");
  }

  Site onTrino(String server, String schema) throws IOException {
    return Site.onTrino(install, Files.createTempDirectory(work, "site"), server, schema);
  }

  Site onSpark(String server, String schema) throws IOException {
    return Site.onSpark(install, Files.createTempDirectory(work, "site"), server, schema);
  }

  Site onPostgres(String url, String schema) throws IOException {
    return Site.onPostgres(install, Files.createTempDirectory(work, "site"), url, schema);
  }

  /** A warehouse that holds only events. */
  Site events(long events, long users, int days) throws Exception {
    Site site = site();
    site.sql(
        Workloads.CREATE_EVENTS
            + Script.SEPARATOR
            + Workloads.events(scaled(events / days), scaled(users), 0, days));
    return site;
  }

  static Site reading(Site site, String schema) throws IOException {
    return site.write("sources/events.yml", "table: " + schema + ".events\ntime: happened_at\n");
  }

  /** Runs the sides in turn, several times over, and prints and gives the median of each. */
  List<Cost> compare(int times, Side... sides) throws Exception {
    List<List<Cost>> costs =
        Stream.<List<Cost>>generate(ArrayList::new).limit(sides.length).toList();
    for (int round = 0; round < times; round++) {
      for (int i = 0; i < sides.length; i++) {
        costs.get(i).add(sides[i].attempt().run());
      }
    }
    List<Cost> medians = costs.stream().map(Cost::median).toList();
    for (int i = 0; i < sides.length; i++) {
      System.out.printf("  %-26s%s%n", sides[i].name(), medians.get(i));
    }
    return medians;
  }

  static void ratio(String what, Cost first, Cost second) {
    ratio(what, first, second, "");
  }

  /** Prints how many times as fast as the loop Grainline is, beside the goal at full scale. */
  static void speedUp(Cost loop, Cost ours, double least) {
    ratio("times the loop's speed", loop, ours, " (goal: at least " + least + ")");
  }

  /** Prints how many times as long the larger work takes, beside the goal at full scale. */
  static void growth(Cost small, Cost large, double most) {
    ratio("times as long", large, small, " (goal: at most " + most + ")");
  }

  /**
   * Prints how many times as long the second side takes as a third, the baseline, if there is one.
   */
  static void againstBaseline(List<Cost> costs, double most) {
    if (costs.size() > 2) {
      ratio(
          "times as long as the baseline",
          costs.get(1),
          costs.get(2),
          " (goal: at most " + most + ")");
    }
  }

  private static void ratio(String what, Cost first, Cost second, String goal) {
    System.out.printf(
        Locale.ROOT, "  %s: %.2f%s%n", what, first.seconds() / second.seconds(), goal);
  }

  /** The number of a DuckDB relation's rows, and the sum of their hashes. */
  static String digest(Site site, String relation) throws SQLException {
    return site.sql("SELECT count(*), sum(hash(row(*COLUMNS(*)))) FROM " + relation);
  }

  static void requireEqual(String expected, String actual) {
    if (!expected.equals(actual) || actual.startsWith("0 ")) {
      throw new IllegalStateException(
          "the rows differ, or there are none: " + expected + " against " + actual);
    }
    System.out.printf(Locale.ROOT, "  %,d rows, equal%n", Long.parseLong(actual.split(" ", -1)[0]));
  }
}
