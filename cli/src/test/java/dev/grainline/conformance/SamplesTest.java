package dev.grainline.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An environment that is a sample has the same whole entities everywhere. */
class SamplesTest extends Conformance {
  private static final int USERS = 60;
  private static final String[] SAMPLE = {"run", "--env", "small", "--sample", "user=25%"};

  @Test
  void everyTypeOfKeyChoosesWhatTheHashSays() throws NoSuchAlgorithmException {
    List<Long> keys =
        LongStream.range(-20, 60).map(n -> n % 2 == 0 ? n : n * 123_456_789_012L).boxed().toList();
    TestProject p =
        project()
            .csv(
                "keys.csv",
                Stream.concat(
                        Stream.of("n,id,name"),
                        keys.stream().map(key -> key + "," + key + ",User-é" + key))
                    .toList());
    Map<String, String> columns =
        Map.of(
            "whole",
            "id: {type: bigint",
            "exact",
            "id: {type: 'decimal(20,2)'",
            "floating",
            "id: {type: double",
            "spelt",
            "id: {type: varchar",
            "named",
            "name: {type: varchar");
    columns.forEach(
        (name, column) ->
            p.source(
                name, "path: data/keys.csv\ncolumns: {n: bigint, " + column + ", entity: user}}"));
    p.call(SAMPLE);

    List<List<Object>> numbers =
        keys.stream().filter(SamplesTest::isChosen).sorted().map(key -> row(key)).toList();
    assertThat(numbers).hasSizeBetween(10, 30);
    for (String source : List.of("whole", "exact", "floating", "spelt")) {
      assertThat(sampled(p, "select n from {{source." + source + "}} s"))
          .as(source)
          .isEqualTo(numbers);
    }
    List<List<Object>> names = new ArrayList<>();
    for (long key : keys) {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(("user-é" + key).getBytes(UTF_8));
      if (Integer.toUnsignedLong(ByteBuffer.wrap(hash).getInt()) < 1L << 30) {
        names.add(row(key));
      }
    }
    assertThat(sampled(p, "select n from {{source.named}} s")).isEqualTo(Rows.sorted(names));
  }

  @Test
  void modelsAreRightForThoseEntitiesAndAreComparedWithThem() {
    TestProject p =
        visits().csv("rates.csv", "factor", "2").source("rates", "path: data/rates.csv");
    p.model("rate", "materialization: table\nfrom: source.rates");
    p.model(
        "everyone", "materialization: table\nsql: select count(*) as n from {{source.visits}} v");
    p.model(
        "total",
        "materialization: cumulative\nfrom: source.visits\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}\ntests: [{row_count: {min: 50}}]");
    p.call("run");
    p.call(SAMPLE).says("user=25%", "skipped in a sample: row_count");

    assertThat(p.tablesIn(p.schema() + "_env_small")).containsExactly("everyone", "total");
    assertThat(
            sampled(p, "select user_id, total from {{ref.total}} t where ds = date '2024-01-02'"))
        .isEqualTo(chosen().mapToObj(user -> row(user, 2 * user)).toList());
    p.call("diff", "--env", "small")
        .says("everyone is not compared", "unchanged: " + 2 * chosen().count())
        .neverSays("removed:");
    p.call("test", "--env", "small").says("the environment is a sample");
    p.fails(2, "promote", "--env", "small").says("sample", "user=100%");
  }

  @Test
  void aSampleIsReadyWhenAllOfItsSourceIs() {
    TestProject p = visits().at("2024-01-03T12:00:00Z");
    p.source(
        "visits",
        p.read("sources/visits.yml") + "ready: {sql: 'select count(*) >= 60 from {{this}} t'}");
    p.model("seen", "materialization: incremental\nfrom: source.visits").call(SAMPLE);
    assertThat(p.lastRun("seen").partitions()).isEqualTo(2);
  }

  @Test
  void whatASampleLeftUntestedIsTestedBeforeItIsPromoted() {
    TestProject p = visits();
    p.source("visits", p.read("sources/visits.yml") + "tests: [{row_count: {min: 1000}}]");
    p.model("seen", "materialization: incremental\nfrom: source.visits").call(SAMPLE);
    p.fails(1, "run", "--env", "small", "--sample", "user=100%").says("row_count");
    p.fails(2, "promote", "--env", "small");
  }

  @Test
  void aHistoryStartsFromProductionsObservationsOfTheSample() {
    TestProject p =
        project()
            .at("2024-01-02T12:00:00Z")
            .csv("people.csv", lines("id,plan", user -> user + ",free"));
    p.source("people", "path: data/people.csv\ncolumns: {id: {type: int, entity: user}}");
    p.model("plans", "materialization: scd2\nfrom: source.people\ngrain: [id]\nfeed: full")
        .call("run");
    p.at("2024-01-03T12:00:00Z").call(SAMPLE);
    assertThat(sampled(p, "select id from {{ref.plans}} h"))
        .isEqualTo(chosen().mapToObj(user -> row(user)).toList());
    p.call("run", "--env", "small", "--sample", "user=50%");
    assertThat(sampled(p, "select distinct valid_from from {{ref.plans}} h"))
        .containsExactly(row(jan(1)));
  }

  @Test
  void aSampleThatCannotBeTakenIsRefused() {
    TestProject p = visits().model("seen", "from: source.visits");
    p.fails(2, "run", "--env", "small", "--sample", "usr=1%").says("usr", "user");
    p.fails(2, "run", "--env", "small", "--sample", "user=0%").says("0.0001%");
    p.fails(2, "run", "--sample", "user=1%").says("--env");
  }

  /** The hash of a whole number, as the manual gives it, for a quarter of them. */
  private static boolean isChosen(long key) {
    long prime = Integer.MAX_VALUE;
    long spread = (Math.floorMod(key, prime) * 1_103_515_245L + 1_013_904_223L) % prime;
    return (spread * spread % prime * 1_583_458_089L + 784_588_716L) % prime < prime / 4.0;
  }

  private static IntStream chosen() {
    return IntStream.range(0, USERS).filter(SamplesTest::isChosen);
  }

  private static List<List<Object>> sampled(TestProject p, String sql) {
    return Rows.sorted(Rows.parse(p.call("sql", "--env", "small", "--format", "json", sql).out()));
  }

  private static List<String> lines(String header, IntFunction<String> line) {
    return Stream.concat(Stream.of(header), IntStream.range(0, USERS).mapToObj(line)).toList();
  }

  private TestProject visits() {
    return project()
        .csv(
            "visits.csv",
            lines(
                "user_id,day,amount",
                user -> "%1$s,2024-01-01,%1$s\n%1$s,2024-01-02,%1$s".formatted(user)))
        .source(
            "visits",
            "path: data/visits.csv\ntime: day\ncolumns: {user_id: {type: int, entity: user}, day: date, amount: int}\n");
  }
}
