package dev.grainline.engine;

import dev.grainline.model.Places;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;

/**
 * What a command asks of a target.
 *
 * @param projectDirectory what relative paths start from
 * @param zone the sessions' time zone
 * @param places where the lease and staging tables go
 * @param runId names this run in tags and staging tables; letters, digits and underscores
 * @param patience how long to wait for another run to let go of the target
 */
public record Access(
    Mode mode, Path projectDirectory, ZoneId zone, Places places, String runId, Duration patience) {

  /** How the target is used. */
  public enum Mode {
    /** Queries only. Nothing is created, not even an empty warehouse, and no lease is taken. */
    READ,
    /** Holds the target against other runs, and clears what a dead run left staged. */
    WRITE,
    /** A private, empty warehouse on the same engine that is gone after closing. */
    SCRATCH
  }
}
