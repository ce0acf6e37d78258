package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Trail.Event;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Arrays with a value a slot. */
class ReducedTest extends Conformance {
  private static final String MONTHLY =
      "materialization: reduced\nfrom: source.events\ngrain: [user_id]\ncolumns: {spend: {agg: sum, of: amount}}\n";

  @Property(tries = 6)
  void equalsAggregatingEachSlotByItself(@ForAll long seed) {
    Trail trail = Trail.of(seed);
    List<Event> events = trail.events(50, 3);
    TestProject p = trail.prepare(project(), "log");
    String head = "materialization: reduced\ngrain: [id]\n" + Trail.columns("");
    p.model("months", head + "from: source.log");
    p.model("days", head + "from: source.log\npartition: day\nslot: hour");
    p.model(
        "written",
        head + "sql: select * from {{source.log}} l\ntime: at\npartition: week\nslot: hour");
    trail.build(p, "log", events);

    String columns = "ds, id, " + Trail.MEASURE_NAMES;
    assertThat(p.table("months", columns))
        .isEqualTo(expected(trail, events, day -> day.withDayOfMonth(1), false));
    assertThat(p.table("days", columns)).isEqualTo(expected(trail, events, day -> day, true));
    assertThat(p.table("written", columns))
        .isEqualTo(expected(trail, events, day -> day.with(DayOfWeek.MONDAY), true));
  }

  private static List<List<Object>> expected(
      Trail trail, List<Event> events, UnaryOperator<LocalDate> period, boolean isHourly) {
    List<List<Object>> rows = new ArrayList<>();
    for (List<Event> own :
        events.stream()
            .collect(
                Collectors.groupingBy(
                    event -> event.id() + " " + period.apply(trail.wall(event).toLocalDate())))
            .values()) {
      LocalDate first = period.apply(trail.wall(own.get(0)).toLocalDate());
      List<List<Object>> slots =
          first
              .datesUntil(trail.start().plusDays(Trail.DAYS))
              .filter(day -> period.apply(day).equals(first))
              .flatMap(day -> isHourly ? hours(day) : Stream.of(day.toString()))
              .map(
                  slot ->
                      Trail.aggregate(
                          own.stream()
                              .filter(event -> trail.ds(event, isHourly).equals(slot))
                              .toList()))
              .toList();
      Object[] arrays =
          IntStream.range(0, Trail.MEASURES.size())
              .mapToObj(i -> slots.stream().map(slot -> slot.get(i)).toList())
              .toArray();
      rows.add(Trail.concat(row(first, own.get(0).id()), row(arrays)));
    }
    return Rows.sorted(rows);
  }

  private static Stream<String> hours(LocalDate day) {
    return IntStream.range(0, 24)
        .mapToObj(hour -> day.atTime(hour, 0))
        .filter(hour -> !Trail.ZONE.getRules().getValidOffsets(hour).isEmpty())
        .map(DateTimeFormatter.ISO_LOCAL_DATE_TIME::format);
  }

  @Test
  void growsWithItsInputAndIsReadOnlyOnceItCloses() {
    TestProject p = project().settings("start: 2024-01-29").events("1,2024-01-29 10:00:00,5,ios");
    p.model("daily", "materialization: incremental\nfrom: source.events");
    p.model("monthly", MONTHLY.replace("source.events", "ref.daily"));
    p.model("reader", "materialization: incremental\nfrom: ref.monthly");
    p.at("2024-01-29T12:00:00Z").call("run");
    assertThat(p.table("monthly", "spend")).isEmpty();

    p.at("2024-03-01T00:00:00Z").call("run");
    assertThat(p.table("monthly", "ds, spend")).containsExactly(row(jan(1), afterIdleDays(5)));
    assertThat(p.table("reader", "ds")).isEmpty();
    p.call("run");
    assertThat(p.lastRun("monthly").partitions()).isZero();

    p.csv("events/b.csv", "user_id,seen_at,amount,device", "1,2024-02-02 10:00:00,7,ios");
    p.call("run");
    assertThat(p.table("monthly", "ds, spend"))
        .containsExactly(row(jan(1), afterIdleDays(5, 0, 0)), row("2024-02-01", List.of(0, 7)));
    assertThat(p.table("reader", "ds")).containsExactly(row(jan(1)));
    p.call("verify");
  }

  private static List<Integer> afterIdleDays(Integer... values) {
    return Stream.concat(Collections.nCopies(28, 0).stream(), Stream.of(values)).toList();
  }

  @Test
  void refusesSlotsThatDoNotFit() {
    TestProject p = project().events();
    p.model("a", MONTHLY + "slot: week");
    p.model(
        "weekly",
        "materialization: incremental\npartition: week\nsql: select 1 as user_id, 2 as amount");
    p.model("b", MONTHLY.replace("source.events", "ref.weekly") + "partition: week");
    p.fails(2, "compile")
        .says("a.yml:5", "not a whole number of week slots", "b.yml:2", "does not tile");
  }
}
