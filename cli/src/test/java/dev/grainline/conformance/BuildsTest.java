package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a run computes, where it stops, and what a failure holds back. */
class BuildsTest extends Conformance {
  private static final String HEADER = "user_id,seen_at,amount,device";
  private static final String COPY = "materialization: incremental\nfrom: source.events\n";

  private TestProject days(int count) {
    return project()
        .events(
            IntStream.rangeClosed(1, count)
                .mapToObj(day -> "1," + jan(day) + " 09:00:00," + day + ",web")
                .toArray(String[]::new));
  }

  @Test
  void aLateFileRestatesExactlyWhatDependsOnIt() {
    TestProject p = days(15);
    p.model("staged", "from: source.events");
    p.model(
        "trailing",
        "materialization: incremental\nreads: {ref.staged: {lookback: 2 days}}\nsql: select sum(amount) as amount from {{ref.staged}} s");
    p.model(
        "weekly",
        "materialization: incremental\npartition: week\nsql: select max(amount) as amount from {{ref.trailing}} t");
    p.call("run");
    p.csv("events/b.csv", HEADER, "2,2024-01-03 10:00:00,100,web");
    p.call("plan").says("trailing", "2024-01-03", "2024-01-05");
    p.call("run");
    assertThat(
            Stream.of("staged", "trailing", "weekly").map(model -> p.lastRun(model).partitions()))
        .containsExactly(0L, 3L, 1L);
    assertThat(p.table("weekly", "ds, amount")).containsExactly(row(jan(1), 112), row(jan(8), 39));
    p.call("run");
    assertThat(
            Stream.of("staged", "trailing", "weekly").map(model -> p.lastRun(model).statements()))
        .containsOnly(0L);
  }

  @Test
  void aRetimedModelRestatesThePartitionsThatDiffer() {
    TestProject p =
        project()
            .csv(
                "orders/a.csv",
                "id,ordered,changed,amount",
                "1,2024-01-01,2024-01-01 10:00:00,50",
                "2,2024-01-03,2024-01-03 10:00:00,7");
    p.source(
        "orders",
        "path: data/orders/*.csv\ntime: changed\ncolumns: {id: int, ordered: date, changed: timestamp, amount: int}");
    p.model("latest", "materialization: scd1\nfrom: source.orders\ngrain: [id]\nfeed: changes");
    p.model("by_order", "materialization: incremental\nfrom: ref.latest\ntime: ordered")
        .call("run")
        .neverSays("latest-state");
    p.csv("orders/b.csv", "id,ordered,changed,amount", "1,2024-01-01,2024-01-03 11:00:00,0")
        .call("run");
    assertThat(p.lastRun("by_order").partitions()).isEqualTo(1);
    assertThat(p.table("by_order", "ds, amount")).containsExactly(row(jan(1), 0), row(jan(3), 7));
  }

  @Test
  void aLatestStateReadIsWarnedOfAndNotRestated() {
    TestProject p = days(2);
    p.model(
        "total", "materialization: table\nsql: select sum(amount) as n from {{source.events}} e");
    p.model("reader", "materialization: incremental\nsql: select n from {{ref.total}} t")
        .call("run")
        .says("latest-state", "reader.yml");
    p.csv("events/b.csv", HEADER, "1,2024-01-03 10:00:00,100,web").call("run");
    assertThat(p.table("reader", "ds, n"))
        .containsExactly(row(jan(1), 3), row(jan(2), 3), row(jan(3), 103));
  }

  @Test
  void anErrorInARangeIsNarrowedToItsPartition() {
    TestProject p = days(5);
    p.model(
        "halves",
        COPY + "select: {half: 'case when amount = 3 then 1.5 else 1 end'}\ncolumns: {half: int}");
    p.model(
        "sums",
        "materialization: cumulative\nfrom: ref.halves\ngrain: []\ncolumns: {n: {agg: sum, of: half}}");
    p.fails(1, "run").says("halves.yml", jan(3), "half", "1.5");
    assertThat(p.table("halves", "ds"))
        .containsExactly(row(jan(1)), row(jan(2)), row(jan(4)), row(jan(5)));
    assertThat(p.table("sums", "ds, n")).containsExactly(row(jan(1), 1), row(jan(2), 2));
    assertThat(p.lastRun("sums").status()).isEqualTo("blocked");
  }

  @Test
  void sqlThatCannotRunAtAllIsShownAndCountsAsAFailure() {
    TestProject p =
        days(2)
            .model("broken", "materialization: incremental")
            .write("models/broken.sql", "select no_such_column from {{source.events}} e");
    p.fails(1, "run").says("models/broken.sql:1:1", "no_such_column", "in this statement");
    assertThat(p.call("status", "--format", "json").out()).containsPattern("\"failed\": *1");
  }

  @Test
  void aRunWaitsForAnInputThatWasAskedForByDate() throws Exception {
    TestProject p = days(1).model("copy", COPY);
    CompletableFuture<CommandResult> run =
        CompletableFuture.supplyAsync(() -> p.call("run", "--date", jan(2), "--wait", "5m"));
    while (!run.isDone() && !Files.exists(p.directory().resolve(".grainline/run/copy.sql"))) {
      Thread.sleep(20);
    }
    p.csv("next.csv", HEADER, "1,2024-01-02 10:00:00,2,web");
    Files.move(p.directory().resolve("data/next.csv"), p.directory().resolve("data/events/b.csv"));
    run.get().says("waiting for inputs");
    assertThat(p.table("copy", "ds")).containsExactly(row(jan(1)), row(jan(2)));
  }

  @Test
  void aGroupIsPublishedTogether() {
    TestProject p = days(3);
    p.model("heads", COPY + "publish_group: sales");
    p.model(
            "lines",
            "materialization: incremental\nfrom: ref.heads\npublish_group: sales\ntests: [{expression: amount <> 2}]")
        .fails(1, "run");
    assertThat(p.table("heads", "ds"))
        .isEqualTo(p.table("lines", "ds"))
        .containsExactly(row(jan(1)), row(jan(3)));
  }

  @Test
  void theOpenPartitionIsBuiltAgainAsInputArrivesAndOnlyPartialReadersSeeIt() {
    TestProject p = days(3);
    String weekly = "materialization: incremental\npartition: week\n";
    p.model(
        "so_far",
        weekly
            + "partial: true\nsql: select sum(amount) as n from {{source.events}} e\ntests: [{row_count: {min: 1}}]");
    p.model("closed", weekly + "from: ref.so_far").call("run");
    assertThat(p.table("so_far", "ds, n")).containsExactly(row(jan(1), 6));
    assertThat(p.table("closed", "n")).isEmpty();
    p.csv("events/b.csv", HEADER, "1,2024-01-07 10:00:00,10,web").call("run");
    assertThat(p.table("closed", "ds, n")).containsExactly(row(jan(1), 16));
    p.call("run");
    assertThat(p.lastRun("so_far").partitions()).isZero();
  }

  @Test
  void aBackfillCascadesUnlessToldNotTo() {
    TestProject p = days(4).model("copy", COPY);
    p.model(
        "sums",
        "materialization: cumulative\nfrom: ref.copy\ngrain: [user_id]\ncolumns: {n: {agg: count}}");
    p.call("backfill", "--from", jan(3), "--to", jan(3));
    assertThat(p.table("sums", "ds, n"))
        .containsExactly(row(jan(1), 1), row(jan(2), 2), row(jan(3), 3));
    p.call("backfill", "-s", "copy", "--from", jan(2), "--to", jan(2));
    assertThat(p.lastRun("sums").partitions()).isEqualTo(2);
    // A backfill that changes no row spares its readers, so this one has a row to add.
    p.csv("events/late.csv", "user_id,seen_at,amount,device", "1,2024-01-01 11:00:00,1,web");
    p.call("backfill", "-s", "copy", "--from", jan(1), "--to", jan(1), "--no-cascade");
    assertThat(p.lastRun("sums").partitions()).isZero();
    p.call("run");
    assertThat(p.lastRun("sums").partitions()).isEqualTo(4);
    p.fails(3, "backfill", "--from", jan(4), "--to", jan(6)).says("source.events", jan(5));
  }

  @Test
  void hoursFollowTheProjectsClocksAcrossTheirChanges() {
    TestProject p = project().settings("time_zone: America/New_York\nstart: 2024-03-10");
    p.events(
        "1,2024-03-10 01:30:00,1,web",
        "1,2024-03-10 02:30:00,2,web",
        "1,2024-03-10 03:30:00,4,web");
    p.model(
            "hourly",
            "materialization: incremental\npartition: hour\nsql: select coalesce(sum(amount), 0) as n from {{source.events}} e")
        .call("run");
    assertThat(p.table("hourly", "ds, n"))
        .containsExactly(
            row("2024-03-10T00:00:00", 0),
            row("2024-03-10T01:00:00", 1),
            row("2024-03-10T03:00:00", 6));
  }

  @Test
  void dateFunctionsReadZonedValuesInTheProjectsZone() {
    TestProject p =
        project()
            .settings("time_zone: America/New_York")
            .csv("a.csv", "at", "2024-01-02T03:00:00Z");
    p.source("a", "path: data/a.csv\ntime: at\ncolumns: {at: timestamptz}");
    p.model(
            "days",
            "materialization: incremental\nsql: select cast(\"at\" as date) as day, extract(hour from \"at\") as hour from {{source.a}} a")
        .call("run");
    assertThat(p.table("days", "ds, day, hour")).containsExactly(row(jan(1), jan(1), 22));
  }

  @Test
  void bothReadingsOfARepeatedHourAreOnePartitionAndKeepTheirOffsets() {
    TestProject p = project().settings("time_zone: America/New_York\nstart: 2024-11-03T01");
    p.csv("a.csv", "seen", "2024-11-03T05:30:00Z", "2024-11-03T06:30:00Z")
        .source("a", "path: data/a.csv\ntime: seen\ncolumns: {seen: timestamptz}");
    p.model("hours", "materialization: incremental\npartition: hour\nfrom: source.a").call("run");
    assertThat(p.table("hours", "ds, seen"))
        .containsExactly(
            row("2024-11-03T01:00:00", "2024-11-03T01:30:00-04:00"),
            row("2024-11-03T01:00:00", "2024-11-03T01:30:00-05:00"));
  }

  @Test
  void monthsAndYearsAreTiledByDays() {
    TestProject p =
        project()
            .events(
                "1,2024-01-31 23:00:00,1,web",
                "1,2024-02-01 00:00:00,2,web",
                "1,2024-12-31 09:00:00,4,web");
    p.model("monthly", COPY + "partition: month")
        .model(
            "yearly",
            "materialization: incremental\npartition: year\nsql: select sum(amount) as n from {{ref.monthly}} m");
    p.call("run");
    assertThat(p.table("monthly", "ds, amount"))
        .containsExactly(row(jan(1), 1), row("2024-02-01", 2), row("2024-12-01", 4));
    assertThat(p.table("yearly", "ds, n")).containsExactly(row(jan(1), 7));
    p.model("weekly", "materialization: incremental\npartition: week\nfrom: ref.yearly")
        .fails(2, "compile")
        .says("weekly.yml:3", "does not tile");
  }

  @Test
  void mapsAndEmptyArraysExplode() {
    TestProject p =
        project()
            .write(
                "data/a.jsonl",
                "{\"id\": 1, \"tags\": [\"b\", \"a\"], \"fees\": {\"x\": 2}}\n{\"id\": 2, \"tags\": []}\n");
    p.source(
        "a",
        "path: data/a.jsonl\ncolumns:\n  id: int\n  tags: array(varchar)\n  fees: map(varchar,int)");
    p.model(
        "tags",
        "materialization: exploded\nfrom: source.a\nexplode: tags\nas: tag\nposition: n\nkeep_empty: true\ngrain: [id, tag]");
    p.model("fees", "materialization: exploded\nfrom: source.a\nexplode: fees\ngrain: [id, key]")
        .call("run");
    assertThat(p.table("tags", "id, tag, n"))
        .containsExactly(row(1, "a", 2), row(1, "b", 1), row(2, null, null));
    assertThat(p.table("fees", "id, key, value")).containsExactly(row(1, "x", 2));
  }

  @Test
  void verifyAcceptsWhatIsRightAndCatchesAFalseClaimToBatch() {
    TestProject p = days(4);
    p.model(
        "sums",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {mean: {agg: avg, of: amount}}");
    p.model("dim", "materialization: scd2\nfrom: source.events\ngrain: [user_id]\nfeed: changes");
    p.model(
            "peers",
            "materialization: incremental\ntime: seen_at\nbatch: true\nsql: select seen_at, count(*) over () as n from {{source.events}} e")
        .call("run");
    p.call("verify", "--exclude", "peers");
    p.fails(1, "verify").says("peers", "batch");
  }
}
