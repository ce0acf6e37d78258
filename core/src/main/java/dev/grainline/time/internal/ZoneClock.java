package dev.grainline.time.internal;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;

/**
 * Converts between instants and a project's wall clock. Nothing else may: Java's own conversions
 * use Java's rules, and users' SQL uses the engine's.
 */
public record ZoneClock(ZoneRules rules) {
  /** The clock of a project's zone: its engine's, or Java's until an engine has been asked. */
  public static ZoneClock of(ZoneId zone) {
    ZoneRules own = zone.getRules();
    return new ZoneClock(own.isFixedOffset() ? own : AdoptedRules.of(zone).orElse(own));
  }

  /** Whether {@link #of} is known to agree with the engine. */
  public static boolean isSettled(ZoneId zone) {
    return isFixed(zone) || AdoptedRules.of(zone).isPresent();
  }

  /** Whether the zone is a plain offset, such as UTC, which has no rules to disagree on. */
  public static boolean isFixed(ZoneId zone) {
    return zone.getRules().isFixedOffset();
  }

  public OffsetDateTime at(Instant instant) {
    return instant.atOffset(rules.getOffset(instant));
  }

  public LocalDateTime wall(Instant instant) {
    return at(instant).toLocalDateTime();
  }

  /** The latest time that the clocks have shown by an instant; it never runs backwards. */
  public LocalDateTime reached(Instant instant) {
    LocalDateTime wall = wall(instant);
    ZoneOffsetTransition change = rules.getTransition(wall);
    return change == null || instant.isBefore(change.getInstant())
        ? wall
        : change.getDateTimeBefore().minusNanos(1);
  }

  /**
   * What a written time means: a repeated one, its first pass; a skipped one, by the old offset.
   */
  public OffsetDateTime read(LocalDateTime time) {
    return at(time.toInstant(rules.getOffset(time)));
  }

  /** The first instant at which the clocks show this time or a later one. */
  public Instant first(LocalDateTime time) {
    ZoneOffsetTransition change = rules.getTransition(time);
    return change != null && change.isGap()
        ? change.getInstant()
        : time.toInstant(rules.getOffset(time));
  }

  /** The change that takes the clocks back across a time that they have already reached. */
  public Optional<ZoneOffsetTransition> fallsBackAcross(LocalDateTime time) {
    return Optional.ofNullable(rules.getTransition(time))
        .filter(change -> change.isOverlap() && time.isAfter(change.getDateTimeAfter()));
  }
}
