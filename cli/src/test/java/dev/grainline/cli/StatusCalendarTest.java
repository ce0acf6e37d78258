package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.model.Ref;
import dev.grainline.plan.Status;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusCalendarTest {
  private static IntervalSet days(int from, int to) {
    LocalDateTime first = LocalDateTime.of(2024, 1, 1, 0, 0);
    return IntervalSet.of(new Interval(first.plusDays(from), first.plusDays(to)));
  }

  private static Status status(
      String name, PartitionSize size, IntervalSet done, IntervalSet missing, IntervalSet failed) {
    return new Status(
        Ref.model(name),
        Optional.ofNullable(size).map(given -> new Calendar(given, ZoneOffset.UTC)),
        done,
        missing,
        IntervalSet.EMPTY,
        failed,
        IntervalSet.EMPTY,
        Optional.empty());
  }

  @Test
  void oneFailedDayShowsAmongYears() {
    IntervalSet bad = days(100, 101);
    assertThat(
            StatusCalendar.lines(
                List.of(
                    status(
                        "daily", PartitionSize.DAY, days(0, 920).minus(bad), days(920, 960), bad),
                    status("hourly", PartitionSize.HOUR, days(900, 960), days(0, 0), days(0, 0)),
                    status("view", null, IntervalSet.ALL, days(0, 0), days(0, 0)))))
        .containsExactly(
            "        2024-01-01..2026-08-17, a mark for 20 days",
            "daily   #####X" + "#".repeat(40) + "..  1 failed, 40 missing, 919 done",
            "        failed: 2024-04-10",
            "        missing: 2026-07-09..2026-08-17",
            "hourly  " + " ".repeat(45) + "###  1440 done",
            "view    " + " ".repeat(48) + "  done",
            "\nX failed  ~ stale  . missing  # done  - expired");
  }
}
