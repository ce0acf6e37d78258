package dev.grainline.engine;

import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A table's stored versions and files. */
public interface Storage {
  /** Whether earlier versions of a table can be restored. */
  boolean keepsVersions();

  /** The id of the table's present version, where versions are kept. */
  Optional<String> version(TableName table);

  /** Whether that version can still be restored. */
  boolean hasVersion(TableName table, String version);

  /** An earlier version, as a relation that can stand after FROM with an alias. */
  default String relation(TableName table, String version) {
    return "(SELECT * FROM " + table.sql() + " FOR VERSION AS OF " + Long.parseLong(version) + ")";
  }

  /**
   * Gives a version a name by which other tools can read it, in place of any other of that name.
   *
   * @return false if the engine cannot
   */
  default boolean tag(TableName table, String name, String version) {
    return false;
  }

  /** Takes such a name away, if the table has it. */
  default void untag(TableName table, String name) {}

  /** Makes an earlier version the present one, atomically. */
  void restore(TableName table, String version);

  /**
   * Rewrites fragmented files, and removes the versions and the orphan files that are older than
   * {@code keep}.
   */
  Compaction compact(TableName table, Duration keep);

  /** The same, but these versions stay however old they are, and perhaps those after them. */
  default Compaction compact(TableName table, Duration keep, Set<String> pinned) {
    return compact(table, keep);
  }

  /**
   * Deletes the files in a table's folder that none of its versions uses, as failed writes leave.
   * So do writes that are under way, so only files older than {@code age} go.
   */
  default void removeOrphans(TableName table, Duration age) {}

  /** Gives back the space of deleted rows, where the engine does that for the whole warehouse. */
  Optional<Sizes> reclaim();

  /** As {@link #reclaim()}, for an engine that has to be told which tables are Grainline's. */
  default Optional<Sizes> reclaim(Supplier<List<TableName>> tables) {
    return reclaim();
  }

  /** Where deleted rows can still be found after {@link #reclaim}, other than in versions. */
  default Optional<String> remains() {
    return Optional.empty();
  }

  /** The bytes that a warehouse took before and after. */
  record Sizes(long before, long after) {}

  /** What compacting a table did; all zero where a table has no files of its own. */
  record Compaction(long filesBefore, long filesAfter, long versionsExpired) {}
}
