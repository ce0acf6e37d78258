package dev.grainline.ingest.internal.table;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Groups rows by the hour of their time, or by its day if that is a date. */
public record TimeBuckets(Column time, TimeSql sql) {
  public TimeBuckets(Column time, Dialect dialect, ZoneId zone) {
    this(time, new TimeSql(dialect, zone));
  }

  /** The start of a row's group. */
  public String start() {
    return time.type() == SqlType.Simple.DATE
        ? time.sql()
        : sql.dialect().truncate(PartitionSize.HOUR, sql.wallClock(time.sql(), time.type()));
  }

  /** A query of each group's start, and an aggregate of its rows. */
  public String select(String aggregate, String relation, Interval range) {
    return Sql.select(List.of(start(), aggregate), relation + " AS t")
        + Sql.where(sql.within(time, range))
        + Sql.groupByFirst(1);
  }

  /** How many rows each group has. */
  public Map<Interval, Long> counts(Session session, String relation, Interval range) {
    Map<Interval, Long> counts = new HashMap<>();
    for (Row row : session.query(select("count(*)", relation, range))) {
      counts.merge(group(time(row, 0), time.type()), row.number(1), Long::sum);
    }
    return counts;
  }

  Optional<LocalDateTime> newest(Session session, String relation) {
    return time(
        session.query("SELECT max(" + time.sql() + ") FROM " + relation + " AS t").get(0), 0);
  }

  /**
   * The group that starts at a time; rows with no time, or one beyond all partitions, are undated.
   */
  public static Interval group(Optional<LocalDateTime> start, SqlType type) {
    return start
        .filter(Interval.ALL::contains)
        .map(at -> new Interval(at, type == SqlType.Simple.DATE ? at.plusDays(1) : at.plusHours(1)))
        .orElse(Interval.UNDATED);
  }

  public static Optional<LocalDateTime> time(Row row, int index) {
    return row.isNull(index) ? Optional.empty() : Optional.of(row.time(index));
  }
}
