package dev.grainline.conformance;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EnvironmentsTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String CLEAN =
      """
      materialization: incremental
      from: source.events
      grain: [user_id]
      select: {user_id: user_id, amount: amount}
      """;
  private static final String DOUBLED = CLEAN.replace("amount: amount", "amount: 2 * amount");
  private static final String SPEND =
      """
      materialization: cumulative
      from: ref.clean
      grain: [user_id]
      columns: {total: {agg: sum, of: amount}}
      """;

  private TestProject built() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 10:00:00,1,ios",
                "1,2024-01-02 10:00:00,10,ios",
                "2,2024-01-02 10:00:00,0,web",
                "1,2024-01-03 10:00:00,100,ios")
            .model("clean", CLEAN)
            .model("spend", SPEND);
    p.call("run");
    return p;
  }

  private static List<List<Object>> aside(TestProject p, String sql) {
    return Rows.sorted(Rows.parse(p.call("sql", "--env", "pr-1", "--format", "json", sql).out()));
  }

  private static List<List<Object>> totals(TestProject p) {
    return aside(p, "SELECT ds, total FROM {{ref.spend}} s WHERE user_id = 1");
  }

  private static List<List<Object>> diff(TestProject p) {
    return Rows.parse(p.call("diff", "--env", "pr-1", "--format", "json").out()).stream()
        .map(row -> row.subList(0, 4))
        .toList();
  }

  private static List<List<Object>> production(TestProject p) {
    return p.rows(
        """
        SELECT (SELECT count(*) FROM %1$s_grainline.ledger) AS a, (SELECT count(*) FROM %1$s_grainline.imports) AS b,
          (SELECT sum(amount) FROM {{source.events}} e) AS c, (SELECT sum(amount) FROM %1$s.clean) AS d,
          %2$s AS e"""
            .formatted(
                p.schema(),
                p.tablesIn(p.schema()).size() + p.tablesIn(p.schema() + "_grainline").size()));
  }

  @Test
  void buildsWhatChangedAndWritesNothingOfProductions() {
    TestProject p = built();
    List<List<Object>> before = production(p);
    p.fails(2, "show", "clean", "--env", "pr-1").says("no environment");
    p.model(
        "clean",
        DOUBLED
            + "where: user_id = 1\nschema: "
            + p.schema()
            + "\nafter_publish: ['DELETE FROM "
            + p.schema()
            + ".clean']");
    p.csv("events/b.csv", HEADER, "1,2024-01-04 10:00:00,1000,ios");
    p.call("plan", "--env", "pr-1").says("clean", "spend");
    p.call("run", "--env", "pr-1").says("after_publish");
    assertThat(totals(p)).containsExactly(row(jan(1), 2), row(jan(2), 22), row(jan(3), 222));
    assertThat(diff(p))
        .containsExactly(
            row("clean", "removed", null, 1),
            row("clean", "changed", "amount", 3),
            row("clean", "unchanged", null, 0),
            row("spend", "removed", null, 2),
            row("spend", "changed", "total", 3),
            row("spend", "unchanged", null, 0));
    p.call("diff", "--env", "pr-1").says("user_id=1, ds=2024-01-02: 10 -> 20");
    p.call("backfill", "--env", "pr-1", "--from", jan(3), "--to", jan(3));
    assertThat(p.lastRun("spend").partitions()).isEqualTo(1);
    p.call("test", "--env", "pr-1");
    assertThat(production(p)).isEqualTo(before);
  }

  @Test
  void followsProductionAndGivesBackWhatNoLongerDiffers() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p = built();
    String changed = SPEND.replace("of: amount", "of: -amount");
    p.model("spend", changed).call("run", "--env", "pr-1");
    assertThat(p.lastRun("clean").partitions()).isZero();

    p.csv("events/b.csv", HEADER, "3,2024-01-03 10:00:00,5,ios", "1,2024-01-04 10:00:00,1000,ios");
    p.model("spend", SPEND).call("run");
    p.model("spend", changed).call("run", "--env", "pr-1");
    assertThat(p.lastRun("spend").partitions()).isEqualTo(2);
    assertThat(aside(p, "SELECT ds, sum(total) AS n FROM {{ref.spend}} s GROUP BY 1"))
        .containsExactly(row(jan(1), -1), row(jan(2), -11), row(jan(3), -116), row(jan(4), -1116));

    p.model("clean", DOUBLED).call("run", "--env", "pr-1");
    assertThat(totals(p)).contains(row(jan(4), -2222));
    p.model("clean", CLEAN).call("run", "--env", "pr-1");
    assertThat(totals(p)).contains(row(jan(4), -1111));
    p.model("spend", SPEND).call("run", "--env", "pr-1").says("nothing differs");
    assertThat(p.tablesIn(p.schema() + "_env_pr_1")).isEmpty();
  }

  @Test
  void importsNewAndChangedSourcesForItself() {
    TestProject p =
        built()
            .csv("rates.csv", "rate", "3")
            .source("rates", "path: data/rates.csv\ncolumns: {rate: int}");
    p.write(
        "models/rated.sql",
        "select sum(amount * rate) as n from {{ref.clean}} c cross join {{source.rates}} r");
    List<List<Object>> before = production(p);
    p.call("run", "--env", "pr-1");
    assertThat(aside(p, "SELECT n FROM {{ref.rated}} r")).containsExactly(row(333));
    assertThat(diff(p)).containsExactly(row("rated", "new model", null, 1));
    assertThat(production(p)).isEqualTo(before);

    p.call("run");
    p.csv("rates.csv", "rate", "40")
        .source("events", p.read("sources/events.yml").replace("amount: int", "amount: double"));
    p.call("run", "--env", "pr-1");
    assertThat(aside(p, "SELECT n FROM {{ref.rated}} r")).containsExactly(row(4440));
    assertThat(p.table("rated", "n")).containsExactly(row(333));
    assertThat(diff(p))
        .contains(
            row("clean", "column retyped", "amount", null),
            row("clean", "unchanged", null, 4),
            row("rated", "added", null, 1));
  }

  @Test
  void seedsStateFromProductionOnlyWhereThatIsValid() {
    TestProject p =
        built()
            .model(
                "history", "materialization: scd2\nfrom: ref.clean\nfeed: full\ngrain: [user_id]");
    p.call("run");
    p.model("clean", DOUBLED)
        .call("run", "--env", "pr-1", "--from", jan(3))
        .says("spend is seeded", "history is seeded");
    assertThat(p.lastRun("clean").partitions()).isEqualTo(1);
    assertThat(totals(p)).contains(row(jan(3), 211));
    assertThat(aside(p, "SELECT user_id, amount, valid_to FROM {{ref.history}} h"))
        .containsExactly(
            row(1, 1, jan(2)), row(1, 10, jan(3)), row(1, 200, "9999-12-31"), row(2, 0, jan(3)));
    assertThat(diff(p))
        .contains(
            row("spend", "changed", "total", 1),
            row("spend", "unchanged", null, 1),
            row("history", "changed", "amount", 1));

    p.csv("events/b.csv", HEADER, "3,2024-01-01 10:00:00,5,ios").model("clean", CLEAN).call("run");
    p.model("clean", DOUBLED).call("run", "--env", "pr-1");
    assertThat(aside(p, "SELECT ds, total FROM {{ref.spend}} s WHERE user_id = 3"))
        .contains(row(jan(3), 5));

    p.model("spend", SPEND.replace("of: amount", "of: -amount"));
    p.call("run", "--env", "pr-1").says("spend cannot be seeded", "its own definition changed");
    assertThat(totals(p)).containsExactly(row(jan(1), -2), row(jan(2), -22), row(jan(3), -222));
  }

  @Test
  void startsAModelAsEarlyAsItsReadersNeed() {
    assume(Capability.QUICK_STATEMENTS);
    TestProject p =
        built()
            .delete("models/spend.yml")
            .model(
                "pair",
                """
            materialization: incremental
            reads: {ref.clean: {lookback: 1 day}}
            sql: select sum(amount) as n from {{ref.clean}} c
            """)
            .write("models/total.sql", "select sum(amount) as n from {{ref.clean}} c");
    p.call("run");
    p.model("clean", DOUBLED).call("run", "--env", "pr-1", "--from", jan(3));
    assertThat(p.lastRun("clean").partitions()).isEqualTo(2);
    assertThat(aside(p, "SELECT ds, n FROM {{ref.pair}} t")).containsExactly(row(jan(3), 220));
    p.call("diff", "--env", "pr-1").says("total is not compared", "pair is compared for " + jan(3));
    p.call("run", "--env", "pr-1", "--from", jan(1));
    assertThat(aside(p, "SELECT n FROM {{ref.total}} t")).containsExactly(row(222));
  }

  @Test
  void neverBringsBackWhatProductionLetExpire() {
    TestProject p = built().delete("models/spend.yml").model("clean", CLEAN + "retention: 1 day");
    p.call("run");
    List<List<Object>> before = production(p);
    p.model("copy", "materialization: incremental\nfrom: ref.clean");
    p.fails(1, "run", "--env", "pr-1").says("limit the environment with --from");
    p.call("run", "--env", "pr-1", "--from", jan(2));
    assertThat(aside(p, "SELECT sum(amount) AS n FROM {{ref.copy}} c")).containsExactly(row(110));
    assertThat(production(p)).isEqualTo(before);
  }

  @Test
  void replaysWhatProductionObserved() {
    String history = "materialization: scd2\nfrom: source.plans\ngrain: [id]\n";
    TestProject p =
        project()
            .source("plans", "path: data/plans.csv\ncolumns: {id: int}")
            .model("seen", history);
    p.csv("plans.csv", "id,tier", "1,free").at("2024-01-02T06:00:00Z").call("run");
    p.csv("plans.csv", "id,tier", "1,paid").at("2024-01-03T06:00:00Z").call("run");
    p.model("seen", history + "select: {id: id, tier: upper(tier)}").call("run", "--env", "pr-1");
    assertThat(aside(p, "SELECT valid_from, tier FROM {{ref.seen}} s"))
        .containsExactly(row(jan(1), "FREE"), row(jan(2), "PAID"));
  }

  @Test
  void leavesARenamedModelsTableWhereItIs() {
    TestProject p = built().delete("models/clean.yml");
    p.model("tidy", DOUBLED + "renamed_from: clean")
        .model("spend", SPEND.replace("ref.clean", "ref.tidy"));
    List<List<Object>> before = production(p);
    p.call("run", "--env", "pr-1");
    assertThat(diff(p))
        .contains(row("tidy", "changed", "amount", 3), row("tidy", "unchanged", null, 1));
    assertThat(production(p)).isEqualTo(before);
  }

  @Test
  void readsTheTargetsOwnTablesAndRefusesASchemaThatIsNotItsOwn() {
    TestProject p = project();
    p.execute(
        "CREATE TABLE raw AS SELECT 4 AS n",
        "CREATE SCHEMA " + p.schema() + "_env_mine",
        "CREATE TABLE " + p.schema() + "_env_mine.t AS SELECT 1 AS n");
    p.source("raw", "table: raw").write("models/t.sql", "select n from {{source.raw}} r");
    p.call("run", "--env", "pr-1");
    assertThat(aside(p, "SELECT n FROM {{ref.t}} t")).containsExactly(row(4));
    p.fails(2, "run", "--env", "mine").says("not made as an environment");
    p.fails(2, "maintain", "--drop-env", "mine");
    p.fails(2, "run", "--env", "a\"b").says("cannot name an environment");
    p.fails(2, "run", "--from", jan(1)).says("--env");
    p.call("maintain", "--drop-env", "pr-1");
    p.fails(2, "maintain", "--drop-env", "pr-1").says("no environment");
    assertThat(
            p.rows(TestEngine.current().schemasLike() + " '" + p.schema() + "_env_pr_1_grainline'"))
        .isEmpty();
    assertThat(p.rows("SELECT n FROM " + p.schema() + "_env_mine.t")).containsExactly(row(1));
  }

  @Property(tries = 3)
  void countsDifferencesAsPlainJavaDoes(@ForAll long seed) {
    Random random = new Random(seed);
    Map<Integer, List<String>> before = sample(random);
    Map<Integer, List<String>> after = sample(random);
    TestProject p = project().model("t", table(before));
    p.call("run");
    p.model("t", table(after)).call("run", "--env", "pr-1");
    List<Integer> both = before.keySet().stream().filter(after::containsKey).toList();
    List<List<Object>> expected = new ArrayList<>();
    expected.add(row("t", "added", null, after.size() - both.size()));
    expected.add(row("t", "removed", null, before.size() - both.size()));
    for (int i : List.of(0, 1)) {
      expected.add(
          row(
              "t",
              "changed",
              "v" + i,
              both.stream()
                  .filter(key -> !before.get(key).get(i).equals(after.get(key).get(i)))
                  .count()));
    }
    expected.removeIf(row -> row.get(3).equals(row(0).get(0)));
    expected.add(
        row(
            "t",
            "unchanged",
            null,
            both.stream().filter(key -> before.get(key).equals(after.get(key))).count()));
    assertThat(diff(p)).isEqualTo(expected);
  }

  private static Map<Integer, List<String>> sample(Random random) {
    Map<Integer, List<String>> rows = new TreeMap<>();
    for (int i = 0; i < 30; i++) {
      rows.put(
          random.nextInt(25),
          List.of(
              List.of("NULL", "''", "'a'").get(random.nextInt(3)),
              List.of("NULL", "ARRAY[1, NULL]", "ARRAY[1]").get(random.nextInt(3))));
    }
    return rows;
  }

  private static String table(Map<Integer, List<String>> rows) {
    return rows.entrySet().stream()
        .map(row -> "(" + row.getKey() + ", " + String.join(", ", row.getValue()) + ")")
        .collect(
            joining(
                ", ",
                "materialization: table\ngrain: [id]\nsql: select * from (values ",
                ") as t (id, v0, v1)"));
  }
}
