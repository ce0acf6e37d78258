package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Events that are in reach of several base rows. */
class StitchedCreditTest extends Conformance {
  private static final List<String> CREDITS = List.of("all", "last", "first");

  @Property(tries = 3)
  void equalsChoosingAmongAllBaseRowsForEachEvent(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    boolean isHourly = trail.random().nextBoolean();
    int within = List.of(60, 150, 30 * 60).get(trail.random().nextInt(3));
    int before = 45 * trail.random().nextInt(3);
    List<Event> base = new ArrayList<>();
    trail.events(30, 3).forEach(row -> base.add(new Event(row.id(), row.at(), base.size(), null)));
    List<Event> events = trail.events(80, 4);
    TestProject p = trail.prepare(project(), "base", "log");
    trail.write(p, "log/all.csv", events);
    for (String credit : CREDITS) {
      p.model(
          "to_" + credit,
          """
          materialization: stitched
          from: source.base
          grain: [amount]
          match: [id]
          credit: %s
          partition: %s
          within: %s minutes
          before: %s minutes
          %s"""
              .formatted(
                  credit,
                  isHourly ? "hour" : "day",
                  within,
                  before,
                  Trail.columns("from: source.log, ")));
    }
    trail.build(p, "base", base);

    BiPredicate<Event, Event> reaches =
        (row, event) -> {
          long delay = Duration.between(row.at(), event.at()).toMinutes();
          return event.id() == row.id() && delay >= -before && delay < within;
        };
    Comparator<Event> order = Comparator.comparing(Event::at).thenComparing(Event::amount);
    for (String credit : CREDITS) {
      BiPredicate<Event, Event> gets =
          (row, event) -> {
            Stream<Event> rivals = base.stream().filter(rival -> reaches.test(rival, event));
            return credit.equals("all")
                ? reaches.test(row, event)
                : rivals
                    .max(credit.equals("last") ? order : order.reversed())
                    .equals(Optional.of(row));
          };
      List<List<Object>> expected = new ArrayList<>();
      for (Event row : base) {
        expected.add(
            Trail.concat(
                row(trail.ds(row, isHourly), row.amount()),
                Trail.aggregate(
                    events.stream().filter(event -> gets.test(row, event)).distinct().toList())));
      }
      assertThat(p.table("to_" + credit, "ds, amount, " + Trail.MEASURE_NAMES))
          .as(credit)
          .isEqualTo(Rows.sorted(expected));
    }
  }

  @Test
  void aBaseRowThatComesLateTakesTheCreditFromAnotherPartition() {
    String header = "mail_id,user_id,sent_on";
    TestProject p =
        project()
            .events("1,2024-01-06 10:00:00,100,web")
            .csv("mails/a.csv", header, "1,1,2024-01-03", "9,2,2024-01-06")
            .source(
                "mails",
                "path: data/mails/*.csv\ntime: sent_on\ncolumns: {mail_id: int, user_id: int, sent_on: date}");
    String model =
        """
        materialization: stitched
        from: source.mails
        grain: [mail_id]
        match: [user_id]
        within: 7 days
        columns: {revenue: {from: source.events, agg: sum, of: amount}}
        """;
    p.model("latest", model + "credit: last")
        .model("earliest", model + "credit: first")
        .call("run");
    p.csv("mails/b.csv", header, "2,1,2024-01-05").call("run");
    assertThat(p.table("latest", "mail_id", "revenue > 0")).containsExactly(row(2));
    assertThat(p.lastRun("latest").partitions()).isEqualTo(2);
    p.csv("mails/c.csv", header, "3,1,2024-01-01").call("run");
    assertThat(p.table("earliest", "mail_id", "revenue > 0")).containsExactly(row(3));

    p.model("latest", model.replace("[user_id]", "[usr_id]"));
    CommandResult mistaken = p.attempt("run");
    assertThat(mistaken.status()).isNotZero();
    mistaken.says("usr_id", "user_id");
  }
}
