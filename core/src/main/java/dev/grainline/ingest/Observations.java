package dev.grainline.ingest;

import dev.grainline.engine.Session;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.ZoneId;
import java.util.Optional;

/** What an untimed input held, period by period. */
public final class Observations {
  private Observations() {}

  public static void record(
      Session session,
      TableName table,
      String relation,
      Interval partition,
      PartitionSize size,
      ZoneId zone,
      Runnable changing) {
    throw new UnsupportedOperationException();
  }

  /**
   * The observations to read, with {@code ds} in partitions of this size. Read this, not the table,
   * which has a column of its own.
   */
  public static Optional<String> relation(
      Session session, TableName table, PartitionSize size, ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
