package dev.grainline.materialization;

import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Pick;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How an input's partitions lie in the longer periods that they are merged into.
 *
 * @param all the input with no filter, since a filter does not move the end of a period
 * @param placing its column that tells the partitions apart
 * @param step the length of one of them
 * @param size the length of a period; nothing for one period of everything
 * @param range as far as the input goes; with no end, that is its newest partition with rows
 */
public record Periods(
    TimeSql time,
    String all,
    Column placing,
    PartitionSize step,
    Optional<PartitionSize> size,
    Interval range) {
  /** In the rows of {@link #joined}, how many partitions of the row's period have rows. */
  static final String STEPS = "__steps";

  /** A condition on the rows of {@link #joined}; for {@code CLOSING}, on any of the input's. */
  @Internal
  public String picks(Pick pick) {
    return switch (pick) {
      case CLOSING -> own() + " IN (" + closing() + ")";
      case LAST -> own() + " = __last";
      case FIRST -> own() + " = __first";
      case AVG -> "TRUE";
    };
  }

  /** The rows, each beside what is known of its period. */
  String joined(String rows) {
    String period =
        size.map(each -> time.partitionOf(placing.sql(), placing.type(), each, range)).orElse("0");
    List<String> items =
        List.of(
            period + " AS __period",
            "min(" + own() + ") AS __first",
            "max(" + own() + ") AS __last",
            "count(DISTINCT " + own() + ") AS " + STEPS);
    String periods = Sql.select(items, all + " AS input") + Sql.groupByFirst(1);
    return rows + "\nJOIN " + Sql.subquery(periods) + " AS periods ON __period = " + period;
  }

  private String own() {
    return time.partitionOf(placing.sql(), placing.type(), step, range);
  }

  private String closing() {
    if (!range.hasEnd()) {
      return "SELECT max(" + own() + ") FROM " + all + " AS input";
    }
    Stream<LocalDateTime> ends =
        size.map(each -> new Calendar(each, time.zone())).stream()
            .flatMap(calendar -> calendar.partitions(calendar.cover(range)).stream())
            .map(Interval::end)
            .filter(range.end()::isAfter);
    return Stream.concat(ends, Stream.of(range.end()))
        .map(end -> time.ds(end.minusSeconds(1), step))
        .collect(joining(", "));
  }
}
