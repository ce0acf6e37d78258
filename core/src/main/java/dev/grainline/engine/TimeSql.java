package dev.grainline.engine;

import static java.util.stream.Collectors.joining;

import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.internal.ZoneClock;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Places a time column's values in wall-clock intervals and in partitions. */
public record TimeSql(Dialect dialect, ZoneId zone) {
  /** The column that names a row's partition. */
  public static final String DS = "ds";

  public static Column dsColumn(PartitionSize size) {
    return new Column(
        DS, size == PartitionSize.HOUR ? SqlType.Simple.TIMESTAMP : SqlType.Simple.DATE);
  }

  /** The value of {@code ds} in the partition that holds {@code time}. */
  public String ds(LocalDateTime time, PartitionSize size) {
    return boundary(new Calendar(size, zone).ds(time), dsColumn(size).type());
  }

  /** The first value of {@code type} at or after a wall-clock time. */
  public String boundary(LocalDateTime time, SqlType type) {
    if (type == SqlType.Simple.DATE) {
      return Sql.date(new Calendar(PartitionSize.DAY, zone).ceiling(time).toLocalDate());
    }
    return type == SqlType.Simple.TIMESTAMPTZ
        ? dialect.instant(ZoneClock.of(zone).first(time))
        : Sql.timestamp(time);
  }

  /**
   * A condition that the clocks show a time in the interval at the value. It compares the bare
   * value, so it prunes.
   */
  public String within(String value, SqlType type, Interval interval) {
    List<String> bounds = new ArrayList<>();
    if (interval.hasStart()) {
      bounds.add(from(value, type, interval.start()));
    }
    if (interval.hasEnd()) {
      bounds.add(until(value, type, interval.end()));
    }
    return Sql.and(bounds);
  }

  public String within(Column column, Interval interval) {
    return within(column.sql(), column.type(), interval);
  }

  /** A condition that the column is in one of some intervals. */
  @Internal
  public String withinAny(Column column, List<Interval> intervals) {
    return intervals.isEmpty()
        ? "FALSE"
        : intervals.stream()
            .map(range -> "(" + within(column, range) + ")")
            .collect(joining(" OR ", "(", ")"));
  }

  private String from(String value, SqlType type, LocalDateTime start) {
    if (type == SqlType.Simple.TIMESTAMPTZ && isLeftToTheEngine(start)) {
      return "%s >= %s AND %s >= %s"
          .formatted(
              value,
              dialect.instant(start.toInstant(ZoneOffset.MAX)),
              wallClock(value, type),
              Sql.timestamp(start));
    }
    return value + " >= " + boundary(start, type);
  }

  private String until(String value, SqlType type, LocalDateTime end) {
    if (type == SqlType.Simple.TIMESTAMPTZ && isLeftToTheEngine(end)) {
      return "%s < %s AND %s < %s"
          .formatted(
              value,
              dialect.instant(end.toInstant(ZoneOffset.MIN)),
              wallClock(value, type),
              Sql.timestamp(end));
    }
    return value + " < " + boundary(end, type);
  }

  /**
   * Whether no one instant is known to divide the values at a time: the engine has not been asked
   * for its rules, or the clocks pass that time twice.
   */
  private boolean isLeftToTheEngine(LocalDateTime time) {
    return !ZoneClock.isSettled(zone) || ZoneClock.of(zone).fallsBackAcross(time).isPresent();
  }

  /** The value as the project's clocks show it: a date or a timestamp. */
  public String wallClock(String value, SqlType type) {
    return type == SqlType.Simple.TIMESTAMPTZ ? dialect.wallClock(value, zone) : value;
  }

  /**
   * The {@code ds} of the partition that holds the value, which is known to be in {@code range}.
   */
  public String partitionOf(String value, SqlType type, PartitionSize size, Interval range) {
    SqlType ds = dsColumn(size).type();
    String wall = wallClock(value, type);
    if (size == PartitionSize.DAY) {
      return type == ds ? value : dialect.cast(wall, ds);
    }
    boolean needsClock = size == PartitionSize.HOUR && type == SqlType.Simple.DATE;
    String start =
        dialect.cast(dialect.truncate(size, needsClock ? dialect.cast(wall, ds) : wall), ds);
    List<LocalDateTime> skipped =
        type == SqlType.Simple.TIMESTAMPTZ || !range.hasEnd()
            ? List.of()
            : new Calendar(size, zone).skippedHours(range);
    if (skipped.isEmpty()) {
      return start;
    }
    return skipped.stream()
        .map(hour -> " WHEN " + Sql.timestamp(hour) + " THEN " + ds(hour, size))
        .collect(joining("", "CASE " + start, " ELSE " + start + " END"));
  }

  /**
   * The {@code ds} of the latest partition that the clocks had reached at the value. Unlike {@link
   * #partitionOf}, it never runs backwards where they fall back across a boundary.
   */
  @Internal
  public String partitionReached(String value, SqlType type, PartitionSize size, Interval range) {
    String own = partitionOf(value, type, size, range);
    if (type != SqlType.Simple.TIMESTAMPTZ) {
      return own;
    }
    ZoneClock clock = ZoneClock.of(zone);
    String repeated =
        new Calendar(size, zone)
            .partitions(range).stream()
                .flatMap(partition -> clock.fallsBackAcross(partition.start()).stream())
                .distinct()
                .map(
                    change ->
                        " WHEN %1$s >= %2$s AND %1$s < %3$s THEN %4$s"
                            .formatted(
                                value,
                                dialect.instant(change.getInstant()),
                                dialect.instant(change.getInstant().minus(change.getDuration())),
                                ds(change.getDateTimeBefore().minusSeconds(1), size)))
                .collect(joining());
    return repeated.isEmpty() ? own : "CASE" + repeated + " ELSE " + own + " END";
  }

  /** A relation {@code calendar} with a row for each partition of a range: its {@code ds}. */
  public String calendar(Interval range, PartitionSize size) {
    return new Calendar(size, zone)
        .partitions(range).stream()
            .map(partition -> "(" + ds(partition.start(), size) + ")")
            .collect(joining(", ", "(VALUES ", ") AS calendar (ds)"));
  }
}
