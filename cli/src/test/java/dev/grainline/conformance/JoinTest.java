package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JoinTest extends Conformance {
  @Test
  void aSourceIsJoinedOnWhatABlockingTestMakesUnique() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 10:00:00,7,tv");
    p.csv("devices.csv", "name,maker", "ios,Apple", "web,");
    p.model(
        "visits",
        "materialization: incremental\nfrom: source.events\njoin: {source.devices: {using: {device: name}}}");
    String source = "path: data/devices.csv\ncolumns: {name: varchar}\n";
    for (String loose :
        List.of(
            "",
            "tests: [{unique: [name], severity: warn}]",
            "tests: [{unique: [name], where: maker = 'x'}]")) {
      p.source("devices", source + loose).fails(2, "compile").says("fan out", "unique: [name]");
    }
    p.source("devices", source + "tests: [{unique: [name, maker]}]")
        .fails(2, "compile")
        .says("maker");
    p.source("devices", "path: data/devices.csv\ncolumns: {name: {type: varchar, tests: [unique]}}")
        .call("run");
    assertThat(p.table("visits", "user_id, maker")).containsExactly(row(1, "Apple"), row(2, null));
    p.csv("devices.csv", "name,maker", "ios,Apple", "ios,Pear").fails(1, "run").says("unique");
    assertThat(p.table("visits", "user_id, maker")).containsExactly(row(1, "Apple"), row(2, null));
  }

  @Test
  void aPartitionedModelIsJoinedOnTheSameDsAndRestatesItsReader() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,7,ios");
    p.model(
        "totals",
        "materialization: rollup\nfrom: source.sales\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: n}}");
    p.source(
        "sales",
        "path: data/sales.csv\ntime: sold_on\ncolumns: {user_id: int, sold_on: date, n: int}");
    p.csv("sales.csv", "user_id,sold_on,n", "1,2024-01-01,3", "2,2024-01-02,4");
    String joining =
        "materialization: incremental\nfrom: source.events\njoin: {ref.totals: {using: %s}}";
    p.model("implied", joining.formatted("[user_id]"))
        .model("written", joining.formatted("[user_id, ds]"));
    p.call("run").neverSays("latest-state");
    p.csv("sales.csv", "user_id,sold_on,n", "1,2024-01-01,3", "1,2024-01-02,9").call("run");
    for (String model : List.of("implied", "written")) {
      assertThat(p.table(model, "ds, total")).containsExactly(row(jan(1), 3), row(jan(2), 9));
      assertThat(p.lastRun(model).partitions()).isEqualTo(1);
    }
  }

  @Test
  void aViewOfPartitionsIsJoinedOnTheSameDsWithAWarningUnlessThatIsSaid() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,7,web");
    String view = "from: ref.daily\nwhere: device = 'web'\ngrain: %s";
    String joining =
        "materialization: incremental\nfrom: source.events\njoin: {ref.web: {using: %s, columns: {spent: amount}}}";
    p.model("daily", "materialization: incremental\nfrom: source.events");
    p.model("web", view.formatted("[user_id]")).model("visits", joining.formatted("[user_id]"));
    p.call("run").says("models/visits.yml:3", "same day", "add ds to the grain of web");
    assertThat(p.table("visits", "ds, spent")).containsExactly(row(jan(1), null), row(jan(2), 7));

    p.model("visits", joining.formatted("[user_id, ds]")).call("compile").neverSays("same day");
    p.model("web", view.formatted("[user_id, ds]")).model("visits", joining.formatted("[user_id]"));
    p.call("run").neverSays("same day");
    assertThat(p.table("visits", "ds, spent")).containsExactly(row(jan(1), null), row(jan(2), 7));

    p.model("web", view.formatted("[user_id]") + "\nmaterialization: deduped\npartition: none");
    p.call("run").neverSays("same day");
    assertThat(p.table("visits", "ds, spent")).containsExactly(row(jan(1), 7), row(jan(2), 7));
  }

  /** New York's clocks show 01:00 to 02:00 twice on 3 November 2024: from 05:00 and 06:00 UTC. */
  @Test
  void versionsAreMatchedByInstantAndExtractsByTheLocalDay() {
    TestProject p = project().settings("start: 2024-11-02\ntime_zone: America/New_York");
    p.csv(
        "prices.csv",
        "id,changed,price",
        "1,2024-11-02T12:00:00Z,10",
        "1,2024-11-03T05:45:00Z,20",
        "1,2024-11-03T06:15:00Z,30",
        "1,2024-11-04T12:00:00Z,40");
    p.source(
        "prices",
        "path: data/prices.csv\ntime: changed\ncolumns: {id: int, changed: timestamptz, price: int}");
    p.csv("tiers.csv", "id,day,tier", "1,2024-11-02,a", "1,2024-11-03,b", "1,2024-11-04,c");
    p.source("tiers", "path: data/tiers.csv\ntime: day\ncolumns: {id: int, day: date}");
    p.csv(
        "stays.csv",
        "n,id,booked",
        "1,1,2024-11-02T11:59:59Z",
        "2,1,2024-11-03T03:59:59Z",
        "3,1,2024-11-03T05:30:00Z",
        "4,1,2024-11-03T06:00:00Z",
        "5,1,2024-11-03T06:15:00Z",
        "6,1,2024-11-04T04:59:59Z",
        "7,1,2024-11-04T12:00:00Z");
    p.source(
        "stays",
        "path: data/stays.csv\ntime: booked\ncolumns: {n: int, id: int, booked: timestamptz}");
    p.model("price", "materialization: scd2\nfrom: source.prices\nfeed: changes\ngrain: [id]");
    p.model("tier", "materialization: scd2\nfrom: source.tiers\nfeed: full\ngrain: [id]");
    p.model(
        "placed",
        "materialization: incremental\nfrom: source.stays\njoin: {ref.price: {using: [id]}, ref.tier: {using: [id]}}");
    p.call("run");
    assertThat(p.table("placed", "n, price, tier"))
        .containsExactly(
            row(1, null, "a"),
            row(2, 10, "a"),
            row(3, 10, "b"),
            row(4, 20, "b"),
            row(5, 30, "b"),
            row(6, 30, "b"),
            row(7, 40, "c"));
    p.write("data/tiers.csv", p.read("data/tiers.csv").replace("03,b", "03,a")).call("run");
    assertThat(p.table("placed", "n", "tier = 'a'")).hasSize(6);
  }
}
