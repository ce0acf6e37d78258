package dev.grainline.time.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ZoneClockTest {
  @Test
  void adoptedRulesAreOneProjectsAlone() {
    ZoneId own = ZoneId.of("America/New_York");
    ZoneId other = ZoneId.of("America/New_York");
    long autumn = Instant.parse("2023-10-01T00:00:00Z").getEpochSecond();
    Offsets summerForGood = new Offsets(new TreeMap<>(Offsets.ofJava(own).from().headMap(autumn)));
    AdoptedRules.adopt(own, summerForGood.rules(own));

    Instant noon = Instant.parse("2024-01-01T12:00:00Z");
    assertThat(ZoneClock.of(own).wall(noon)).hasToString("2024-01-01T08:00");
    assertThat(ZoneClock.of(other).wall(noon)).hasToString("2024-01-01T07:00");
    Interval spring = Interval.parse("2024-03-10").orElseThrow();
    assertThat(new Calendar(PartitionSize.HOUR, own).count(spring)).isEqualTo(24);
    assertThat(new Calendar(PartitionSize.HOUR, other).count(spring)).isEqualTo(23);
    assertThat(Offsets.parse(summerForGood.text()))
        .isEqualTo(Offsets.of(ZoneClock.of(own).rules()));
    assertThat(Offsets.ofJava(own).shifts(summerForGood).get(0).wall().start())
        .hasToString("2023-11-05T01:00");
  }

  @Test
  void aSkippedBoundaryIsTheInstantOfTheJumpAndTheTimeReachedNeverFallsBack() {
    ZoneClock clock = ZoneClock.of(ZoneId.of("Pacific/Chatham"));
    assertThat(clock.first(LocalDateTime.parse("2024-09-29T03:00")))
        .hasToString("2024-09-28T14:00:00Z");
    assertThat(clock.reached(Instant.parse("2024-04-06T14:05:00Z")).withNano(0))
        .hasToString("2024-04-07T03:44:59");
  }
}
