package dev.grainline.iceberg.internal;

import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The statements by which one engine keeps a {@link Lease}. */
public interface LeaseViews {
  /** Creates a view with a note, and its schema if that is missing. */
  void putUp(TableName marker, String note);

  /** Changes a view's note; false if the view has gone. */
  boolean renew(TableName marker, String note);

  /** Text that holds a view's note, if it can be read at all; nothing if the view has gone. */
  Optional<String> note(TableName marker);

  /** Creates or replaces a view of one text, and its schema if that is missing. */
  void write(TableName view, String text);

  /** That text; nothing if the view has gone. */
  Optional<String> read(TableName view);

  void takeDown(TableName view);

  /**
   * What the schema of a run's own marker holds now.
   *
   * @param isUp whether the marker is there, so that a listing without it is not to be trusted
   */
  List<TableName> beside(TableName marker, boolean isUp);

  /** Drops a table, if it can. One that stays is in nobody's way, and the next run tries again. */
  void discard(TableName table);

  /**
   * Makes sure that nothing that a holder has begun can still be published.
   *
   * @param schemas those in which it may have staged rows
   * @return false if one of its statements still runs after that much patience
   */
  boolean evict(LeaseOwner owner, Set<String> schemas, Duration patience);
}
