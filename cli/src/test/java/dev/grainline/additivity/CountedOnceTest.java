package dev.grainline.additivity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.additivity.RandomChains.Link;
import dev.grainline.additivity.RandomChains.Time;
import dev.grainline.api.Grainline;
import dev.grainline.api.Problem;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Materializations;
import dev.grainline.run.Warehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each base row has its own power of a large base, so the digits of a total say how often each was
 * counted. No sum that compiles in silence may have a digit above 1.
 */
class CountedOnceTest {
  private static final int CHAINS = Integer.getInteger("grainline.chains", 250);
  private static final long SEED = Long.getLong("grainline.seed", 1);
  private static final int PER_PROJECT = 250;
  private static final BigInteger BASE = BigInteger.valueOf(1 << 7);
  private static final Pattern MODEL = Pattern.compile("models/(\\w+)\\.yml");

  /**
   * A sum of {@code v} by some of {@code k}, {@code g} and {@code ds}, and a model that takes it.
   */
  private record Total(String name, Link link, List<String> by, String yaml) {}

  private final List<String> doubleCounts = new ArrayList<>();
  private final Set<String> kinds = new TreeSet<>();
  private final Set<String> reported = new HashSet<>();
  private int played;
  private int right;
  private int rightButStopped;
  private int wrong;
  private int wrongOnTrust;

  @Test
  void noSumThatIsAcceptedCountsARowTwice(@TempDir Path folder) throws IOException {
    for (int i = 0; i * PER_PROJECT < CHAINS; i++) {
      play(new RandomChains(SEED + i, PER_PROJECT), folder.resolve("p" + i));
    }
    System.out.printf(
        "%d chains built; %d wrong sums; %d right ones, of which %d were refused or warned of%n",
        played, wrong, right, rightButStopped);
    assertThat(doubleCounts).withFailMessage(() -> String.join("", doubleCounts)).isEmpty();
    assertThat(played).isGreaterThan(CHAINS * 9 / 10);
    assertThat(kinds)
        .containsAll(Materializations.ALL.stream().map(Materialization::name).toList());
    assertThat(rightButStopped).isLessThan(right / 2);
    // The control: where every model vouches for its column, the same check finds double counts.
    assertThat(wrongOnTrust).isGreaterThan(CHAINS / 2);
  }

  private void play(RandomChains chains, Path folder) throws IOException {
    reported.clear();
    List<Total> totals = chains.links.stream().flatMap(link -> totals(link).stream()).toList();
    Map<String, String> vouched = new LinkedHashMap<>(chains.models);
    vouched.replaceAll(
        (name, yaml) ->
            yaml
                + "additivity: {measures: {"
                + (yaml.matches("(?s).*(\\{xs: \\{|as: xs).*") ? "xs" : "v")
                + ": {adds: trust}}}\n");
    Set<String> stopped = stopped(folder.resolve("plain"), chains.models, totals);
    Set<String> stoppedOnTrust = stopped(folder.resolve("vouched"), vouched, totals);

    // To vouch changes no number, and lets what would be refused be built.
    Grainline project = open(folder.resolve("built"), vouched);
    project.run();
    try (Warehouse warehouse = project.openToRead()) {
      for (Link link : chains.links) {
        List<Row> rows = new ArrayList<>();
        try {
          String ds = link.time() == Time.NONE ? "NULL" : "ds";
          warehouse.query(
              "SELECT v, k, g, %s AS d FROM {{ref.%s}} WHERE v IS NOT NULL"
                  .formatted(ds, link.name()),
              header -> {},
              rows::add);
        } catch (GrainlineException unbuilt) {
          continue;
        }
        played++;
        link.chain().forEach(name -> kinds.add(chains.models.get(name).split("\\s+", -1)[1]));
        for (Total total : totals.stream().filter(each -> each.link.equals(link)).toList()) {
          judge(total, countsTwice(rows, total.by), stopped, stoppedOnTrust, chains);
        }
      }
    }
  }

  private void judge(
      Total total,
      boolean isWrong,
      Set<String> stopped,
      Set<String> stoppedOnTrust,
      RandomChains chains) {
    boolean isStopped =
        stopped.contains(total.name) || total.link.chain().stream().anyMatch(stopped::contains);
    wrong += isWrong ? 1 : 0;
    right += isWrong ? 0 : 1;
    rightButStopped += !isWrong && isStopped ? 1 : 0;
    wrongOnTrust += isWrong && !stoppedOnTrust.contains(total.name) ? 1 : 0;
    if (isWrong && !isStopped && total.link.chain().stream().noneMatch(reported::contains)) {
      reported.add(total.link.name());
      doubleCounts.add(
          total.link.chain().stream()
              .map(name -> name + " = " + chains.models.get(name).replace("\n", "; ") + "\n")
              .collect(Collectors.joining("", "\n", total.yaml.replace("\n", "; ") + "\n")));
    }
  }

  private static List<Total> totals(Link link) {
    List<Total> totals = new ArrayList<>();
    for (List<String> by :
        List.of(List.<String>of(), List.of("k"), List.of("ds"), List.of("g", "ds"))) {
      boolean isByDs = by.contains("ds");
      List<String> grain = by.stream().filter(name -> !name.equals("ds")).toList();
      String partition = !isByDs ? "none" : link.time() == Time.DAY ? "day" : "month";
      String yaml =
          by.contains("k")
              ? "sql: select k, sum(v) as v from {{ref.%s}} group by k".formatted(link.name())
              : "materialization: rollup\nfrom: ref.%s\npartition: %s\ngrain: %s\ncolumns: {v: {agg: sum, of: v}}"
                  .formatted(link.name(), partition, grain);
      if (!isByDs || link.time() != Time.NONE) {
        totals.add(new Total(link.name() + "_total" + totals.size(), link, by, yaml));
      }
    }
    return totals;
  }

  private static boolean countsTwice(List<Row> rows, List<String> by) {
    Map<String, BigInteger> sums = new HashMap<>();
    for (Row row : rows) {
      String group =
          by.stream()
              .map(name -> String.valueOf(row.get(1 + List.of("k", "g", "ds").indexOf(name))))
              .toList()
              .toString();
      sums.merge(group, new BigDecimal(String.valueOf(row.get(0))).toBigInteger(), BigInteger::add);
    }
    for (BigInteger sum : sums.values()) {
      for (BigInteger rest = sum; rest.signum() > 0; rest = rest.divide(BASE)) {
        if (rest.mod(BASE).compareTo(BigInteger.ONE) > 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** The models that are refused or warned of for a sum. */
  private static Set<String> stopped(Path folder, Map<String, String> models, List<Total> totals)
      throws IOException {
    Map<String, String> all = new LinkedHashMap<>(models);
    totals.forEach(total -> all.put(total.name, total.yaml));
    Set<String> stopped = new HashSet<>();
    for (Problem problem : open(folder, all).check().problems()) {
      Matcher model = MODEL.matcher(problem.text());
      if (problem.text().matches("(?s).*( add up|not add).*") && model.find()) {
        stopped.add(model.group(1));
      }
    }
    return stopped;
  }

  private static Grainline open(Path folder, Map<String, String> models) throws IOException {
    Map<String, String> files = new HashMap<>();
    files.put("grainline.yml", "name: chains\nstart: 2024-01-29\n");
    // An order, a person and an account each have one power, in however many rows they stand.
    files.put(
        "data/orders.csv",
        csv(
            "id,k,g,day,v",
            0,
            "1,1,1,2024-01-29",
            "2,1,2,2024-01-29",
            "3,2,1,2024-01-30",
            "4,1,1,2024-01-30",
            "5,1,2,2024-01-31"));
    files.put("data/people.csv", csv("k,g,v", 5, "1,1", "2,1"));
    files.put(
        "data/balances.csv",
        "k,g,day,v\n1,1,2024-01-29,%1$s\n1,2,2024-01-30,%1$s\n2,1,2024-01-30,%2$s\n1,2,2024-01-31,%1$s\n2,2,2024-01-31,%2$s\n"
            .formatted(BASE.pow(7), BASE.pow(8)));
    String columns = "columns: {k: int, g: int, v: bigint";
    files.put(
        "sources/raw_orders.yml",
        "path: data/orders.csv\ntime: day\ntests: [{unique: [id]}]\n"
            + columns
            + ", id: int, day: date}");
    files.put("sources/raw_people.yml", "path: data/people.csv\n" + columns + "}");
    files.put(
        "sources/raw_balances.yml",
        "path: data/balances.csv\ntime: day\n" + columns + ", day: date}");
    files.put(
        "models/orders.yml", "materialization: incremental\nfrom: source.raw_orders\ngrain: [id]");
    files.put("models/people.yml", "materialization: table\nfrom: source.raw_people\ngrain: [k]");
    files.put(
        "models/balances.yml",
        "materialization: incremental\nfrom: source.raw_balances\ngrain: [k]\nadditivity: {measures: {v: {over_time: last}}}");
    models.forEach((name, yaml) -> files.put("models/" + name + ".yml", yaml));
    for (Map.Entry<String, String> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      Files.createDirectories(path.getParent());
      Files.writeString(path, file.getValue());
    }
    return Grainline.builder(folder)
        .clock(Clock.fixed(Instant.parse("2024-02-01T12:00:00Z"), ZoneOffset.UTC))
        .open();
  }

  private static String csv(String header, int firstPower, String... rows) {
    StringBuilder text = new StringBuilder(header + "\n");
    for (int i = 0; i < rows.length; i++) {
      text.append(rows[i]).append(',').append(BASE.pow(firstPower + i)).append('\n');
    }
    return text.toString();
  }
}
