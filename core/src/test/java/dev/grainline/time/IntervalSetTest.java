package dev.grainline.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Interval arithmetic and calendars against sets of hours. */
class IntervalSetTest {
  private static final LocalDateTime ORIGIN = LocalDateTime.of(2024, 3, 9, 12, 0);
  private static final int HOURS = 60;

  @Property(tries = 200, seed = "1")
  void operationsAgreeWithSetsOfHours(@ForAll long seed) {
    Random random = new Random(seed);
    IntervalSet a = someHours(random);
    IntervalSet b = someHours(random);
    for (int hour = 0; hour < HOURS; hour++) {
      assertThat(has(a.union(b), hour)).isEqualTo(has(a, hour) || has(b, hour));
      assertThat(has(a.intersect(b), hour)).isEqualTo(has(a, hour) && has(b, hour));
      assertThat(has(a.minus(b), hour)).isEqualTo(has(a, hour) && !has(b, hour));
    }
    assertThat(a.minus(b).union(a.intersect(b))).isEqualTo(a);
  }

  @Test
  void aSkippedHourJoinsTheNextAndARepeatedOneIsOne() {
    Calendar hours = new Calendar(PartitionSize.HOUR, ZoneId.of("America/New_York"));
    Interval spring = Interval.parse("2024-03-10").orElseThrow();
    assertThat(hours.count(spring)).isEqualTo(23).isEqualTo(hours.partitions(spring).size());
    assertThat(hours.count(Interval.parse("2024-11-03").orElseThrow())).isEqualTo(24);
    LocalDateTime skipped = spring.start().plusMinutes(150);
    assertThat(hours.name(skipped)).isEqualTo("2024-03-10T03");
    assertThat(hours.partitionAt(skipped))
        .isEqualTo(new Interval(spring.start().plusHours(2), spring.start().plusHours(4)));
    assertThat(hours.plus(spring.start().plusHours(4), -2)).isEqualTo(spring.start().plusHours(1));
  }

  private static IntervalSet someHours(Random random) {
    return IntervalSet.of(
        random
            .ints(random.nextInt(5), 0, HOURS)
            .mapToObj(
                from ->
                    new Interval(
                        ORIGIN.plusHours(from), ORIGIN.plusHours(from + random.nextLong(12))))
            .toList());
  }

  private static boolean has(IntervalSet set, int hour) {
    return set.intervals().stream().anyMatch(interval -> interval.contains(ORIGIN.plusHours(hour)));
  }
}
