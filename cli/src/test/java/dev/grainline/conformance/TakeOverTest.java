package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** An scd2 that goes on from an existing table of versions. */
class TakeOverTest extends Conformance {
  private static final String COLUMNS =
      "id, tier, cast(valid_from as date), extract(hour from valid_from), cast(valid_to as date)";
  private static final String OPEN = "9999-12-31";

  /** 1 has two versions with the same value; 2 has gone; 3 changes after the model's start. */
  private TestProject former(String... more) {
    TestProject p = project();
    p.csv(
        "old.csv",
        Stream.concat(
                Stream.of(
                    "id,tier,since,until",
                    "1,a,2023-05-01 08:00:00,2023-06-01 09:00:00",
                    "1,a,2023-06-01 09:00:00,",
                    "2,a,2023-05-01 08:00:00,2023-07-01 00:00:00",
                    "3,a,2023-05-01 08:00:00,2024-01-02 10:00:00",
                    "3,b,2024-01-02 10:00:00,9999-12-31 00:00:00"),
                Stream.of(more))
            .toArray(String[]::new));
    p.source("old", "path: data/old.csv\ncolumns: {id: int, since: timestamp, until: timestamp}");
    p.source("fed", "path: data/fed.csv\ntime: seen\ncolumns: {id: int, seen: timestamp}");
    return p;
  }

  private static void history(TestProject p, String feed) {
    p.model(
        "tiers",
        "materialization: scd2\nfrom: source.fed\ngrain: [id]\nfeed: "
            + feed
            + "\ntakes_over: {from: source.old, valid_from: since, valid_to: until}");
  }

  @Test
  void changesCountAfterTheLastVersionOfTheirKey() {
    TestProject p = former();
    p.csv(
        "fed.csv",
        "id,tier,seen",
        "1,x,2023-05-15 00:00:00",
        "1,b,2023-12-01 07:00:00",
        "3,x,2024-01-01 05:00:00",
        "3,b,2024-01-03 05:00:00",
        "2,c,2024-01-03 06:00:00",
        "3,c,2024-01-04 05:00:00");
    history(p, "changes");
    agreesDayByDayAndAtOnce(
        p,
        List.of(
            row(1, "a", "2023-05-01", 8, "2023-06-01"),
            row(1, "a", "2023-06-01", 9, "2023-12-01"),
            row(1, "b", "2023-12-01", 7, OPEN),
            row(2, "a", "2023-05-01", 8, "2023-07-01"),
            row(2, "c", jan(3), 6, OPEN),
            row(3, "a", "2023-05-01", 8, jan(2)),
            row(3, "b", jan(2), 10, jan(4)),
            row(3, "c", jan(4), 5, OPEN)));
  }

  @Test
  void extractsCountAfterTheLastVersionOfAll() {
    TestProject p = former();
    p.csv(
        "fed.csv",
        "id,tier,seen",
        "1,x,2024-01-01 23:00:00",
        "1,b,2024-01-02 23:00:00",
        "1,b,2024-01-03 23:00:00",
        "3,b,2024-01-03 23:00:00",
        "1,b,2024-01-04 23:00:00");
    history(p, "full");
    agreesDayByDayAndAtOnce(
        p,
        List.of(
            row(1, "a", "2023-05-01", 8, "2023-06-01"),
            row(1, "a", "2023-06-01", 9, jan(3)),
            row(1, "b", jan(3), 0, OPEN),
            row(2, "a", "2023-05-01", 8, "2023-07-01"),
            row(3, "a", "2023-05-01", 8, jan(2)),
            row(3, "b", jan(2), 10, jan(4))));
  }

  @Test
  void versionsThatOverlapAreRefused() {
    TestProject p = former("1,z,2023-08-01 00:00:00,");
    p.csv("fed.csv", "id,tier,seen", "1,x,2024-01-01 23:00:00");
    history(p, "changes");
    p.fails(1, "run").says("overlap", "id = 1");
  }

  private static void agreesDayByDayAndAtOnce(TestProject p, List<List<Object>> expected) {
    for (int day = 1; day <= 4; day++) {
      p.call("run", "--date", jan(day));
    }
    assertThat(p.table("tiers", COLUMNS)).containsExactlyInAnyOrderElementsOf(expected);
    p.call("run", "--full-refresh");
    assertThat(p.lastRun("tiers").partitions()).isEqualTo(4);
    assertThat(p.table("tiers", COLUMNS)).containsExactlyInAnyOrderElementsOf(expected);
  }
}
