package dev.grainline.ingest.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Settings;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decides which of a timed source's windows may be built. */
public record Sensor(Ingest ingest, Source source, Session session, Feed.Holdings holdings) {
  public static String waitingFor(Source source) {
    Settings sensor = SourceKeys.sensor(source);
    String wanted =
        sensor
            .find(SourceKeys.MIN_ROWS)
            .map(count -> count + " rows in it")
            .or(() -> sensor.find(SourceKeys.MARKER).map(name -> "a " + name + " file"))
            .or(() -> sensor.find(SourceKeys.READY_SQL).map(sql -> "its ready query to pass"))
            .orElse(
                sensor.get(SourceKeys.WAIT) == SourceKeys.Wait.DATA ? "the data to reach it" : "");
    Span delay = source.settings().get(SourceKeys.DELAY);
    String closed =
        delay.amount() == 0
            ? "the partition to close"
            : delay + " to pass after the partition closes";
    return "waiting for " + closed + (wanted.isEmpty() ? "" : " and for " + wanted);
  }

  public IntervalSet ready(
      PartitionSize size, Function<Interval, String> readySql, Supplier<IntervalSet> among) {
    if (SourceKeys.time(source).isEmpty()) {
      return IntervalSet.ALL;
    }
    Calendar calendar = new Calendar(size, ingest.zone());
    LocalDateTime now = source.settings().get(SourceKeys.DELAY).before(ingest.now(), ingest.zone());
    Interval closed = new Interval(calendar.floor(ingest.start()), calendar.floor(now));
    if (closed.isEmpty()) {
      return IntervalSet.EMPTY;
    }
    Settings sensor = SourceKeys.sensor(source);
    IntervalSet passed;
    if (sensor.has(SourceKeys.MIN_ROWS)) {
      passed = withRows(calendar, closed, sensor.get(SourceKeys.MIN_ROWS));
    } else if (sensor.has(SourceKeys.MARKER)) {
      passed = holdings.marked(calendar);
    } else if (sensor.has(SourceKeys.READY_SQL)) {
      List<Interval> windows =
          calendar.cover(among.get().intersect(closed)).intervals().stream()
              .flatMap(range -> calendar.partitions(range).stream())
              .toList();
      passed = windows.isEmpty() ? IntervalSet.EMPTY : asked(windows, readySql);
    } else {
      passed =
          sensor.get(SourceKeys.WAIT) == SourceKeys.Wait.DATA ? reached(calendar) : IntervalSet.ALL;
    }
    return passed.intersect(closed);
  }

  private IntervalSet reached(Calendar calendar) {
    Calendar fine =
        calendar.size() == PartitionSize.HOUR
            ? calendar
            : new Calendar(PartitionSize.DAY, ingest.zone());
    return holdings
        .newest()
        .map(
            newest ->
                IntervalSet.of(
                    Interval.until(calendar.floor(fine.partitionAt(Interval.clamp(newest)).end()))))
        .orElse(IntervalSet.EMPTY);
  }

  private IntervalSet withRows(Calendar calendar, Interval range, long least) {
    if (least == 0) {
      return IntervalSet.ALL;
    }
    Map<Interval, Long> counts = new HashMap<>();
    holdings
        .counts(range)
        .forEach(
            (group, count) -> counts.merge(calendar.partitionAt(group.start()), count, Long::sum));
    counts.values().removeIf(count -> count < least);
    return IntervalSet.of(counts.keySet());
  }

  /** Asks the user's query of many windows in each statement, and of equal ones once. */
  private IntervalSet asked(List<Interval> windows, Function<Interval, String> readySql) {
    Map<String, List<Interval>> byQuery =
        windows.stream()
            .collect(Collectors.groupingBy(readySql, LinkedHashMap::new, Collectors.toList()));
    List<String> queries = List.copyOf(byQuery.keySet());
    List<Column> columns = session.describe(queries.get(0));
    String names =
        IntStream.rangeClosed(1, columns.size()).mapToObj(at -> "c" + at).collect(joining(", "));
    SqlType type = columns.get(0).type();
    String passes =
        type == SqlType.Simple.BOOLEAN ? "c1" : type.isNumeric() ? "c1 <> 0" : "c1 IS NOT NULL";
    List<Interval> passed = new ArrayList<>();
    int most = session.dialect().mostBranches();
    for (int first = 0; first < queries.size(); first += most) {
      List<String> branches =
          IntStream.range(first, Math.min(queries.size(), first + most))
              .mapToObj(
                  at ->
                      "SELECT DISTINCT %s AS n FROM %s AS answer (%s) WHERE %s"
                          .formatted(at, Sql.subquery(queries.get(at)), names, passes))
              .toList();
      for (Row row : session.query(Sql.unionAll(branches))) {
        passed.addAll(byQuery.getOrDefault(queries.get((int) row.number(0)), List.of()));
      }
    }
    return IntervalSet.of(passed);
  }
}
