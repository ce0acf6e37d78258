package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import dev.grainline.time.Interval;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A random history in which two or three runs go at once. Each stalls at a random write while files
 * change and the next begins, and some are killed.
 */
final class OverlappingHistory extends RandomHistory {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** How long a run may take to stall, before it is taken to be waiting for an engine's lock. */
  private static final Duration SETTLING =
      Duration.ofSeconds(Conformance.has(Capability.QUICK_STATEMENTS) ? 3 : 90);

  private int overlaps;

  OverlappingHistory(long seed, TestProject project) {
    super(seed, project, Faults.Mode.NATIVE, 1);
  }

  /** How many runs succeeded while another was stalled. */
  int overlaps() {
    return overlaps;
  }

  @Override
  void command() {
    write(driver.files());
    if (random.nextInt(3) > 0) {
      story.add("everything -> " + driver.run(Driver::everything, Driver.NEVER));
      change();
    }
    List<String> names = new ArrayList<>(models.keySet());
    // Mostly a reader begins first, and what it reads is then restated under it.
    Collections.reverse(names);
    if (random.nextInt(4) == 0) {
      Collections.shuffle(names, random);
    }
    List<StalledRun> runs = new ArrayList<>();
    try {
      for (int i = 0, count = 2 + random.nextInt(2); i < count; i++) {
        write(driver.files());
        runs.add(start(names.get(i % names.size()), i == count - 1).settle(SETTLING));
        if (runs.get(i).hasSucceeded() && runs.stream().anyMatch(StalledRun::isStalled)) {
          overlaps++;
        }
        change();
      }
    } finally {
      runs.forEach(StalledRun::resume);
    }
    for (StalledRun run : runs) {
      Driver.Ending ending = run.finish();
      story.add("  -> " + ending);
      assertThat(ending.outcome()).isNotEqualTo(Optional.of(Outcome.INVALID));
      assertThat(ending.errors()).noneMatch(error -> error.contains("deadlock"));
    }
  }

  private StalledRun start(String model, boolean isLast) {
    Set<Ref> one = Set.of(Ref.model(model));
    LocalDateTime day = LocalDate.of(2024, 1, 1 + random.nextInt(DAYS)).atStartOfDay();
    int kind = random.nextInt(8);
    Request request =
        kind < 2
            ? new Request.Backfill(one, new Interval(day, day.plusDays(2)), kind == 0)
            : new Request.CatchUp(one, Optional.empty());
    int stallAt = isLast && random.nextInt(3) > 0 ? Driver.NEVER : random.nextInt(16);
    int killAt = random.nextInt(4) == 0 ? random.nextInt(25) : Driver.NEVER;
    Duration patience = random.nextBoolean() ? PATIENCE : Duration.ZERO;
    story.add(
        "%s, stalled at %s, killed at %s, waiting %s"
            .formatted(request, stallAt, killAt, patience));
    return new StalledRun(driver, request, patience, killAt, number -> number == stallAt);
  }
}
