package dev.grainline.plan;

import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import java.util.Optional;

/**
 * Why a partition that is wanted cannot be built.
 *
 * @param input what it waits for; nothing if that is the clock
 */
public record Obstacle(Cause cause, Optional<Ref> input, Interval partition) {
  /** What is wrong with the input. */
  public enum Cause {
    NOT_READY,
    /** It failed, is stale, or has not been built. */
    TROUBLED,
    /** Its rows have expired for good. */
    LOST
  }
}
