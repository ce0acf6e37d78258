package dev.grainline.conformance;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.environment.Environment;
import dev.grainline.materialization.Node;
import dev.grainline.run.RunListener;
import dev.grainline.run.Runner;
import dev.grainline.run.Warehouse;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A random history whose edits are built in an environment, and promoted after production has moved
 * on. Some promotions are killed.
 */
final class PromotedHistory extends RandomHistory {
  private static final String NAME = "trial";
  private int promotions;

  PromotedHistory(long seed, TestProject project, Faults.Mode mode) {
    super(seed, project, mode, 1);
  }

  /** How many promotions gave production something. */
  int promotions() {
    return promotions;
  }

  @Override
  void command() {
    if (random.nextInt(8) > 0) {
      runProduction();
    }
    Map<String, RandomModels.Choice> merged = Map.copyOf(models);
    edit();
    write(driver.files());
    LocalDateTime from =
        LocalDate.of(2024, 1, random.nextInt(3) == 0 ? 2 + random.nextInt(3) : 1).atStartOfDay();
    driver.finishes(
        Driver.NEVER, (production, listener) -> runEnvironment(production, listener, from));
    if (random.nextBoolean()) {
      Map<String, RandomModels.Choice> proposed = Map.copyOf(models);
      change();
      change();
      models.putAll(merged);
      runProduction();
      models.putAll(proposed);
      write(driver.files());
    }
    if (!promote(random.nextInt(3) == 0 ? random.nextInt(25) : Driver.NEVER)
        && random.nextBoolean()) {
      promote(Driver.NEVER);
    }
    checkTested(driver.visible(this::isAtomic));
  }

  private void runProduction() {
    write(driver.files());
    story.add("production -> " + driver.run(Driver::everything, Driver.NEVER));
  }

  private void runEnvironment(Warehouse production, RunListener listener, LocalDateTime from) {
    try (Warehouse environment =
        production.beside(production.project().places().environment(NAME))) {
      Environment.prepare(environment, Optional.of(from), true, note -> {});
      Outcome outcome =
          new Runner(environment, listener, 1)
              .run(
                  Driver.everything(
                      production.project().models().stream().map(Node::ref).collect(toSet())),
                  Duration.ZERO)
              .outcome();
      story.add("environment from " + from + " -> " + outcome);
    }
  }

  /** Tells whether it came to an end. A refusal must change nothing. */
  private boolean promote(int killAt) {
    story.add("promote, killed at " + killAt);
    Map<String, List<String>> before = driver.visible(this::isAtomic);
    try {
      return driver.finishes(
          killAt,
          (production, listener) -> {
            List<?> taken = Environment.promote(production, NAME, false, listener);
            story.add("  -> " + taken);
            promotions += taken.isEmpty() ? 0 : 1;
          });
    } catch (GrainlineException refusal) {
      story.add("  -> " + refusal.getMessage());
      assertThat(refusal.outcome()).isEqualTo(Outcome.INVALID);
      assertThat(driver.visible(this::isAtomic)).isEqualTo(before);
      return true;
    }
  }
}
