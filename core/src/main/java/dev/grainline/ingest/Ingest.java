package dev.grainline.ingest;

import dev.grainline.engine.Adapter;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.internal.Internal;
import dev.grainline.model.Places;
import dev.grainline.time.internal.ZoneClock;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDateTime;
import java.time.ZoneId;

/**
 * What reading a project's sources needs to know.
 *
 * @param start the project's
 * @param embedded the engine that reads Parquet files
 */
public record Ingest(
    Path projectDirectory,
    Places places,
    ZoneId zone,
    LocalDateTime start,
    Clock clock,
    Adapter embedded,
    boolean targetIsEmbedded,
    @Internal Connections connections) {
  @Internal
  public Ingest {}

  /** For a project with no connections. */
  public Ingest(
      Path projectDirectory,
      Places places,
      ZoneId zone,
      LocalDateTime start,
      Clock clock,
      Adapter embedded,
      boolean targetIsEmbedded) {
    this(
        projectDirectory, places, zone, start, clock, embedded, targetIsEmbedded, Connections.NONE);
  }

  /** What the project's clocks show. */
  @Internal
  public LocalDateTime now() {
    return ZoneClock.of(zone).wall(clock.instant());
  }
}
