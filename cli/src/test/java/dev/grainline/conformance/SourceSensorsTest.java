package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.Access;
import dev.grainline.ingest.Staleness;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each form of {@code ready}, and {@code freshness}. */
class SourceSensorsTest extends Conformance {
  private static final String EVENTS = "path: data/**/*.csv\ntime: at\ncolumns: {at: timestamp}\n";

  private Bench events(String more) {
    return new Bench(
        project()
            .csv("a.csv", "at", jan(1) + " 01:00:00", jan(1) + " 02:00:00", jan(3) + " 00:30:00"),
        EVENTS + more);
  }

  private static IntervalSet until(String end) {
    return IntervalSet.of(new Interval(Bench.times(jan(1)).start(), Bench.times(end).start()));
  }

  @Test
  void dataClockAndDelay() {
    Bench bench = events("");
    assertThat(bench.ready(PartitionSize.DAY)).isEqualTo(until(jan(4)));
    assertThat(bench.ready(PartitionSize.HOUR)).isEqualTo(until(jan(3) + "T01"));
    assertThat(bench.ready(PartitionSize.WEEK).isEmpty()).isTrue();
    bench.now = Instant.parse("2024-01-04T01:59:00Z");
    assertThat(bench.declare(EVENTS + "delay: 2 hours").ready(PartitionSize.DAY))
        .isEqualTo(until(jan(3)));
    bench.now = Instant.parse("2024-01-09T01:00:00Z");
    assertThat(bench.declare(EVENTS + "ready: clock").ready(PartitionSize.WEEK))
        .isEqualTo(until(jan(8)));
  }

  @Test
  void minRows() {
    Bench bench = events("ready: {min_rows: 2}");
    assertThat(bench.ready(PartitionSize.DAY)).isEqualTo(Bench.times(jan(1)));
    bench.project.csv("b.csv", "at", jan(3) + " 09:00:00");
    assertThat(bench.ready(PartitionSize.DAY)).isEqualTo(Bench.times(jan(1), jan(3)));
  }

  @Test
  void markers() {
    Bench bench = new Bench(project(), EVENTS + "ready: {marker: _SUCCESS}");
    for (int day : List.of(1, 2, 4)) {
      bench.project.csv("dt=" + jan(day) + "/part/a.csv", "at", jan(day) + " 10:00:00");
    }
    for (int day : List.of(1, 3, 4, 7)) {
      bench.project.write("data/dt=" + jan(day) + "/_SUCCESS", "");
    }
    assertThat(bench.ready(PartitionSize.DAY))
        .isEqualTo(Bench.times(jan(1), jan(3), jan(4), jan(7)));
    assertThat(bench.ready(PartitionSize.WEEK).isEmpty()).isTrue();
    bench.project.write("data/dt=" + jan(2) + "/_SUCCESS", "");
    assertThat(bench.ready(PartitionSize.WEEK)).isEqualTo(until(jan(8)));
  }

  @Test
  void aQueryPassesWithAFirstValueThatIsNotFalseZeroOrNull() {
    Bench bench = events("ready: {sql: unused}");
    bench.now = Instant.parse("2024-01-04T12:00:00Z");
    for (String query :
        List.of(
            "SELECT %s <> 2",
            "SELECT %s - 2, 'x'", "SELECT 'x' WHERE %s <> 2", "SELECT nullif(%s, 2) -- why")) {
      IntervalSet ready =
          bench.open(
              Access.Mode.READ,
              (sources, session) ->
                  sources.ready(
                      bench.source(),
                      PartitionSize.DAY,
                      session,
                      window -> query.formatted(window.start().getDayOfMonth())));
      assertThat(ready).as(query).isEqualTo(Bench.times(jan(1), jan(3)));
    }
  }

  @Test
  void freshness() {
    Bench bench = events("freshness: {warn_after: 1 day, error_after: 2 days}");
    bench.refresh();
    List<Optional<Boolean>> verdicts = new ArrayList<>();
    for (String now :
        List.of("2024-01-04T00:30:00Z", "2024-01-04T00:31:00Z", "2024-01-05T00:31:00Z")) {
      bench.now = Instant.parse(now);
      verdicts.add(
          bench.open(
              Access.Mode.READ,
              (sources, session) ->
                  sources.freshness(bench.source(), session).map(Staleness::isError)));
    }
    assertThat(verdicts).containsExactly(Optional.empty(), Optional.of(false), Optional.of(true));
  }
}
