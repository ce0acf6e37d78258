package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/**
 * Cumulative models against a naive implementation that looks at all the rows for every partition.
 */
class CumulativeTest extends Conformance {
  private static final ZoneId ZONE = ZoneId.of("America/New_York");
  private static final String COLUMNS =
      "\"group\", \"order\", ds, total, recent, n, distinct_n, least, greatest, mean, earliest, latest, latest_or_null,"
          + " devices, recent_devices, days, web_days, mask, by_slot, log, state, web_state, doubled";

  private record Event(
      String group, int order, int slot, int minute, Integer amount, String device) {}

  /** The partitions' {@code ds}, and how a window of some of them is written. */
  private record Slots(List<LocalDateTime> starts, boolean isHourly) {
    String ds(int slot) {
      return isHourly ? starts.get(slot) + ":00" : starts.get(slot).toLocalDate().toString();
    }

    String span(int count) {
      return count + (isHourly ? " hours" : " days");
    }
  }

  @Property(tries = 12)
  void equalsTheNaiveResultHoweverItIsSplit(@ForAll long seed) {
    Random random = new Random(seed);
    boolean isHourly = random.nextInt(3) == 0;
    int length = random.nextBoolean() ? 6 + random.nextInt(10) : 70 + random.nextInt(70);
    compareWithNaive(
        random, isHourly, length, false, (p, partitions) -> Splits.build(p, partitions, random));
  }

  /** Past 63 partitions in one chunk, sums and extremes run along each life of an entity. */
  @Test
  void aLongChunkCarriesOnFromItsSeedAndForgets() {
    for (boolean isHourly :
        has(Capability.QUICK_STATEMENTS) ? List.of(false, true) : List.of(true)) {
      compareWithNaive(
          new Random(isHourly ? 7 : 8),
          isHourly,
          80,
          true,
          (p, partitions) -> {
            p.call("run", "--date", partitions.get(9));
            p.call("run", "--date", partitions.get(79));
            assertThat(Rows.parse(p.call("history", "select", "--format", "json").out()))
                .hasSize(2);
          });
    }
  }

  private void compareWithNaive(
      Random random,
      boolean isHourly,
      int length,
      boolean mustForget,
      BiConsumer<TestProject, List<String>> build) {
    LocalDateTime start = LocalDateTime.of(2024, 3, 9, isHourly ? 22 : 0, 0);
    Slots slots =
        new Slots(
            Stream.iterate(start, time -> isHourly ? time.plusHours(1) : time.plusDays(1))
                .filter(time -> ZONE.getRules().getTransition(time) == null)
                .limit(length)
                .toList(),
            isHourly);
    int window = 1 + random.nextInt(random.nextBoolean() ? 5 : 63);
    int forgetAfter =
        mustForget ? 5 : random.nextBoolean() ? 1 + random.nextInt(8) : Integer.MAX_VALUE;
    List<Event> events = new ArrayList<>();
    for (int i = 0; i <= length; i++) {
      events.add(
          new Event(
              random.nextBoolean() ? "a" : "b",
              random.nextInt(2),
              i == 0 ? length - 1 : random.nextInt(length),
              random.nextInt(3),
              random.nextInt(4) == 0 ? null : random.nextInt(9) - 2,
              Arrays.asList("web", "ios", "tv", null).get(random.nextInt(4))));
    }

    TestProject p = project().settings("time_zone: " + ZONE + "\nstart: " + slots.ds(0));
    p.csv(
        "events.csv",
        Stream.concat(
                Stream.of("group,order,at,amount,device"),
                events.stream()
                    .map(
                        e ->
                            String.join(
                                ",",
                                e.group,
                                "" + e.order,
                                slots.starts.get(e.slot).plusMinutes(e.minute) + ":00",
                                Objects.toString(e.amount, ""),
                                Objects.toString(e.device, ""))))
            .toList());
    p.source(
        "events",
        "path: data/events.csv\ntime: at\ncolumns: {order: int, amount: int, at: "
            + (random.nextBoolean() ? "timestamp" : "timestamptz")
            + "}");
    String model =
        """
        materialization: cumulative
        from: source.events
        partition: %2$s
        grain: [group, order]
        columns:
          total: {agg: sum, of: amount}
          recent: {agg: sum, of: amount, window: %1$s}
          n: {agg: count, where: "device = 'web'"}
          distinct_n: {agg: count_distinct, of: amount}
          least: {agg: min, of: amount}
          greatest: {agg: max, of: amount, window: %1$s}
          mean: {agg: avg, of: amount}
          earliest: {agg: first, of: device}
          latest: {agg: last, of: device, window: %1$s}
          latest_or_null: {agg: last, of: device, nulls: keep}
          devices: {agg: set, of: device}
          recent_devices: {agg: set, of: device, window: %1$s}
          days: {agg: dates, window: %1$s}
          web_days: {agg: dates, where: "device = 'web'"}
          mask: {agg: bits, window: %1$s}
          by_slot: {agg: series, of: amount, window: %1$s}
          log: {agg: history, of: [amount]}
          state: {agg: growth}
          web_state: {agg: growth, where: "device = 'web'"}
          doubled: {expr: 2 * total}
        """
                .formatted(slots.span(window), isHourly ? "hour" : "day")
            + (forgetAfter == Integer.MAX_VALUE ? "" : "forget_after: " + slots.span(forgetAfter));
    p.model("select", model);
    // With no window of values, the partitions before a range are read in another way.
    p.model("lighter", model.replaceAll("(?m)^.*of: \\w+, window:.*\n", ""));
    build.accept(p, IntStream.range(0, length).mapToObj(slots::ds).toList());

    List<List<Object>> expected = new ArrayList<>();
    for (List<Event> own :
        events.stream().collect(Collectors.groupingBy(e -> e.group + e.order)).values()) {
      List<Event> life = new ArrayList<>();
      for (int slot = 0; slot < length; slot++) {
        int now = slot;
        life.addAll(where(own, e -> e.slot == now));
        if (where(life, e -> now - e.slot < forgetAfter).isEmpty()) {
          life.clear();
        } else {
          expected.add(naive(life, now, window, slots));
        }
      }
    }
    assertThat(p.table("select", COLUMNS.replace("mean", "cast(round(mean * 840) as bigint)")))
        .isEqualTo(Rows.sorted(expected));
    String shared = COLUMNS.replaceAll(" (recent|greatest|latest|recent_devices|by_slot),", "");
    assertThat(p.table("lighter", shared)).isEqualTo(p.table("select", shared));
  }

  @Test
  void aYearTakesFewStatements() {
    TestProject p = project().events("1,2024-01-01 09:00:00,1,web", "2,2024-12-31 09:00:00,2,web");
    p.model(
        "totals",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}");
    p.call("run");
    assertThat(p.lastRun("totals").partitions()).isEqualTo(366);
    assertThat(p.lastRun("totals").statements()).isLessThan(120);
    assertThat(p.rows("select count(*), sum(total) from {{ref.totals}} t"))
        .containsExactly(row(367, 368));
  }

  @Test
  void aNullKeyFailsItsPartition() {
    TestProject p = project().events("1,2024-01-01 09:00:00,1,web", ",2024-01-02 09:00:00,2,web");
    p.model(
        "totals",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {n: {agg: count}}");
    p.fails(1, "run").says("user_id is null", "2024-01-02");
    assertThat(p.table("totals", "user_id, ds")).containsExactly(row(1, "2024-01-01"));
  }

  @Test
  void datesAreListedAcrossTheWordsOfAMask() {
    TestProject p =
        project()
            .events(
                "1,2024-01-01 09:00:00,1,web",
                "1,2024-03-01 09:00:00,1,web",
                "1,2024-05-10 09:00:00,1,web");
    p.model(
        "seen",
        "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {near: {agg: dates, window: 130 days}, far: {agg: dates, window: 300 days}}");
    p.call("run");
    assertThat(p.table("seen", "ds, near, far", "ds >= DATE '2024-05-09'"))
        .containsExactly(
            row(
                "2024-05-09",
                List.of("2024-03-01", "2024-01-01"),
                List.of("2024-03-01", "2024-01-01")),
            row(
                "2024-05-10",
                List.of("2024-05-10", "2024-03-01"),
                List.of("2024-05-10", "2024-03-01", "2024-01-01")));
  }

  @Test
  void sixtyDaysOfHoursAreBuiltInRanges() {
    TestProject p = project().events("1,2024-01-01 00:10:00,1,web", "1,2024-02-29 23:10:00,2,web");
    p.model(
        "totals",
        "materialization: cumulative\nfrom: source.events\npartition: hour\ngrain: [user_id]\ncolumns: {total: {agg: sum, of: amount}}");
    p.call("run");
    assertThat(p.rows("select count(*), sum(total) from {{ref.totals}} t"))
        .containsExactly(row(1440, 1442));
  }

  @Test
  void aLongRangeOfEachSizeNamesItsPartitions() {
    LocalDate start = LocalDate.of(1951, 1, 1);
    List<ChronoUnit> units = List.of(ChronoUnit.WEEKS, ChronoUnit.MONTHS, ChronoUnit.YEARS);
    TestProject p =
        project()
            .settings("start: " + start)
            .events("1,1951-01-01 09:00:00,1,web", "2,2023-01-01 09:00:00,2,web");
    for (ChronoUnit unit : units) {
      p.model(
          singular(unit),
          "materialization: cumulative\nfrom: source.events\ngrain: [user_id]\ncolumns: {n: {agg: count}}\npartition: %s\nend: %s"
              .formatted(singular(unit), start.plus(70, unit).minusDays(1)));
    }
    p.call("run");
    for (ChronoUnit unit : units) {
      assertThat(p.table(singular(unit), "ds, n"))
          .isEqualTo(
              IntStream.range(0, 70)
                  .mapToObj(i -> row(start.plus(i, unit).toString(), 1))
                  .toList());
    }
  }

  private static String singular(ChronoUnit unit) {
    return unit.name().toLowerCase(Locale.ROOT).replaceFirst("s$", "");
  }

  private static List<Object> naive(List<Event> life, int now, int window, Slots slots) {
    List<Event> recent = where(life, e -> now - e.slot < window);
    List<Event> web = where(life, e -> "web".equals(e.device));
    Comparator<Event> byTime =
        Comparator.<Event>comparingInt(e -> e.slot).thenComparingInt(e -> e.minute);
    Comparator<Event> thenDevice =
        byTime.thenComparing(e -> e.device, Comparator.nullsFirst(Comparator.naturalOrder()));
    long total = amounts(life).sum();
    return row(
        life.get(0).group,
        life.get(0).order,
        slots.ds(now),
        total,
        amounts(recent).sum(),
        web.size(),
        amounts(life).distinct().count(),
        amounts(life).boxed().min(Integer::compare).orElse(null),
        amounts(recent).boxed().max(Integer::compare).orElse(null),
        amounts(life).findAny().isPresent()
            ? roundAwayFromZero(amounts(life).average().orElseThrow() * 840)
            : null,
        life.stream().filter(e -> e.device != null).min(thenDevice).map(e -> e.device).orElse(null),
        recent.stream()
            .filter(e -> e.device != null)
            .max(thenDevice)
            .map(e -> e.device)
            .orElse(null),
        Collections.max(life, thenDevice).device,
        devices(life),
        devices(recent),
        dates(recent, slots),
        dates(web, slots),
        recent.stream()
            .mapToInt(e -> e.slot)
            .distinct()
            .mapToLong(slot -> 1L << (now - slot))
            .sum(),
        IntStream.range(0, window)
            .mapToObj(age -> amounts(where(life, e -> e.slot == now - age)).sum())
            .toList(),
        life.stream()
            .sorted(
                byTime.thenComparing(
                    e -> e.amount, Comparator.nullsLast(Comparator.naturalOrder())))
            .map(
                e -> {
                  Map<String, Object> entry = new LinkedHashMap<>();
                  entry.put("ds", slots.ds(e.slot));
                  entry.put("amount", e.amount);
                  return entry;
                })
            .toList(),
        growth(life, now),
        growth(web, now),
        2 * total);
  }

  private static long roundAwayFromZero(double value) {
    return (long) Math.signum(value) * Math.round(Math.abs(value));
  }

  private static String growth(List<Event> events, int now) {
    boolean wasActive = events.stream().anyMatch(e -> e.slot == now - 1);
    if (events.stream().noneMatch(e -> e.slot == now)) {
      return wasActive ? "churned" : "stale";
    }
    if (wasActive) {
      return "retained";
    }
    return events.stream().anyMatch(e -> e.slot < now) ? "resurrected" : "new";
  }

  private static List<String> dates(List<Event> events, Slots slots) {
    return events.stream()
        .map(e -> e.slot)
        .distinct()
        .sorted(Comparator.reverseOrder())
        .map(slots::ds)
        .toList();
  }

  private static List<String> devices(List<Event> events) {
    return events.stream().map(e -> e.device).filter(Objects::nonNull).distinct().sorted().toList();
  }

  private static IntStream amounts(List<Event> events) {
    return events.stream().filter(e -> e.amount != null).mapToInt(e -> e.amount);
  }

  private static List<Event> where(List<Event> events, Predicate<Event> condition) {
    return events.stream().filter(condition).toList();
  }
}
