package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Dropping and merging copies. */
class DedupedTest extends Conformance {
  private static final Comparator<Event> BY_VALUES =
      Comparator.comparing(Event::amount, Comparator.nullsLast(Comparator.<Integer>naturalOrder()))
          .thenComparing(Event::tag, Comparator.nullsLast(Comparator.<String>naturalOrder()));
  private static final Comparator<Event> BY_TIME =
      Comparator.comparing(Event::at).thenComparing(BY_VALUES);

  @Property(tries = 8)
  void equalsComparingEveryPairOfRows(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    List<Event> events = trail.events(60, 4);
    boolean isHourly = trail.random().nextBoolean();
    int minutes = List.of(15, 60, 90, 24 * 60).get(trail.random().nextInt(4));
    String head =
        "materialization: deduped\nfrom: source.log\ngrain: [id]\npartition: "
            + (isHourly ? "hour\n" : "day\n");
    String window = "window: " + (minutes == 24 * 60 ? "1 day" : minutes + " minutes") + "\n";
    TestProject p = trail.prepare(project(), "log");
    p.model("windowed", head + window);
    p.model("bursts", head + window + "columns: {copies: {agg: count}}");
    p.model("merged", head + Trail.columns(""));
    p.model("largest", head + "keep: last\norder_by: [amount]");
    trail.build(p, "log", events);

    List<Event> sorted = events.stream().sorted(BY_TIME).toList();
    List<List<Object>> windowed = new ArrayList<>();
    List<Event> kept = new ArrayList<>();
    for (int i = 0; i < sorted.size(); i++) {
      Event event = sorted.get(i);
      if (sorted.subList(0, i).stream()
          .noneMatch(
              other ->
                  other.id() == event.id()
                      && Duration.between(other.at(), event.at()).toMinutes() <= minutes)) {
        kept.add(event);
        windowed.add(shown(trail, event, isHourly));
      }
    }
    List<List<Object>> bursts = new ArrayList<>();
    for (Event first : kept) {
      Instant next =
          kept.stream()
              .filter(other -> other.id() == first.id())
              .map(Event::at)
              .filter(first.at()::isBefore)
              .findFirst()
              .orElse(Instant.MAX);
      long copies =
          events.stream()
              .filter(
                  event ->
                      event.id() == first.id()
                          && trail.ds(event, isHourly).equals(trail.ds(first, isHourly)))
              .filter(event -> !event.at().isBefore(first.at()) && event.at().isBefore(next))
              .count();
      bursts.add(Trail.concat(shown(trail, first, isHourly), row(copies)));
    }
    List<List<Object>> merged = new ArrayList<>();
    List<List<Object>> largest = new ArrayList<>();
    for (List<Event> copies :
        sorted.stream()
            .collect(Collectors.groupingBy(event -> event.id() + trail.ds(event, isHourly)))
            .values()) {
      merged.add(Trail.concat(shown(trail, copies.get(0), isHourly), Trail.aggregate(copies)));
      Comparator<Event> order =
          Comparator.comparing(
                  Event::amount, Comparator.nullsFirst(Comparator.<Integer>naturalOrder()))
              .thenComparing(Event::at)
              .thenComparing(Event::tag, Comparator.nullsFirst(Comparator.<String>naturalOrder()));
      largest.add(shown(trail, Collections.max(copies, order), isHourly));
    }
    String columns = "ds, id, \"at\", amount, tag";
    assertThat(p.table("windowed", columns)).isEqualTo(Rows.sorted(windowed));
    assertThat(p.table("bursts", columns + ", copies")).isEqualTo(Rows.sorted(bursts));
    assertThat(p.table("merged", columns + ", " + Trail.MEASURE_NAMES))
        .isEqualTo(Rows.sorted(merged));
    assertThat(p.table("largest", columns)).isEqualTo(Rows.sorted(largest));
  }

  private static List<Object> shown(Trail trail, Event event, boolean isHourly) {
    return row(
        trail.ds(event, isHourly), event.id(), trail.text(event), event.amount(), event.tag());
  }

  @Test
  void aTableRestatesItsReadersWhereARowWasDisplaced() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 10:00:00,6,ios");
    p.model(
        "latest",
        "materialization: deduped\nfrom: source.events\ngrain: [user_id]\nkeep: last\npartition: none");
    p.model("daily", "materialization: incremental\nfrom: ref.latest");
    p.call("run");
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-01-03 10:00:00,7,web");
    p.call("run");
    assertThat(p.table("daily", "ds, user_id, amount"))
        .containsExactly(row(jan(2), 2, 6), row(jan(3), 1, 7));
    assertThat(p.lastRun("daily").partitions()).isEqualTo(2);
  }

  @Test
  void aWindowFollowsSqlThatReadsAWholePartition() {
    TestProject p = project().events("1,2024-01-01 23:30:00,5,ios", "1,2024-01-02 00:10:00,5,ios");
    p.model(
        "clean",
        """
        materialization: deduped
        time: seen_at
        grain: [user_id]
        window: 1 hour
        sql: select * from {{source.events}} e where amount = (select max(amount) from {{source.events}} m)
        """);
    p.call("run");
    assertThat(p.table("clean", "ds, user_id")).containsExactly(row(jan(1), 1));
    p.csv("events/b.csv", "user_id,seen_at,amount,device", "2,2024-01-01 01:00:00,9,web");
    p.call("run");
    assertThat(p.table("clean", "ds, user_id")).containsExactly(row(jan(1), 2), row(jan(2), 1));
  }

  @Test
  void ordersAndMergesRowsThatHoldMapsAndArrays() {
    TestProject p =
        project()
            .write(
                "data/log.jsonl",
                """
        {"id": 1, "tags": [2, null], "extra": {"a": "x"}}
        {"id": 1, "tags": [2, 1], "extra": {"a": null}}
        """);
    p.source(
        "log",
        "path: data/log.jsonl\ncolumns: {id: int, tags: array(int), extra: 'map(varchar,varchar)'}");
    p.model(
        "one",
        "materialization: deduped\nfrom: source.log\ngrain: [id]\ncolumns: {copies: {agg: count}}");
    p.call("run");
    assertThat(p.table("one", "tags, copies")).containsExactly(row(List.of(2, 1), 2));
  }

  @Test
  void refusesAWindowThatCannotWork() {
    TestProject p = project().events().source("lookup", "path: data/lookup.csv");
    String head = "materialization: deduped\ngrain: [user_id]\n";
    p.model("a", head + "from: source.events\nwindow: 1 hour\nkeep: last");
    p.model("b", head + "from: source.events\nwindow: 1 month");
    p.model("c", head + "from: source.lookup\nwindow: 1 hour");
    p.fails(2, "compile")
        .says("a.yml:5", "only keep the first", "b.yml:4", "30 days", "c.yml:4", "has no time");
  }
}
