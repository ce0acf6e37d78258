package dev.grainline.materialization;

import dev.grainline.engine.TimeSql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.ZoneId;
import java.util.Optional;

/**
 * How a relation lies in time.
 *
 * @param time the column that places its rows
 * @param size its partition size, or for a view or table the one that its {@code ds} came with
 * @param extent from its start to its end, which need not be partition boundaries
 * @param isFromTimedData whether it is timed, or built from something that is
 */
public record Timing(
    Form form,
    Optional<String> time,
    Optional<PartitionSize> size,
    Interval extent,
    ZoneId zone,
    boolean isFromTimedData) {

  /** What is stored. */
  public enum Form {
    SOURCE,
    VIEW,
    TABLE,
    /** A table with a {@code ds} column. */
    PARTITIONED,
    /** A table of versions, which advances by partitions. */
    VERSIONS,
    /** The current rows of a table of versions. */
    CURRENT
  }

  /** Its partitions, if it is built a partition at a time. */
  public Optional<Calendar> calendar() {
    return form == Form.PARTITIONED || keepsVersions()
        ? size.map(each -> new Calendar(each, zone))
        : Optional.empty();
  }

  public boolean keepsVersions() {
    return form == Form.VERSIONS || form == Form.CURRENT;
  }

  public boolean isTimed() {
    return time.isPresent() || form == Form.PARTITIONED;
  }

  /** The column by which a timed relation is cut. */
  public String timeColumn() {
    return time.orElse(TimeSql.DS);
  }

  /** All the partitions that it can have. */
  public Interval span() {
    return calendar().map(calendar -> calendar.cover(extent)).orElse(extent);
  }
}
