package dev.grainline.ingest.internal.file;

import dev.grainline.engine.Row;
import dev.grainline.ingest.internal.format.JsonValues;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.internal.ZoneClock;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the hours (or days) whose rows differ between two sets of rows, in whatever order and files
 * they come, by adding the hashes of the new rows and subtracting those of the old.
 */
final class ChangedBuckets {
  private static final long UNDATED = Long.MAX_VALUE;
  private static final long SECONDS_IN_HOUR = 3600;

  private final List<Column> columns;
  private final int time;
  private final SqlType timeType;
  private final ZoneClock clock;
  private final boolean compares;
  private final Map<Long, Group> groups = new HashMap<>();

  private static final class Group {
    long balance;
    long hashes;
    long added;
  }

  /**
   * Starts a balance of rows that begin with these columns.
   *
   * @param compares whether any rows will be subtracted
   */
  ChangedBuckets(List<Column> columns, Optional<Column> time, ZoneId zone, boolean compares) {
    this.columns = columns;
    this.time = time.map(columns::indexOf).orElse(-1);
    this.timeType = time.map(Column::type).orElse(SqlType.Simple.DATE);
    this.clock = ZoneClock.of(zone);
    this.compares = compares;
  }

  /** Adds a new row, and gives its wall-clock time. */
  @Nullable LocalDateTime add(Row row, boolean isRejected) {
    LocalDateTime at = wallClock(row);
    Group group = group(at);
    group.balance++;
    group.hashes += compares ? hash(row, isRejected) : 0;
    group.added += isRejected ? 0 : 1;
    return at;
  }

  /** Adds good rows of one hour or day, whose values are not compared here. */
  void add(@Nullable LocalDateTime at, long rows) {
    Group group = group(at);
    group.balance += rows;
    group.added += rows;
  }

  void subtract(Row row, boolean isRejected) {
    Group group = group(wallClock(row));
    group.balance--;
    group.hashes -= hash(row, isRejected);
  }

  /** The times whose rows differ; with no time column, all or none. */
  IntervalSet changed() {
    List<Interval> changed = new ArrayList<>();
    groups.forEach(
        (hour, group) -> {
          if (group.balance != 0 || group.hashes != 0) {
            changed.add(time < 0 ? Interval.ALL : interval(hour));
          }
        });
    return IntervalSet.of(changed);
  }

  /** How many good rows were added, by hour or day. */
  Map<Interval, Long> added() {
    Map<Interval, Long> counts = new HashMap<>();
    groups.forEach((hour, group) -> counts.merge(interval(hour), group.added, Long::sum));
    return counts;
  }

  private Interval interval(long hour) {
    return TimeBuckets.group(
        hour == UNDATED
            ? Optional.empty()
            : Optional.of(LocalDateTime.ofEpochSecond(hour * SECONDS_IN_HOUR, 0, ZoneOffset.UTC)),
        timeType);
  }

  private Group group(@Nullable LocalDateTime at) {
    long hour =
        at == null ? UNDATED : Math.floorDiv(at.toEpochSecond(ZoneOffset.UTC), SECONDS_IN_HOUR);
    return groups.computeIfAbsent(hour, unused -> new Group());
  }

  private @Nullable LocalDateTime wallClock(Row row) {
    if (time < 0 || row.isNull(time)) {
      return null;
    }
    return row.get(time) instanceof OffsetDateTime zoned
        ? clock.wall(zoned.toInstant())
        : row.time(time);
  }

  private long hash(Row row, boolean isRejected) {
    return mix(hash(row, columns) + (isRejected ? 1 : 0));
  }

  private static long hash(Row row, List<Column> fields) {
    long hash = 1;
    for (int at = 0; at < fields.size(); at++) {
      hash = then(hash, hash(row.get(at), fields.get(at).type()));
    }
    return hash;
  }

  private static long then(long hash, long next) {
    return mix(mix(hash) + next);
  }

  private static long hash(@Nullable Object value, SqlType type) {
    if (value == null) {
      return 0x9E3779B97F4A7C15L;
    }
    if (value instanceof Long number) {
      return mix(number);
    }
    if (value instanceof Double real) {
      return mix(Double.doubleToLongBits(real));
    }
    if (value instanceof LocalDate date) {
      return mix(date.toEpochDay());
    }
    if (value instanceof Temporal time) {
      Instant instant =
          time instanceof LocalDateTime local
              ? local.toInstant(ZoneOffset.UTC)
              : Instant.from(time);
      return mix(mix(instant.getEpochSecond()) + instant.getNano());
    }
    if (value instanceof Row row && type instanceof SqlType.RowOf shape) {
      return hash(row, shape.fields());
    }
    if (value instanceof List<?> items && type instanceof SqlType.ArrayOf array) {
      return items.stream()
          .mapToLong(item -> hash(item, array.element()))
          .reduce(1, ChangedBuckets::then);
    }
    if (value instanceof Map<?, ?> map && type instanceof SqlType.MapOf pair) {
      return map.entrySet().stream()
          .mapToLong(
              entry -> then(hash(entry.getKey(), pair.key()), hash(entry.getValue(), pair.value())))
          .sum();
    }
    String text =
        value instanceof BigDecimal number
            ? number.stripTrailingZeros().toString()
            : type == SqlType.Simple.JSON ? JsonValues.sorted(value.toString()) : value.toString();
    long hash = text.length();
    for (int at = 0; at < text.length(); at++) {
      hash = mix(hash + text.charAt(at));
    }
    return hash;
  }

  /** The finalizer of SplitMix64. */
  private static long mix(long value) {
    long bits = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
