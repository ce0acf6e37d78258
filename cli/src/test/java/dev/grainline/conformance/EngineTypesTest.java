package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Types that only the engine has, and sums that pass the greatest bigint. */
class EngineTypesTest extends Conformance {
  private static final String HUGE = "9000000000000000000";
  private static final BigDecimal TWICE = new BigDecimal("18000000000000000000");
  private static final String BY_USER = "from: source.events\ngrain: [user_id]\nmaterialization: ";

  @Test
  void aRealStaysOneUntilDoublesAreWrittenToIt() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    String view = "from: source.events\nselect: {seen_at: seen_at, share: \"cast(1.1 as %s)\"}";
    p.model("shares", "materialization: view\n" + view.formatted("real"));
    p.model("kept", "materialization: incremental\nfrom: ref.shares");
    p.call("run");
    assertThat(p.table("kept", "share")).containsExactly(row(1.1));
    assertThat(p.typeOf("kept", "share")).isIn("real", "float");

    p.model("shares", "materialization: view\n" + view.formatted("double precision"));
    p.call("run");
    assertThat(p.table("kept", "share = cast(1.1 as double precision)")).containsExactly(row(true));
    assertThat(p.typeOf("kept", "share")).startsWith("double");
  }

  @Test
  void aUnitTestComparesByValue() {
    assume(Capability.TIMES_OF_DAY);
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios");
    p.model(
        "clock",
        """
        materialization: table
        sql: select cast(seen_at as time(6)) as t, array[cast(1.1 as real)] as f from {{source.events}} e
        """
            .replace("time(6)", has(Capability.EMBEDDED) ? "time" : "time(6)"));
    String reader =
        """
        materialization: table
        sql: select t, f from {{ref.clock}} c
        unit_tests:
          - name: same
            given: {ref.clock: [{t: '10:30:00.25', f: [1.1]}]}
            expect: [{t: '%s', f: [%s]}]
        """;
    p.model("reader", reader.formatted("10:30:00.250", "1.1"));
    p.call("run");
    p.call("test", "-s", "reader");
    p.model("reader", reader.formatted("10:30:00.250001", "1.1"));
    p.fails(1, "test", "-s", "reader").says("1 missing");
  }

  @Test
  void sumsWidenWhenTheyPassTheGreatestBigint() {
    TestProject p = project();
    p.csv("events.csv", "user_id,seen_at,amount", "1,2024-01-01 10:00:00," + HUGE);
    p.source(
        "events",
        "path: data/events.csv\ntime: seen_at\ncolumns: {user_id: int, seen_at: timestamp, amount: bigint}");
    String sum = "\ncolumns: {total: {agg: sum, of: amount}, mean: {agg: avg, of: amount}}";
    p.model("daily", BY_USER + "rollup" + sum);
    p.model("so_far", BY_USER + "cumulative" + sum);
    p.model(
        "declared",
        BY_USER
            + "cumulative"
            + sum.replace("sum,", "sum, type: \"decimal(38,0)\",")
                .replace("avg", "max")
                .replace("amount}}", "9e18}}"));
    p.model("onward", BY_USER + "cumulative\non_change: forward" + sum);
    p.call("run");
    assertThat(p.typeOf("so_far", "total")).isEqualTo("bigint");

    p.csv(
        "events.csv",
        "user_id,seen_at,amount",
        "1,2024-01-01 10:00:00," + HUGE,
        "1,2024-01-02 10:00:00," + HUGE);
    p.call("run");
    for (String model : List.of("so_far", "declared", "onward")) {
      assertThat(p.table(model, "ds, total, mean"))
          .containsExactly(row(jan(1), new BigDecimal(HUGE), 9e18), row(jan(2), TWICE, 9e18));
    }
    assertThat(p.call("query", "daily", "--measure", "total", "--format", "csv").out())
        .contains(TWICE.toString());
    p.call("run", "--date", jan(2));
    assertThat(p.lastRun("so_far").partitions()).isZero();
    p.call("verify");
  }

  @Test
  void handWrittenSumsWidenUnlessTheyAreDeclared() {
    assume(Capability.EMBEDDED);
    String sql =
        "materialization: table\nsql: select sum(x) as s, [sum(x)] as l from (values %s) t(x)";
    String twice = "(" + HUGE + "), (" + HUGE + ")";
    TestProject p = project();
    p.model("small", sql.formatted("(1), (2)"));
    p.model(
        "big",
        sql.formatted(twice)
            + "\nunit_tests: [{name: t, given: {}, expect: [{s: "
            + TWICE
            + "}]}]");
    p.call("run");
    p.call("test");
    assertThat(p.table("small", "s, typeof(s), typeof(l)"))
        .containsExactly(row(3, "BIGINT", "BIGINT[]"));
    assertThat(p.table("big", "s, l[1]")).containsExactly(row(TWICE, TWICE));
    p.model("big", sql.formatted(twice) + "\ncolumns: {s: bigint}");
    p.fails(1, "run").says(TWICE.toString());
  }

  @Test
  void everyKindKeepsTheEnginesOwnTypes() {
    assume(Capability.EMBEDDED);
    String own =
        """
        {'f': 1.1::float, 'h': 170141183460469231731687303715884105727::hugeint, 'u': 200::utinyint,
         'e': 'b'::enum('b', 'a'), 'n': '2024-01-01 10:00:00.123456789'::timestamp_ns,
         'a': [1, 2]::int[2], 't': time '24:00:00', 'z': timetz '10:00:00+02', 'b': '101'::bit,
         'i': interval 1 month, 'o': 2::union(n int, s varchar),
         'm': map {'k': [1::smallint]}, 'd': 'infinity'::timestamp, 'w': '-infinity'::timestamptz}""";
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,5,ios");
    p.write(
        "models/typed.sql",
        "select user_id, seen_at, own, [own] as several, own.* from (select *, "
            + own
            + " as own from {{source.events}})");
    p.model("typed", "time: seen_at\nbatch: true");
    String from = "from: ref.typed\nmaterialization: ";
    String keyed = "grain: [user_id]\n" + from;
    String last =
        "\ncolumns: {own: {agg: last, of: own}, n: {agg: max, of: n}, e: {agg: min, of: e}}";
    Map<String, String> models =
        Map.of(
            "whole", from + "table",
            "daily", from + "incremental",
            "rolled", keyed + "rollup" + last,
            "so_far", keyed + "cumulative" + last,
            "versions", keyed + "scd2\nfeed: changes",
            "states", keyed + "snapshot\nfeed: changes",
            "apart", keyed + "exploded\nexplode: several\nas: one");
    models.forEach(p::model);
    p.call("run", "--date", jan(1));
    p.call("run");
    String seen = "typeof(own), own::varchar, typeof(n), n::varchar, typeof(e)";
    for (String model : models.keySet()) {
      assertThat(p.table(model, seen)).as(model).containsOnly(p.table("typed", seen).get(0));
    }
    p.call("verify");
  }

  @Test
  void aTableThatHasTheNearestTypeKeepsIt() {
    assume(Capability.EMBEDDED);
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,5,ios");
    String sql = "\nsql: select amount::float as f from {{source.events}}";
    p.model("daily", "materialization: incremental" + sql);
    p.call("run", "--date", jan(1));
    p.execute("ALTER TABLE daily ALTER f TYPE double");
    p.call("run");
    assertThat(p.lastRun("daily").partitions()).isEqualTo(1);
    assertThat(p.table("daily", "typeof(f)")).containsOnly(row("DOUBLE"));
  }

  @Test
  void aChangeToInfinityOrOfANanosecondIsSeen() {
    assume(Capability.EMBEDDED);
    TestProject p =
        project()
            .execute(
                "CREATE TABLE plans AS SELECT DATE '2024-01-01' AS day, NULL::timestamptz AS ends,"
                    + " '2024-01-01 00:00:00.000000001'::timestamp_ns AS n");
    p.source("plans", "table: main.plans\ntime: day");
    p.write("models/timed.sql", "select * from {{source.plans}}");
    p.model("timed", "materialization: table\ntime: day");
    p.model("kept", "materialization: incremental\nfrom: ref.timed\ncolumns: {ends: varchar}");
    p.call("run", "--date", jan(1));
    p.execute("UPDATE plans SET ends = 'infinity'").call("run", "--date", jan(1));
    assertThat(p.table("kept", "ends")).containsExactly(row("infinity"));
    p.execute("UPDATE plans SET n = '2024-01-01 00:00:00.000000002'").call("run", "--date", jan(1));
    assertThat(p.table("kept", "n")).containsExactly(row("2024-01-01T00:00:00.000000002"));
  }

  @Test
  void timesOutsideTheCalendarPrintAsSuch() {
    assume(Capability.EMBEDDED);
    String sql =
        """
        select 'infinity'::date a, '-infinity'::timestamp b, 'infinity'::timestamptz c,
          'infinity'::timestamp_s d, '-infinity'::timestamp_ns e, '0044-03-15 (BC)'::date f,
          ['0044-03-15 (BC) 10:00:00'::timestamp] g, [time '24:00:00'] h, timetz '24:00:00+02' i""";
    TestProject p = project();
    assertThat(p.call("sql", sql, "--format", "json").out())
        .contains(
            """
            {"a":"infinity","b":"-infinity","c":"infinity","d":"infinity","e":"-infinity",\
            "f":"0044-03-15 (BC)","g":["0044-03-15 (BC) 10:00:00"],"h":["24:00:00"],"i":"24:00:00+02"}""");
    p.model(
        "ends",
        """
        materialization: table
        sql: select 'infinity'::date a, time '24:00:00' b, ['0044-03-15 (BC)'::date] c
        unit_tests: [{name: t, given: {}, expect: [{a: infinity, b: '24:00:00', c: [0044-03-15 (BC)]}]}]
        """);
    p.call("run");
    p.call("test");
  }
}
