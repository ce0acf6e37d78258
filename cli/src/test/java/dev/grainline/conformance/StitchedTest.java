package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Attaching late events to base rows. */
class StitchedTest extends Conformance {
  private static final String HEADER = "view_id,seen_at,button,seconds";
  private static final String MODEL =
      """
      materialization: stitched
      from: source.views
      partition: hour
      grain: [view_id]
      within: 24 hours
      columns:
        buttons: {from: source.clicks, agg: set, of: button}
        seconds: {from: source.clicks, agg: sum, of: seconds}
      """;

  @Property(tries = 8)
  void equalsLookingThroughAllEventsForEachRow(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    boolean isHourly = trail.random().nextBoolean();
    int within = List.of(60, 150, 24 * 60).get(trail.random().nextInt(3));
    int before = 45 * trail.random().nextInt(3);
    Collection<Event> base =
        trail.events(30, 4).stream()
            .collect(
                Collectors.toMap(
                    event -> event.id() + trail.ds(event, isHourly), event -> event, (a, b) -> a))
            .values();
    List<Event> events = trail.events(80, 5);
    TestProject p = trail.prepare(project(), "base", "log");
    trail.write(p, "base/all.csv", List.copyOf(base));
    p.model(
        "stitched",
        """
        materialization: stitched
        from: source.base
        grain: [id]
        partition: %s
        within: %s
        before: %s minutes
        %s  neighbours: {from: source.base, agg: count}
        """
            .formatted(
                isHourly ? "hour" : "day",
                within == 24 * 60 ? "1 day" : within + " minutes",
                before,
                Trail.columns("from: source.log, ")));
    trail.build(p, "log", events);

    List<List<Object>> expected = new ArrayList<>();
    for (Event row : base) {
      Predicate<Event> belongs =
          event -> {
            long delay = Duration.between(row.at(), event.at()).toMinutes();
            return event.id() == row.id() && delay >= -before && delay < within;
          };
      expected.add(
          Trail.concat(
              row(
                  trail.ds(row, isHourly),
                  row.id(),
                  row.amount(),
                  base.stream().filter(belongs).count()),
              Trail.aggregate(events.stream().filter(belongs).distinct().toList())));
    }
    assertThat(p.table("stitched", "ds, id, amount, neighbours, " + Trail.MEASURE_NAMES))
        .isEqualTo(Rows.sorted(expected));
  }

  @Test
  void restatesOnlyThePartitionsThatEventsTouch() {
    TestProject p = views().model("page_views", MODEL);
    p.model("reader", "materialization: incremental\nfrom: ref.page_views");
    p.call("run");
    assertThat(p.table("reader", "view_id, buttons, seconds"))
        .containsExactly(row(1, List.of(), 0), row(2, List.of(), 0), row(3, List.of(), 0));

    p.csv("clicks/a.csv", HEADER, "2,2024-01-01 16:05:00,book,7", "9,2024-01-01 16:05:00,stray,1");
    p.call("run");
    assertThat(p.table("reader", "view_id, buttons, seconds", "seconds > 0"))
        .containsExactly(row(2, List.of("book"), 7));
    assertThat(List.of(p.lastRun("page_views").partitions(), p.lastRun("reader").partitions()))
        .containsOnly(1L);

    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 16:05:00,book,7");
    p.call("run");
    assertThat(p.table("reader", "view_id", "seconds > 0")).containsExactly(row(1));
    assertThat(p.lastRun("page_views").partitions()).isEqualTo(2);

    p.call("run");
    assertThat(p.lastRun("page_views").statements()).isZero();
    p.call("backfill", "-s", "page_views", "--from", "2024-01-01T01", "--to", "2024-01-01T03");
    assertThat(p.lastRun("page_views").partitions()).isEqualTo(3);
  }

  @Test
  void addedEventsHaveOnlyThePartitionsOfTheirKeysComputed() {
    TestProject p = views().model("page_views", MODEL);
    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 09:05:00,map,1");
    p.call("run");

    p.csv("clicks/b.csv", HEADER, "9,2024-01-01 16:05:00,stray,1", "1,2024-01-02 01:50:00,late,1");
    p.call("run");
    assertThat(p.lastRun("page_views").statements()).isEqualTo(1);
    assertThat(p.read(".grainline/run/page_views.sql")).doesNotContain("digest");

    p.csv("clicks/c.csv", HEADER, "2,2024-01-01 17:05:00,book,7", "1,2024-01-01 09:05:00,map,1");
    p.call("run");
    assertThat(p.table("page_views", "view_id, seconds"))
        .containsExactly(row(1, 1), row(2, 7), row(3, 0));
    assertThat(p.lastRun("page_views").partitions()).isEqualTo(1);
  }

  @Test
  void addedEventsHideNoOtherChange() {
    TestProject p =
        views().model("page_views", MODEL + "  peers: {from: source.peers, agg: count}");
    p.source(
        "peers",
        "path: data/peers/*.csv\ntime: seen_at\ncolumns: {view_id: int, seen_at: timestamp}");
    p.model("other", "materialization: view\nfrom: source.clicks");
    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 09:05:00,map,1");
    p.csv("peers/a.csv", "view_id,seen_at", "2,2024-01-01 09:05:00");
    p.call("run");

    p.csv("peers/a.csv", "view_id,seen_at", "9,2024-01-01 09:05:00");
    p.csv("clicks/b.csv", HEADER, "9,2024-01-01 16:05:00,stray,1");
    p.call("run");
    assertThat(p.table("page_views", "view_id", "peers > 0"))
        .as("another input's event is gone")
        .isEmpty();

    p.csv("views/b.csv", "view_id,seen_at", "4,2024-01-01 02:10:00");
    p.csv("clicks/c.csv", HEADER, "9,2024-01-01 17:05:00,stray,1");
    p.call("run");
    assertThat(p.table("page_views", "view_id")).as("a base row is new").contains(row(4));

    p.csv("clicks/d.csv", HEADER, "3,2024-01-01 18:05:00,map,5");
    p.call("run", "-s", "other");
    p.csv("clicks/e.csv", HEADER, "9,2024-01-01 19:05:00,stray,1");
    p.call("run");
    assertThat(p.table("page_views", "view_id, seconds", "seconds > 0"))
        .as("an earlier run imported an event")
        .containsExactly(row(1, 1), row(3, 5));
  }

  @Test
  void anEditThatGoesForwardReachesStalePartitionsHoweverTheEventsCame() {
    String forward = "on_change: forward\n" + MODEL;
    TestProject p = views().model("page_views", forward);
    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 09:05:00,map,5").call("run");
    p.model("page_views", forward.replace("of: seconds", "of: seconds * 2"));
    p.csv("clicks/b.csv", HEADER, "9,2024-01-01 16:05:00,stray,1").call("run");
    assertThat(p.table("page_views", "view_id, seconds", "seconds > 0"))
        .containsExactly(row(1, 10));
  }

  @Test
  void baseRowsThatAreAlsoEventsAreNotTakenForEventsAlone() {
    TestProject p =
        views()
            .model(
                "page_views",
                MODEL.replaceFirst(
                    "(?s)columns:.*",
                    "match: [referrer]\ncolumns: {again: {from: source.views, agg: count}}"));
    p.csv(
        "views/a.csv",
        "view_id,seen_at,referrer",
        "1,2024-01-01 01:50:00,x",
        "3,2024-01-01 03:30:00,x");
    p.call("run");
    // With no referrer, it matches no row, not even itself.
    p.csv("views/b.csv", "view_id,seen_at,referrer", "2,2024-01-01 02:55:00,");
    p.call("run");
    assertThat(p.table("page_views", "view_id, again"))
        .containsExactly(row(1, 2), row(2, 0), row(3, 1));
  }

  @Test
  void anEventModelThatIsAbsentBehindOrFailingHoldsNothingBack() {
    TestProject p = views().model("page_views", MODEL.replace("source.clicks", "ref.clean"));
    p.model(
        "clean",
        """
        materialization: deduped
        from: source.clicks
        partition: hour
        grain: [view_id, button]
        columns: {seconds: {tests: [{range: {max: 100}}]}}
        """);
    p.call("run");
    assertThat(p.table("page_views", "view_id, seconds"))
        .containsExactly(row(1, 0), row(2, 0), row(3, 0));

    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 01:55:00,map,5", "3,2024-01-01 04:10:00,map,500");
    p.csv("views/b.csv", "view_id,seen_at", "4,2024-01-01 04:00:00");
    p.fails(1, "run");
    assertThat(p.table("page_views", "view_id, seconds"))
        .containsExactly(row(1, 5), row(2, 0), row(3, 0), row(4, 0));

    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 01:55:00,map,5", "3,2024-01-01 04:10:00,map,50");
    p.call("run");
    assertThat(p.table("page_views", "view_id, seconds", "seconds > 0"))
        .containsExactly(row(1, 5), row(3, 50));
  }

  @Test
  void eventsThatFailTheirSourcesTestsAreNotShown() {
    TestProject p = views().model("page_views", MODEL);
    p.source("clicks", p.read("sources/clicks.yml") + "\ntests: [{expression: seconds < 100}]");
    p.call("run");
    p.csv("clicks/a.csv", HEADER, "1,2024-01-01 01:55:00,map,500");
    p.fails(1, "run");
    assertThat(p.table("page_views", "view_id", "seconds > 0")).isEmpty();
  }

  @Test
  void comparesAZonedTimeWithAPlainOneOnTheProjectsClocks() {
    TestProject p =
        views()
            .settings("time_zone: America/New_York")
            .model("page_views", MODEL.replace("24 hours", "1 hour"));
    p.source("clicks", p.read("sources/clicks.yml").replace("timestamp", "timestamptz"));
    p.csv("clicks/a.csv", HEADER, "1,2024-01-01T01:55:00Z,early,1", "1,2024-01-01T06:55:00Z,map,2");
    p.call("run");
    assertThat(p.table("page_views", "buttons", "view_id = 1"))
        .containsExactly(row(List.of("map")));
  }

  @Test
  void refusesColumnsThatCannotBeStitched() {
    TestProject p = views().source("lookup", "path: data/lookup.csv");
    p.model(
        "page_views",
        MODEL
            + "  a: {agg: count}\n  b: {from: source.clicks}\n  c: {from: source.lookup, agg: count}");
    p.fails(2, "compile")
        .says(
            "\"a\" does not say which events",
            "\"b\" does not say how",
            "source.lookup has no time");
  }

  private TestProject views() {
    return project()
        .csv(
            "views/a.csv",
            "view_id,seen_at",
            "1,2024-01-01 01:50:00",
            "2,2024-01-01 02:55:00",
            "3,2024-01-01 03:30:00")
        .source(
            "views",
            "path: data/views/*.csv\ntime: seen_at\ncolumns: {view_id: int, seen_at: timestamp}")
        .source(
            "clicks",
            "path: data/clicks/*.csv\ntime: seen_at\ncolumns: {view_id: int, seen_at: timestamp, seconds: int}");
  }
}
