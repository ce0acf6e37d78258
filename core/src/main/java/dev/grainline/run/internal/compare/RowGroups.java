package dev.grainline.run.internal.compare;

import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import java.util.List;

/** The groups of rows that are compared, each of which stands for some times. */
sealed interface RowGroups {
  /** A query of each group in a range: what tells it from the others, and then the aggregates. */
  String select(String aggregates, String relation, Interval range);

  Interval times(Row row);

  /** All rows as one. */
  record Whole() implements RowGroups {
    @Override
    public String select(String aggregates, String relation, Interval range) {
      return Sql.select(List.of("0", aggregates), relation + " AS t");
    }

    @Override
    public Interval times(Row row) {
      return Interval.ALL;
    }
  }

  /** By {@code ds}. */
  record Partitions(Calendar calendar, TimeSql time) implements RowGroups {
    @Override
    public String select(String aggregates, String relation, Interval range) {
      Column ds = TimeSql.dsColumn(calendar.size());
      return Sql.select(List.of(ds.sql(), aggregates), relation + " AS t")
          + Sql.where(time.within(ds, range))
          + Sql.groupByFirst(1);
    }

    @Override
    public Interval times(Row row) {
      return calendar.partitionAt(row.time(0));
    }
  }

  /** By the hour, or the day, of a time column. */
  record Hours(TimeBuckets buckets) implements RowGroups {
    @Override
    public String select(String aggregates, String relation, Interval range) {
      return buckets.select(aggregates, relation, range);
    }

    @Override
    public Interval times(Row row) {
      return TimeBuckets.group(TimeBuckets.time(row, 0), buckets.time().type());
    }
  }
}
