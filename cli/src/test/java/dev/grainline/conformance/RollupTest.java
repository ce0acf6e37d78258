package dev.grainline.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RollupTest extends Conformance {
  private static final String DAILY =
      """
      materialization: rollup
      from: source.events
      grain: [device]
      columns:
        n: {agg: count}
        paid: {agg: count, of: amount}
        spend: {agg: sum, of: amount}
        large: {agg: sum, of: amount, where: amount > 5}
        least: {agg: min, of: amount}
        most: {agg: max, of: amount}
        mean: {agg: avg, of: amount}
        opening: {agg: first, of: amount}
        closing: {agg: last, of: amount, nulls: keep}
        who: {agg: set, of: user_id}
        users: {agg: count_distinct, of: user_id, store: set}
        about: {agg: count_distinct, of: user_id, store: sketch}
        per_user: {expr: "cast(spend as double precision) / users"}
      """;
  private static final String ALL =
      "n, paid, spend, large, least, most, mean, opening, closing, who, users, about, per_user";

  private TestProject week() {
    return project()
        .events(
            "1,2024-01-01 10:00:00,4,ios",
            "1,2024-01-01 11:00:00,8,ios",
            "2,2024-01-01 09:00:00,6,",
            "1,2024-01-03 10:00:00,2,web",
            "3,2024-01-07 10:00:00,,ios");
  }

  private static String combining(String from, String keys, String columns) {
    return "materialization: rollup\nfrom: ref.%s\n%s\ncolumns:\n%s"
        .formatted(
            from,
            keys,
            Stream.of(columns.split(", "))
                .map(name -> "  %s: {agg: combine, of: %1$s}\n".formatted(name))
                .collect(joining()));
  }

  @Test
  void everyAggregateRollsUpTwice() {
    TestProject p = week().model("daily", DAILY);
    p.model("weekly", combining("daily", "partition: week\ngrain: [device]", ALL));
    p.model("ever", combining("weekly", "partition: none\ngrain: []", ALL));
    p.call("run");
    assertThat(p.table("daily", "ds, device, " + ALL))
        .containsExactly(
            row(jan(1), "ios", 2, 2, 12, 8, 4, 8, 6, 4, 8, List.of(1), 1, 1, 12),
            row(jan(1), null, 1, 1, 6, 6, 6, 6, 6, 6, 6, List.of(2), 1, 1, 6),
            row(jan(3), "web", 1, 1, 2, 0, 2, 2, 2, 2, 2, List.of(1), 1, 1, 2),
            row(jan(7), "ios", 1, 0, 0, 0, null, null, null, null, null, List.of(3), 1, 1, 0));
    List<Object> everything = row(5, 4, 20, 14, 2, 8, 5, 6, null, List.of(1, 2, 3), 3, 3, 20 / 3.0);
    assertThat(p.table("ever", ALL)).containsExactly(everything);
    assertThat(query(p, "daily", "--measure", ALL.replace(" ", ""))).containsExactly(everything);
  }

  @Test
  void anExprIsRecomputedFromMeasuresThatAreNotListed() {
    TestProject p = week().model("daily", DAILY);
    p.model("weekly", combining("daily", "partition: week\ngrain: [device]", "per_user"));
    p.model(
        "web",
        """
        materialization: rollup
        from: ref.weekly
        grain: []
        columns: {value: {agg: combine, of: per_user, where: "device in ('web', 'ios')"}}
        """);
    p.model(
        "nothing",
        "materialization: rollup\nfrom: ref.daily\nwhere: n > 9\npartition: none\ngrain: []\ncolumns: {n: {agg: count}}");
    p.call("run");
    assertThat(p.table("web", "ds, value")).containsExactly(row(jan(1), 7));
    assertThat(p.table("nothing", "n")).isEmpty();
  }

  @Test
  void queriesByDimensionPeriodRangeAndFilter() {
    TestProject p = week().model("daily", DAILY);
    p.call("run");
    assertThat(query(p, "daily", "--measure", "users", "spend", "--by", "device", "--per", "month"))
        .containsExactly(
            row(jan(1), "ios", 2, 12), row(jan(1), "web", 1, 2), row(jan(1), null, 1, 6));
    assertThat(query(p, "daily", "--measure", "n", "--by", "ds", "--from", jan(2), "--to", jan(6)))
        .containsExactly(row(jan(3), 1));
    assertThat(query(p, "daily", "--measure", "mean", "--where", "device = 'ios' -- phones"))
        .containsExactly(row(6));
    assertThat(query(p, "daily", "--measure", "users", "mean", "--where", "false"))
        .containsExactly(row(0, null));
    CommandResult explained = p.call("query", "daily", "--measure", "users", "--explain");
    assertThat(p.rows(explained.neverSays("events").out())).containsExactly(row(3));
  }

  @Test
  void atLastReadsTheClosingPartitionEvenWhenItIsEmpty() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 10:00:00,4,ios",
                "2,2024-01-02 10:00:00,6,ios",
                "1,2024-01-08 10:00:00,0,gone",
                "2,2024-01-13 10:00:00,0,gone",
                "3,2024-01-15 10:00:00,9,web",
                "4,2024-01-16 10:00:00,1,web");
    p.model(
        "alive",
        "materialization: snapshot\nfrom: source.events\nfeed: changes\nwhere: device <> 'gone'\ngrain: [user_id]");
    String counting =
        "materialization: rollup\nfrom: ref.alive\ngrain: []\ncolumns: {n: {agg: count}, top: {agg: max, of: amount}}\n";
    p.model("daily", counting);
    p.model("weekly", counting + "partition: week\nat: last\npartial: true");
    p.model(
        "written",
        counting.replace("from: ref.alive", "sql: select * from {{ref.alive}} a\ntime: ds")
            + "partition: week\nat: last");
    p.model("now", counting + "partition: none\nat: last");
    p.model("combined", combining("daily", "partition: week\ngrain: []", "n"));
    p.call("run", "--date", jan(15), "-s", "alive");
    p.call("run", "-s", "weekly");
    assertThat(p.table("weekly", "ds, n, top"))
        .containsExactly(row(jan(1), 2, 6), row(jan(15), 1, 9));
    p.call("run");
    assertThat(p.table("weekly", "ds, n, top"))
        .containsExactly(row(jan(1), 2, 6), row(jan(15), 2, 9));
    assertThat(p.table("written", "ds, n, top")).containsExactly(row(jan(1), 2, 6));
    assertThat(p.table("now", "n, top")).containsExactly(row(2, 9));
    assertThat(p.table("combined", "ds, n")).containsExactly(row(jan(1), 2), row(jan(8), 0));
    assertThat(query(p, "daily", "--measure", "n")).containsExactly(row(2));
    assertThat(query(p, "daily", "--measure", "n", "--to", jan(9))).containsExactly(row(1));
    assertThat(query(p, "weekly", "--measure", "top", "--to", jan(7))).containsExactly(row(6));
  }

  @Test
  void aSemiAdditiveMeasureFollowsItsDeclaration() {
    TestProject p = week();
    String balances =
        """
        materialization: incremental
        sql: select device, sum(amount) as balance from {{source.events}} e where amount > 0 group by 1
        additivity: {measures: {balance: {over_time: %s}}}
        """;
    p.model(
        "daily",
        "materialization: rollup\nfrom: ref.balances\ngrain: []\ncolumns: {balance: {agg: sum, of: balance}}");
    p.model("weekly", combining("daily", "partition: week\ngrain: []", "balance"));
    for (Map.Entry<String, Integer> rule :
        new TreeMap<>(Map.of("last", 2, "first", 18, "avg", 10)).entrySet()) {
      p.model("balances", balances.formatted(rule.getKey())).call("run");
      assertThat(p.table("weekly", "balance"))
          .as(rule.getKey())
          .containsExactly(row(rule.getValue()));
      assertThat(query(p, "daily", "--measure", "balance")).containsExactly(row(rule.getValue()));
    }
    assertThat(p.lastRun("balances").partitions()).isZero();
  }

  /** The standard error is 1.6%, and the manual says that nearly all estimates are within 5%. */
  @Test
  void sketchesStayWithinTheirBound() {
    TestProject p = project();
    String digits = IntStream.range(0, 300).mapToObj(Integer::toString).collect(joining("\n"));
    p.csv("n.csv", "n", digits).source("n", "path: data/n.csv\ncolumns: {n: int}");
    p.model(
        "parts",
        """
        materialization: rollup
        sql: select a.n % 10 as part, b.n % 3 as copy, a.n * 300 + b.n as id from {{source.n}} a, {{source.n}} b
        grain: [part, copy]
        columns:
          exact: {agg: count_distinct, of: id / 1, store: set}
          numbers: {agg: count_distinct, of: id, store: sketch}
          words: {agg: count_distinct, of: "'u' || cast(id as varchar)", store: sketch}
        """);
    p.call("run");
    List<List<Object>> counts = new ArrayList<>(p.table("parts", "exact, numbers, words"));
    counts.addAll(query(p, "parts", "--measure", "exact,numbers,words"));
    assertThat(counts)
        .hasSize(31)
        .last()
        .satisfies(all -> assertThat(all.get(0)).isEqualTo(90_000L));
    for (List<Object> count : counts) {
      long exact = (Long) count.get(0);
      assertThat(List.of((Long) count.get(1), (Long) count.get(2)))
          .allSatisfy(
              estimate -> assertThat(estimate).isBetween(exact * 95 / 100, exact * 105 / 100));
    }
  }

  static List<List<Object>> query(TestProject p, String... args) {
    String[] all =
        Stream.concat(Stream.of("query", "--format", "json"), Stream.of(args))
            .toArray(String[]::new);
    return Rows.parse(p.call(all).out());
  }
}
