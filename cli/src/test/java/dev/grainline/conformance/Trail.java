package dev.grainline.conformance;

import static java.util.stream.Collectors.joining;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Random events in New York around a change of the clocks, with NULLs, ties and exact copies, and
 * the plain Java that says what aggregates make of them.
 */
record Trail(Random random, LocalDate start, boolean isZoned) {
  static final ZoneId ZONE = ZoneId.of("America/New_York");
  static final int DAYS = 3;

  /** Every aggregate, each a column of that name with {@code agg_} before it. */
  static final List<String> MEASURES =
      List.of(
          "agg_count: {%sagg: count}",
          "agg_large: {%sagg: count, of: amount, where: amount > 2}",
          "agg_distinct: {%sagg: count_distinct, of: tag}",
          "agg_sum: {%sagg: sum, of: amount}",
          "agg_min: {%sagg: min, of: amount}",
          "agg_max: {%sagg: max, of: tag}",
          "agg_avg: {%sagg: avg, of: amount * 720720}",
          "agg_first: {%sagg: first, of: amount}",
          "agg_last: {%sagg: last, of: tag, nulls: keep}",
          "agg_set: {%sagg: set, of: tag}");

  static final String MEASURE_NAMES =
      MEASURES.stream().map(line -> line.substring(0, line.indexOf(':'))).collect(joining(", "));

  /** A row; {@code at} is an instant, or for a time with no zone that time as if in UTC. */
  record Event(int id, Instant at, Integer amount, String tag) {}

  /** The clocks change on the second day: forward, or back. The last day is in the next month. */
  static Trail of(long seed) {
    Random random = new Random(seed);
    return new Trail(
        random,
        random.nextBoolean() ? LocalDate.of(2024, 3, 9) : LocalDate.of(2020, 10, 31),
        random.nextInt(3) > 0);
  }

  /** A project whose clock stands just after the last day, with sources that wait for it alone. */
  TestProject prepare(TestProject project, String... sources) {
    project
        .settings("time_zone: " + ZONE + "\nstart: " + start)
        .clock(
            Clock.fixed(start.plusDays(DAYS).atStartOfDay(ZONE).toInstant().plusSeconds(60), ZONE));
    for (String source : sources) {
      project.source(
          source,
          "path: data/%s/*.csv\ntime: at\nready: clock\ncolumns: {id: int, at: %s, amount: int}"
              .formatted(source, isZoned ? "timestamptz" : "timestamp"));
    }
    return project;
  }

  /** Half of them fall within hours of the change. Times are whole quarters, so that many tie. */
  List<Event> events(int count, int ids) {
    Instant first = start.atStartOfDay(isZoned ? ZONE : ZoneOffset.UTC).toInstant();
    List<Event> events = new ArrayList<>();
    while (events.size() < count) {
      int quarter =
          random.nextBoolean() ? 88 + random.nextInt(28) : random.nextInt(4 * (24 * DAYS - 1));
      Event event =
          new Event(
              random.nextInt(ids),
              first.plusSeconds(900L * quarter),
              random.nextInt(4) == 0 ? null : random.nextInt(6),
              random.nextInt(4) == 0 ? null : "t" + random.nextInt(3));
      events.addAll(Collections.nCopies(random.nextInt(6) == 0 ? 2 : 1, event));
    }
    return events;
  }

  void write(TestProject project, String path, List<Event> events) {
    List<String> lines = new ArrayList<>(List.of("id,at,amount,tag"));
    events.forEach(
        event ->
            lines.add(
                event.id
                    + ","
                    + text(event)
                    + ","
                    + Objects.toString(event.amount, "")
                    + ","
                    + Objects.toString(event.tag, "")));
    project.csv(path, lines);
  }

  /** Builds in random ranges on half of a source's rows, and then again when the rest are there. */
  void build(TestProject project, String source, List<Event> events) {
    write(project, source + "/early.csv", events.subList(0, events.size() / 2));
    Splits.build(
        project, start.datesUntil(start.plusDays(DAYS)).map(LocalDate::toString).toList(), random);
    write(project, source + "/late.csv", events.subList(events.size() / 2, events.size()));
    project.call("run");
  }

  /** Its time, as output spells it. */
  String text(Event event) {
    return isZoned
        ? DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(event.at.atZone(ZONE))
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(wall(event));
  }

  LocalDateTime wall(Event event) {
    return LocalDateTime.ofInstant(event.at, isZoned ? ZONE : ZoneOffset.UTC);
  }

  /** The {@code ds} of its hour or day. An hour that the clocks skip counts as the next. */
  String ds(Event event, boolean isHourly) {
    return isHourly
        ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
            wall(event).truncatedTo(ChronoUnit.HOURS).atZone(ZONE))
        : wall(event).toLocalDate().toString();
  }

  /** {@link #MEASURES} as the YAML of {@code columns}, each starting with these keys. */
  static String columns(String keys) {
    return MEASURES.stream()
        .map(line -> "  " + line.formatted(keys) + "\n")
        .collect(joining("", "columns:\n", ""));
  }

  /** The values of {@link #MEASURES} over some events. */
  static List<Object> aggregate(Collection<Event> events) {
    List<Integer> amounts =
        events.stream().map(Event::amount).filter(Objects::nonNull).sorted().toList();
    List<String> tags =
        events.stream().map(Event::tag).filter(Objects::nonNull).distinct().sorted().toList();
    long sum = amounts.stream().mapToLong(amount -> amount).sum();
    return Rows.row(
        events.size(),
        amounts.stream().filter(amount -> amount > 2).count(),
        tags.size(),
        sum,
        amounts.isEmpty() ? null : amounts.get(0),
        tags.isEmpty() ? null : tags.get(tags.size() - 1),
        amounts.isEmpty() ? null : (Object) (sum * 720720.0 / amounts.size()),
        events.stream()
            .filter(event -> event.amount != null)
            .min(Comparator.comparing(Event::at).thenComparing(Event::amount))
            .map(Event::amount)
            .orElse(null),
        events.stream()
            .max(
                Comparator.comparing(Event::at)
                    .thenComparing(Event::tag, Comparator.nullsFirst(Comparator.naturalOrder())))
            .map(Event::tag)
            .orElse(null),
        tags);
  }

  static List<Object> concat(List<Object> first, List<Object> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
