package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Gathering rows into arrays, and taking them apart again. */
class NestedTest extends Conformance {
  @Property(tries = 5)
  void equalsSortingEachGroupAndSurvivesARoundTrip(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    List<Event> events = trail.events(50, 3);
    boolean isHourly = trail.random().nextBoolean();
    TestProject p = trail.prepare(project(), "log");
    p.model(
        "nested",
        "materialization: nested\nfrom: source.log\ngrain: [id]\nnest: {as: items, columns: [at, amount, tag], order_by: [amount desc]}\npartition: "
            + (isHourly ? "hour" : "day"));
    p.model(
        "flat",
        "materialization: exploded\nfrom: ref.nested\ngrain: [id, nth]\nexplode: items\nposition: nth");
    p.model(
        "again",
        "materialization: nested\nfrom: ref.flat\ngrain: [id]\nnest: {as: items, columns: [at, amount, tag], order_by: [nth]}");
    trail.build(p, "log", events);

    Comparator<Event> order =
        Comparator.comparing(
                Event::amount, Comparator.nullsLast(Comparator.<Integer>reverseOrder()))
            .thenComparing(Event::at)
            .thenComparing(Event::tag, Comparator.nullsLast(Comparator.<String>naturalOrder()));
    List<List<Object>> expected =
        events.stream()
            .sorted(order)
            .collect(Collectors.groupingBy(event -> event.id() + trail.ds(event, isHourly)))
            .values()
            .stream()
            .map(
                group ->
                    row(
                        group.get(0).id(),
                        group.stream().map(event -> element(trail, event)).toList(),
                        trail.ds(group.get(0), isHourly)))
            .toList();
    assertThat(p.table("nested", "*")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(p.table("again", "*")).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(p.table("flat", "id, \"at\", amount, tag"))
        .isEqualTo(
            Rows.sorted(
                events.stream()
                    .map(event -> row(event.id(), trail.text(event), event.amount(), event.tag()))
                    .toList()));
  }

  private static Map<String, Object> element(Trail trail, Event event) {
    Map<String, Object> fields = new HashMap<>(Map.of("at", trail.text(event)));
    fields.put("amount", event.amount());
    fields.put("tag", event.tag());
    return fields;
  }

  @Test
  void aHistoryExplodesIntoItsInputWithEachRowsOwnPartition() {
    TestProject p = project().events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,7,ios");
    p.model(
        "users",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {orders: {agg: history, of: [amount]}}");
    String flat =
        "materialization: exploded\nfrom: ref.users\nexplode: orders\ngrain: [ds, user_id, orders_ds]\n";
    p.model("daily", flat).model("whole", flat + "partition: none").call("run");
    for (String model : List.of("daily", "whole")) {
      assertThat(p.table(model, "ds, orders_ds, amount"))
          .containsExactly(row(jan(1), jan(1), 5), row(jan(2), jan(1), 5), row(jan(2), jan(2), 7));
    }
  }

  @Test
  void gathersPlainValuesOfAllTimeIntoATable() {
    TestProject p =
        project()
            .events(
                "1,2024-01-02 10:00:00,5,ios",
                "1,2024-01-01 10:00:00,,ios",
                "1,2024-01-03 10:00:00,1,ios");
    p.model("daily", "materialization: incremental\nfrom: source.events");
    p.model(
        "amounts",
        "materialization: nested\nfrom: ref.daily\npartition: none\ngrain: [user_id]\nnest: {as: amounts, of: amount, order_by: [seen_at]}");
    p.call("run");
    assertThat(p.table("amounts", "user_id, device, amounts"))
        .containsExactly(row(1, "ios", row(null, 5, 1)));
  }

  @Test
  void namesAColumnThatIsNotConstantAndPublishesTheRest() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 10:00:00,5,ios",
                "7,2024-01-02 10:00:00,5,ios",
                "7,2024-01-02 11:00:00,6,");
    p.model(
        "visits",
        "materialization: nested\nfrom: source.events\ngrain: [user_id]\nnest: {as: visits, columns: [seen_at, amount]}");
    p.fails(1, "run").says("\"device\" is not constant", "user_id = 7", jan(2));
    assertThat(p.table("visits", "ds, device")).containsExactly(row(jan(1), "ios"));
  }
}
