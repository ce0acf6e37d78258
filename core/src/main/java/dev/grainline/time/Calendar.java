package dev.grainline.time;

import static java.util.stream.Collectors.joining;

import dev.grainline.time.internal.ZoneClock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;

/**
 * The partitions of one size in one zone.
 *
 * <p>An hour that the clocks skip is joined to the next: where 02:00 does not exist, the partition
 * named 03:00 is the interval from 02:00 to 04:00. So partitions tile wall-clock time with no hole,
 * and only {@link #ds} tells a partition's name from its start.
 */
public record Calendar(PartitionSize size, ZoneId zone) {
  private static final int MOST_RANGES_DESCRIBED = 4;

  /** The start of the partition that holds {@code time}. */
  public LocalDateTime floor(LocalDateTime time) {
    LocalDateTime start = size.truncate(time);
    while (isSkipped(start.minusHours(1))) {
      start = start.minusHours(1);
    }
    return start;
  }

  /** The first boundary at or after {@code time}. */
  public LocalDateTime ceiling(LocalDateTime time) {
    Interval partition = partitionAt(time);
    return partition.start().equals(time) ? time : partition.end();
  }

  public Interval partitionAt(LocalDateTime time) {
    LocalDateTime start = floor(time);
    return new Interval(start, ds(start).plus(1, size.unit()));
  }

  /** The value of {@code ds} in the partition that holds {@code time}. */
  public LocalDateTime ds(LocalDateTime time) {
    LocalDateTime name = size.truncate(time);
    while (isSkipped(name)) {
      name = name.plusHours(1);
    }
    return name;
  }

  /** The boundary that is {@code count} partitions after, or if negative before, a boundary. */
  public LocalDateTime plus(LocalDateTime boundary, long count) {
    if (size != PartitionSize.HOUR) {
      return Interval.clamp(boundary.plus(count, size.unit()));
    }
    LocalDateTime time = boundary;
    for (long step = 0; step < Math.abs(count); step++) {
      time = count > 0 ? partitionAt(time).end() : floor(time.minusHours(1));
    }
    return time;
  }

  /** The partitions that overlap the interval. */
  public Interval cover(Interval interval) {
    return interval.isEmpty()
        ? interval
        : new Interval(floor(interval.start()), ceiling(interval.end()));
  }

  public IntervalSet cover(IntervalSet times) {
    return times.map(this::cover);
  }

  /** The partitions that lie wholly inside the set. */
  public IntervalSet within(IntervalSet times) {
    return times.map(interval -> new Interval(ceiling(interval.start()), floor(interval.end())));
  }

  /** Each partition of a range of whole partitions, in order. */
  public List<Interval> partitions(Interval range) {
    List<Interval> partitions = new ArrayList<>();
    for (LocalDateTime time = range.start(); time.isBefore(range.end()); ) {
      Interval partition = partitionAt(time);
      partitions.add(partition);
      time = partition.end();
    }
    return partitions;
  }

  public long count(Interval range) {
    return range.isEmpty()
        ? 0
        : size.unit().between(range.start(), range.end()) - skippedHours(range).size();
  }

  public long count(IntervalSet ranges) {
    return ranges.intervals().stream().mapToLong(this::count).sum();
  }

  /** The hours in the range that are no partition; none unless partitions are hours. */
  public List<LocalDateTime> skippedHours(Interval range) {
    List<LocalDateTime> hours = new ArrayList<>();
    if (size != PartitionSize.HOUR) {
      return hours;
    }
    ZoneRules rules = ZoneClock.of(zone).rules();
    Instant from = range.start().minusDays(2).toInstant(ZoneOffset.UTC);
    for (ZoneOffsetTransition change = rules.nextTransition(from);
        change != null && change.getDateTimeBefore().isBefore(range.end());
        change = rules.nextTransition(change.getInstant())) {
      for (LocalDateTime hour = size.truncate(change.getDateTimeBefore());
          hour.isBefore(change.getDateTimeAfter());
          hour = hour.plusHours(1)) {
        if (range.contains(hour) && isSkipped(hour)) {
          hours.add(hour);
        }
      }
    }
    return hours;
  }

  /** The name of the partition that holds {@code time}: {@code 2024-01-31}, or with an hour. */
  public String name(LocalDateTime time) {
    String text = ds(time).toString();
    return text.substring(0, text.indexOf('T') + (size == PartitionSize.HOUR ? 3 : 0));
  }

  /** Names the partitions for a message: {@code 2024-01-01..2024-01-05, 2024-01-09}. */
  public String describe(IntervalSet ranges) {
    int more = ranges.intervals().size() - MOST_RANGES_DESCRIBED;
    return ranges.intervals().stream()
            .limit(MOST_RANGES_DESCRIBED)
            .map(this::describe)
            .collect(joining(", "))
        + (more > 0 ? " and " + more + " more" : "");
  }

  public String describe(Interval range) {
    String first = name(range.start());
    String last = name(range.end().minusSeconds(1));
    return first.equals(last) ? first : first + ".." + last;
  }

  private boolean isSkipped(LocalDateTime hour) {
    if (size != PartitionSize.HOUR) {
      return false;
    }
    ZoneOffsetTransition change = ZoneClock.of(zone).rules().getTransition(hour);
    return change != null
        && change.isGap()
        && !change.getDateTimeAfter().isBefore(hour.plusHours(1));
  }
}
