package dev.grainline.aggregate;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Numbers the partitions of a range, and those before it, by how far they lie before its last.
 *
 * @param partition the column that holds a row's partition
 * @param length how many partitions the range has
 */
record PartitionOffsets(
    TimeSql time, Calendar calendar, Interval range, Column partition, int length) {
  /** Beyond this many, parsing a list of partitions takes longer than computing them. */
  private static final int MOST_SPELLED = 63;

  static PartitionOffsets of(TimeSql time, PartitionSize size, Interval range, Column partition) {
    Calendar calendar = new Calendar(size, time.zone());
    return new PartitionOffsets(time, calendar, range, partition, (int) calendar.count(range));
  }

  /** The age of a row, which is at most {@code lookback} partitions before the range. */
  String ofRow(int lookback) {
    StringBuilder age =
        new StringBuilder(
            time.dialect().partitionsBetween(calendar.size(), partition.sql(), ds(0)));
    Interval read = new Interval(calendar.plus(range.start(), -lookback), range.end());
    for (LocalDateTime skipped : calendar.skippedHours(read)) {
      age.append(
          " - CASE WHEN "
              + partition.sql()
              + " < "
              + Sql.timestamp(skipped)
              + " THEN 1 ELSE 0 END");
    }
    return age.toString();
  }

  /** An array of the {@code count} newest partitions, by age. */
  String newest(int count) {
    return time.dialect().array(IntStream.range(0, count).mapToObj(this::ds).toList());
  }

  /** A relation of the range's partitions and their ages, oldest first. */
  String relation() {
    String name = " AS calendar (" + partition.sql() + ", __age)";
    if (length <= MOST_SPELLED || !calendar.skippedHours(range).isEmpty()) {
      List<Interval> all = calendar.partitions(range);
      return IntStream.range(0, length)
          .mapToObj(
              i ->
                  "("
                      + time.ds(all.get(i).start(), calendar.size())
                      + ", "
                      + (length - 1 - i)
                      + ")")
          .collect(joining(", ", "(VALUES ", ")" + name));
    }
    Dialect dialect = time.dialect();
    String step =
        switch (calendar.size()) {
          case HOUR -> "'1' HOUR";
          case DAY -> "'1' DAY";
          case WEEK -> "'7' DAY";
          case MONTH -> "'1' MONTH";
          case YEAR -> "'1' YEAR";
        };
    String start = dialect.cast(ds(length - 1) + " + __steps * INTERVAL " + step, partition.type());
    return "(SELECT %s, %s - __steps FROM %s)%s"
        .formatted(start, length - 1, dialect.numbers(0, length - 1L, "__steps"), name);
  }

  /** The partition of an age, as a literal. */
  String ds(int age) {
    return time.ds(calendar.plus(range.end(), -1L - age), calendar.size());
  }
}
