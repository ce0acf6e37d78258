package dev.grainline.ingest;

import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.function.Consumer;

/** Finds the times at which a relation's rows changed. */
public final class Digests {
  private Digests() {}

  public static void compare(
      Session session,
      TableName digestTable,
      String relation,
      Column time,
      ZoneId zone,
      Consumer<IntervalSet> changing) {
    throw new UnsupportedOperationException();
  }

  /** What {@link #compare} would report; nothing is stored. */
  public static IntervalSet changed(
      Session session, TableName digestTable, String relation, Column time, ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
