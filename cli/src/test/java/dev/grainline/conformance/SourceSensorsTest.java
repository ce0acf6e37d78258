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

  private LoneSource events(String more) {
    return new LoneSource(
        project()
            .csv("a.csv", "at", jan(1) + " 01:00:00", jan(1) + " 02:00:00", jan(3) + " 00:30:00"),
        EVENTS + more);
  }

  private static IntervalSet until(String end) {
    return IntervalSet.of(
        new Interval(LoneSource.times(jan(1)).start(), LoneSource.times(end).start()));
  }

  @Test
  void dataClockAndDelay() {
    LoneSource source = events("");
    assertThat(source.ready(PartitionSize.DAY)).isEqualTo(until(jan(4)));
    assertThat(source.ready(PartitionSize.HOUR)).isEqualTo(until(jan(3) + "T01"));
    assertThat(source.ready(PartitionSize.WEEK).isEmpty()).isTrue();
    source.now = Instant.parse("2024-01-04T01:59:00Z");
    assertThat(source.declare(EVENTS + "delay: 2 hours").ready(PartitionSize.DAY))
        .isEqualTo(until(jan(3)));
    source.now = Instant.parse("2024-01-09T01:00:00Z");
    assertThat(source.declare(EVENTS + "ready: clock").ready(PartitionSize.WEEK))
        .isEqualTo(until(jan(8)));
  }

  @Test
  void minRows() {
    LoneSource source = events("ready: {min_rows: 2}");
    assertThat(source.ready(PartitionSize.DAY)).isEqualTo(LoneSource.times(jan(1)));
    source.project.csv("b.csv", "at", jan(3) + " 09:00:00");
    assertThat(source.ready(PartitionSize.DAY)).isEqualTo(LoneSource.times(jan(1), jan(3)));
  }

  @Test
  void markers() {
    LoneSource source = new LoneSource(project(), EVENTS + "ready: {marker: _SUCCESS}");
    for (int day : List.of(1, 2, 4)) {
      source.project.csv("dt=" + jan(day) + "/part/a.csv", "at", jan(day) + " 10:00:00");
    }
    for (int day : List.of(1, 3, 4, 7)) {
      source.project.write("data/dt=" + jan(day) + "/_SUCCESS", "");
    }
    assertThat(source.ready(PartitionSize.DAY))
        .isEqualTo(LoneSource.times(jan(1), jan(3), jan(4), jan(7)));
    assertThat(source.ready(PartitionSize.WEEK).isEmpty()).isTrue();
    source.project.write("data/dt=" + jan(2) + "/_SUCCESS", "");
    assertThat(source.ready(PartitionSize.WEEK)).isEqualTo(until(jan(8)));
  }

  @Test
  void aQueryPassesWithAFirstValueThatIsNotFalseZeroOrNull() {
    LoneSource source = events("ready: {sql: unused}");
    source.now = Instant.parse("2024-01-04T12:00:00Z");
    for (String query :
        List.of(
            "SELECT %s <> 2",
            "SELECT %s - 2, 'x'", "SELECT 'x' WHERE %s <> 2", "SELECT nullif(%s, 2) -- why")) {
      IntervalSet ready =
          source.open(
              Access.Mode.READ,
              (sources, session) ->
                  sources.ready(
                      source.source(),
                      PartitionSize.DAY,
                      session,
                      window -> query.formatted(window.start().getDayOfMonth())));
      assertThat(ready).as(query).isEqualTo(LoneSource.times(jan(1), jan(3)));
    }
  }

  @Test
  void freshness() {
    LoneSource source = events("freshness: {warn_after: 1 day, error_after: 2 days}");
    source.refresh();
    List<Optional<Boolean>> verdicts = new ArrayList<>();
    for (String now :
        List.of("2024-01-04T00:30:00Z", "2024-01-04T00:31:00Z", "2024-01-05T00:31:00Z")) {
      source.now = Instant.parse(now);
      verdicts.add(
          source.open(
              Access.Mode.READ,
              (sources, session) ->
                  sources.freshness(source.source(), session).map(Staleness::isError)));
    }
    assertThat(verdicts).containsExactly(Optional.empty(), Optional.of(false), Optional.of(true));
  }
}
