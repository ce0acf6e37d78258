package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.materialization.Context;
import dev.grainline.materialization.ModelNode;
import dev.grainline.run.Bench;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Hand-written SQL is batched where that provably changes no row. */
class BatchingTest extends Conformance {
  private static final String DAILY =
      """
      materialization: incremental
      time: day
      sql: |
        select cast(seen_at as date) as day, user_id, sum(amount) as spend
        from {{source.events}} e group by 1, 2
      """;

  private static final List<String> INPUTS =
      List.of(
          "select user_id, seen_at as t, amount from {{source.events}} e",
          "select user_id, seen_at as t, amount from {{ref.copy}} c",
          "select user_id, ds as t, amount from {{ref.copy}} c");

  /** Each gives the columns that it reads, of {@code %1$s}. About half keep partitions apart. */
  private static final List<String> STEPS =
      List.of(
          "select user_id, t, amount from %s q where amount > 1",
          "select user_id, cast(t as date) as t, amount from %s q",
          "select user_id, date_trunc('week', t) as t, amount from %s q",
          "select user_id, t + interval '1' day as t, amount from %s q",
          "select user_id, date(t) as t, sum(amount) as amount from %s q group by 1, 2",
          "select user_id, max(t) as t, count(*) as amount from %s q group by user_id, date(t)",
          "select user_id, max(t) as t, count(*) as amount from %s q group by user_id",
          "select 1 as user_id, min(t) filter (where amount > 4) as t, count(*) as amount from %s q group by date(t)",
          "select user_id, t, count(*) as amount from %s q group by rollup (user_id, t)",
          "select user_id, t, sum(amount) over (partition by date(t)) as amount from %s q",
          "select user_id, t, sum(amount) over (partition by user_id) as amount from %s q",
          "select distinct user_id, date(t) as t, 1 as amount from %s q",
          "select user_id, t, amount from %s q order by t, user_id, amount limit 3",
          "select a.user_id, a.t, b.amount from %1$s a join %1$s b on date(a.t) = date(b.t) and a.user_id < b.user_id",
          "select a.user_id, b.t, a.amount from %1$s a left join %1$s b on a.t = b.t and b.amount > 4",
          "select a.user_id, a.t, b.amount from %1$s a join %1$s b on a.user_id = b.user_id",
          "select a.user_id, a.t, b.amount from %1$s a join %1$s b on a.t = b.t or a.amount = b.amount",
          "select q.user_id, t, amount * factor as amount from %s q left join {{source.rates}} r on q.user_id = r.user_id",
          "select r.user_id, coalesce(t, date '2024-01-02') as t, amount from %s q right join {{source.rates}} r on q.amount = r.factor",
          "select user_id, t, amount from %1$s a union all select user_id, t, 0 from %1$s b",
          "select user_id, t, amount from %s a union all select 1, date '2024-01-02', 0",
          "select user_id, t, amount from %1$s a except select user_id, t, 2 from %1$s b",
          "select user_id, t, amount from %s q where amount in (select factor from {{source.rates}} r)",
          "select user_id, t, amount from %1$s q where amount = (select max(amount) from %1$s b)");

  private TestProject events() {
    Random random = new Random(1);
    return project()
        .events(
            IntStream.range(0, 24)
                .mapToObj(
                    i ->
                        "%d,%s 0%d:00:00,%d,web"
                            .formatted(
                                1 + random.nextInt(3),
                                jan(5 + i / 5),
                                random.nextInt(3),
                                random.nextInt(8)))
                .toArray(String[]::new));
  }

  @Test
  void whatIsProvedGivesTheRowsOfEachPartitionAlone() {
    TestProject p =
        events()
            .csv("rates.csv", "user_id,factor", "1,2", "2,7")
            .source("rates", "path: data/rates.csv\ncolumns: {user_id: int, factor: int}")
            .model("copy", "materialization: incremental\nfrom: source.events");
    p.call("run");
    Random random = new Random(Integer.getInteger("grainline.seed", 0));
    int count = Integer.getInteger("grainline.queries", has(Capability.QUICK_STATEMENTS) ? 72 : 12);
    for (int i = 0; i < count; i++) {
      String sql = RandomModels.pick(INPUTS, random);
      for (int steps = random.nextInt(2); steps > 0; steps--) {
        sql = RandomModels.pick(STEPS, random).formatted("(" + sql + ")");
      }
      p.model(
          "q" + i,
          "materialization: incremental\npartition: %s\n%ssql: |\n  %s"
              .formatted(
                  random.nextInt(4) == 0 ? "week" : "day",
                  random.nextInt(3) == 0 ? "" : "time: t\n",
                  STEPS.get(i % STEPS.size()).formatted("(" + sql + ")")));
    }
    List<String> proved = new ArrayList<>();
    try (Driver driver = new Driver(p, Faults.Mode.NATIVE)) {
      driver.finishes(
          Driver.NEVER,
          (warehouse, listener) -> {
            try (Bench bench = warehouse.bench("test")) {
              for (ModelNode model : warehouse.project().models()) {
                if (model.name().startsWith("q")
                    && model.recipe().inputs().get(0).isBatchedFor(model.timing())) {
                  proved.add(model.name());
                  assertThat(rows(bench, model, true))
                      .as(p.read("models/" + model.name() + ".yml"))
                      .isEqualTo(rows(bench, model, false));
                }
              }
            }
          });
    }
    assertThat(proved.size()).isBetween(count / 6, count * 2 / 3);
  }

  /** The control: the same comparison tells a claim that is false. */
  @Test
  void aFalseClaimIsWarnedOfAndDoesGiveOtherRows() {
    String running = "sum(amount) over (partition by user_id) as amount";
    TestProject p =
        events()
            .model(
                "running",
                "materialization: incremental\ntime: seen_at\nbatch: true\nsql: |\n  select seen_at,\n    "
                    + running
                    + "\n  from {{source.events}} e");
    p.call("run").says("running.yml:6:5", "batch: true", "this window would span them");
    try (Driver driver = new Driver(p, Faults.Mode.NATIVE)) {
      driver.finishes(
          Driver.NEVER,
          (warehouse, listener) -> {
            try (Bench bench = warehouse.bench("test")) {
              ModelNode model = warehouse.project().models().get(0);
              assertThat(rows(bench, model, true)).isNotEqualTo(rows(bench, model, false));
            }
          });
    }
  }

  @Test
  void onlyAClaimThatTheSqlContradictsIsWarnedOf() {
    TestProject p = events();
    List<String> fine =
        List.of(
            "select seen_at as t, count(*) as n from %s group by 1",
            "select cast(device as date) as t, count(*) as n from %s group by device",
            "select seen_at as t from %s where seen_at >= {{ds}} and seen_at < {{next_ds}}",
            "select seen_at as t, (select count(*) from {{source.events}} b where b.seen_at = e.seen_at) as n from %s");
    List<String> wrong =
        List.of(
            "select max(seen_at) as t from %s group by user_id",
            "select date_trunc('month', seen_at) as t, count(*) as n from %s group by 1",
            "select seen_at as t from %s limit 5",
            "select {{ds}} as t from %s",
            "select seen_at as t, amount - (select avg(amount) from {{source.events}} b) as n from %s");
    for (List<String> queries : List.of(fine, wrong)) {
      for (int i = 0; i < queries.size(); i++) {
        p.model(
            (queries.equals(fine) ? "fine" : "wrong") + i,
            "materialization: incremental\ntime: t\nbatch: true\nsql: |\n  "
                + queries.get(i).formatted("{{source.events}} e"));
      }
    }
    p.call("compile")
        .says("wrong0.yml", "wrong1.yml", "wrong2.yml", "wrong3.yml", "wrong4.yml")
        .neverSays("fine0.yml", "fine1.yml", "fine2.yml", "fine3.yml");
  }

  @Test
  void aRunReadsTheInputOfALocalQueryOnce() {
    String day = has(Capability.ALIASES_IN_GROUP_BY) ? "day" : "cast(seen_at as date)";
    TestProject p =
        events().model("daily", DAILY).model("named", DAILY.replace("1, 2", day + ", user_id"));
    p.call("run");
    for (String model : List.of("daily", "named")) {
      assertThat(p.lastRun(model).partitions()).isEqualTo(9);
      assertThat(p.read(".grainline/run/" + model + ".sql")).doesNotContain("UNION ALL");
    }
  }

  @Test
  void aTimeWhoseNameAStarMayTakePlacesNoRow() {
    assume(Capability.EMBEDDED);
    List<String> hidden =
        List.of(
            "select seen_at from (select * from {{source.users}} u, {{source.events}} e)",
            "select day from (select *, seen_at::date as day from {{ref.dated}})",
            "select seen_at from (select unnest({'seen_at': date '2020-01-01'}), seen_at from {{source.events}})",
            "select day from (select * rename (seen_at as day) from {{ref.dated}})",
            "select seen_at from (select * rename (day as seen_at) from {{ref.dated}})");
    List<String> own =
        List.of(
            "select day from (select seen_at::date as day, * from {{source.events}})",
            "select seen_at from (select * exclude (seen_at), seen_at from {{source.events}})",
            "select * replace (seen_at::date as seen_at) from {{source.events}}");
    TestProject p =
        events()
            .csv("users.csv", "seen_at", "2020-01-01 00:00:00")
            .source("users", "path: data/users.csv\ncolumns: {seen_at: timestamp}")
            .model(
                "dated",
                "time: seen_at\nbatch: true\nsql: select date '2020-01-01' as day, seen_at from {{source.events}}");
    for (List<String> queries : List.of(hidden, own)) {
      for (int i = 0; i < queries.size(); i++) {
        p.model(
            (queries.equals(own) ? "own" : "hidden") + i,
            "materialization: incremental\nsql: |\n  " + queries.get(i));
      }
    }
    p.call("run");
    for (int i = 0; i < hidden.size(); i++) {
      assertThat(p.table("hidden" + i, "count(*)", "ds >= date '2024-01-05'"))
          .as(hidden.get(i))
          .containsExactly(row(24));
    }
    for (int i = 0; i < own.size(); i++) {
      assertThat(p.read(".grainline/run/own" + i + ".sql")).doesNotContain("UNION ALL");
    }
  }

  /** A model's rows around the end of a week, from one range or from each partition alone. */
  private static List<String> rows(Bench bench, ModelNode model, boolean atOnce) {
    Context context = bench.context();
    Interval range = model.calendar().orElseThrow().cover(new Interval(day(5), day(9)));
    List<String> selects =
        (atOnce ? List.of(range) : model.calendar().orElseThrow().partitions(range))
            .stream().map(each -> model.rows(context, each).select()).toList();
    return bench.session().query(Sql.unionAll(selects)).stream()
        .map(Object::toString)
        .sorted()
        .toList();
  }

  private static LocalDateTime day(int day) {
    return LocalDateTime.of(2024, 1, day, 0, 0);
  }
}
