package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.time.internal.Offsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The engine's rules for a zone decide every boundary, whatever Java's are. */
class ZoneRulesTest extends Conformance {
  private static final String SOURCE =
      "path: data/e.csv\ntime: seen_at\ncolumns: {id: int, seen_at: timestamptz}\nready: clock";
  private static final String KEPT = "materialization: incremental\nfrom: source.e\n";

  private TestProject rows(String zone, String start, String first, int minutes, int count) {
    List<String> lines = new ArrayList<>(List.of("id,seen_at"));
    for (int id = 0; id < count; id++) {
      lines.add(id + "," + Instant.parse(first).plusSeconds(60L * minutes * id));
    }
    return project()
        .settings("start: " + start + "\ntime_zone: " + zone)
        .csv("e.csv", lines)
        .source("e", SOURCE);
  }

  @ParameterizedTest
  @CsvSource({
    "America/Vancouver, day, 2026-11-10, 2026-11-11T06:00:00Z, 2026-11-12T12:00:00Z",
    "Africa/Casablanca, day, 2026-11-10, 2026-11-10T22:00:00Z, 2026-11-12T12:00:00Z",
    "America/Santiago, day, 2024-09-07, 2024-09-08T02:00:00Z, 2024-09-09T12:00:00Z",
    "Pacific/Chatham, hour, 2024-09-29T00, 2024-09-28T12:30:00Z, 2024-09-28T17:00:00Z",
    "Pacific/Chatham, hour, 2024-04-07T00, 2024-04-06T12:30:00Z, 2024-04-06T17:30:00Z",
    "Australia/Lord_Howe, hour, 2024-04-07T00, 2024-04-06T13:30:00Z, 2024-04-06T18:00:00Z"
  })
  void eachRowIsInThePartitionThatTheEngineNames(
      String zone, String size, String start, String first, String now) {
    TestProject p = rows(zone, start, first, 5, 36).at(now);
    // The test truncates this itself: Spark's date_trunc moves a start that the clocks skip.
    String own = "cast(seen_at as timestamp)";
    String head = "materialization: incremental\npartition: " + size + "\n";
    p.model(
        "by_from",
        head + "from: source.e\nselect: {id: id, own: \"" + own + "\", n: '{{next_ds}}'}");
    p.model("by_sql", head + "sql: select id, " + own + " as own from {{source.e}}");
    p.call("run");
    for (String model : List.of("by_from", "by_sql")) {
      List<List<Object>> rows = p.table(model, "id, own, ds");
      assertThat(rows.stream().map(row -> row.get(0)).distinct()).as(model).hasSize(36);
      assertThat(rows)
          .as(model)
          .hasSize(36)
          .allSatisfy(
              row -> {
                String clock = row.get(1).toString();
                assertThat(row.get(2))
                    .isEqualTo(
                        size.equals("day")
                            ? clock.substring(0, 10)
                            : clock.substring(0, 13) + ":00:00");
              });
    }
  }

  @Test
  void importsAndPrintsByTheEnginesRules() {
    TestProject p = project().settings("start: 2026-11-10\ntime_zone: America/Vancouver");
    p.csv("e.csv", "id,seen_at", "1,2026-11-10 23:30:00").source("e", SOURCE).model("kept", KEPT);
    p.at("2026-11-11T12:00:00Z").call("run");
    List<Object> row = p.table("kept", "ds, cast(seen_at as timestamp), seen_at").get(0);
    assertThat(row.subList(0, 2)).isEqualTo(row("2026-11-10", "2026-11-10T23:30:00"));
    assertThat(row.get(2).toString()).startsWith("2026-11-10T23:30:00-0");
  }

  @Test
  void versionsFollowEachOtherWhereTheClocksFallBackAcrossAnHour() {
    TestProject p = project().settings("start: 2024-04-07T01\ntime_zone: Pacific/Chatham");
    // The clocks show 02:30, 03:10, then 02:50 and 03:10 again.
    p.csv(
        "e.csv",
        "id,v,seen_at",
        "1,a,2024-04-06T12:45:00Z",
        "1,b,2024-04-06T13:25:00Z",
        "1,c,2024-04-06T14:05:00Z",
        "1,d,2024-04-06T14:25:00Z");
    p.source("e", SOURCE.replace("id: int", "id: int, v: varchar"));
    p.model(
        "h", "materialization: scd2\nfrom: source.e\nfeed: changes\ngrain: [id]\npartition: hour");
    p.at("2024-04-06T14:20:00Z").call("run");
    p.at("2024-04-06T16:20:00Z").call("run");
    assertThat(
            p.rows(
                "select a.v, b.v from {{ref.h}} a left join {{ref.h}} b on a.valid_to = b.valid_from order by 1"))
        .containsExactly(row("a", "b"), row("b", "c"), row("c", "d"), row("d", null));
  }

  @Test
  void snapshotsAndChangesGoByInstantWhereTheClocksFallBackAcrossAnHour() {
    TestProject p = project().settings("start: 2024-04-07T01\ntime_zone: Pacific/Chatham");
    // The clocks show 02:30, 03:10, then 02:50 and 03:10 again.
    String a = "1,a,2024-04-06T12:45:00Z";
    String b = "1,b,2024-04-06T13:25:00Z";
    String c = "1,c,2024-04-06T14:05:00Z";
    String d = "1,d,2024-04-06T14:25:00Z";
    p.source("e", SOURCE.replace("id: int", "id: int, v: varchar"));
    for (String kind : List.of("snapshot", "changes")) {
      p.model(
          kind,
          "materialization: "
              + kind
              + "\nfrom: source.e\nfeed: changes\ngrain: [id]\npartition: hour");
    }
    p.csv("e.csv", "id,v,seen_at", a, c).at("2024-04-06T14:20:00Z").call("run");
    p.csv("e.csv", "id,v,seen_at", a, c, d).at("2024-04-06T15:20:00Z").call("run");
    p.csv("e.csv", "id,v,seen_at", a, b, c, d).at("2024-04-06T16:20:00Z").call("run");

    assertThat(p.table("snapshot", "extract(hour from ds), v"))
        .containsExactly(row(2, "a"), row(3, "d"), row(4, "d"));
    assertThat(p.table("changes", "v, v_before, change_type, extract(hour from ds)"))
        .containsExactly(
            row("a", null, "insert", 2),
            row("b", "a", "update", 3),
            row("c", "b", "update", 2),
            row("d", "c", "update", 3));
    p.call("verify");
  }

  @Test
  void changedRulesRestateWhatTheyMoveAndNothingElse() {
    TestProject p = rows("America/New_York", "2024-01-01", "2024-01-01T17:00:00Z", 24 * 60, 6);
    p.events("1,2024-01-03 10:00:00,5,web", "1,2024-01-07 10:00:00,5,web");
    p.model("kept", KEPT).model("plain", "materialization: incremental\nfrom: source.events");
    p.at("2024-01-07T12:00:00Z").call("run");

    TreeMap<Long, Integer> other =
        new TreeMap<>(Offsets.ofJava(ZoneId.of("America/New_York")).from());
    other.put(Instant.parse("2024-01-03T00:00:00Z").getEpochSecond(), -4 * 3600);
    other.put(Instant.parse("2024-01-05T00:00:00Z").getEpochSecond(), -5 * 3600);
    String ledger = p.schema() + "_grainline.ledger";
    p.execute(
        "update %s set body = '{\"name\": \"America/New_York\", \"offsets\": \"%s\"}' where kind = 'zone'"
            .formatted(ledger, new Offsets(other).text()));
    p.call("plan").says("2024-01-03..2024-01-04");
    p.call("run").says("source.e: read 6 rows");
    assertThat(p.lastRun("kept").partitions()).isEqualTo(2);
    assertThat(p.lastRun("plain").partitions()).isZero();
    p.call("run");
    assertThat(p.lastRun("kept").partitions()).isZero();

    p.execute("delete from " + ledger + " where kind = 'zone'").call("run");
    assertThat(p.lastRun("kept").partitions()).as("where the rules agree").isZero();
  }
}
