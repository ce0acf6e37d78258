package dev.grainline.engine;

import dev.grainline.sql.TableName;
import java.util.function.LongSupplier;

/**
 * Writes that no other session sees until they are published: stage, audit, publish, commit.
 *
 * <p>An engine with transactions does all of it in one, together with whatever else the session
 * runs meanwhile. One without makes each write visible, atomically, in {@link #publish}, and the
 * session's other statements take effect as they run. Closing without committing discards what is
 * staged; after a failed statement that is all that can be done.
 */
public interface Publication extends AutoCloseable {
  /** Computes the rows aside. A table is written at most once in a publication. */
  Staged stage(Write write);

  /** Whether all of it takes effect at once, together with the session's other statements. */
  default boolean isTransaction() {
    return !copiesStaged();
  }

  /** Whether publishing writes the staged rows a second time. */
  default boolean copiesStaged() {
    return false;
  }

  /**
   * Stages rows that nothing reads before they are published. An engine that would copy them may
   * put their query off until {@link #publish}, which can then fail as staging does, with nothing
   * written.
   *
   * @return how many rows were written, to be asked after they are published
   */
  default LongSupplier stageUnread(Write write) {
    long count = stage(write).count();
    return () -> count;
  }

  /**
   * Arranges for {@code finished}, a table in the same schema, to take the place of {@code table},
   * which may be a view, or missing.
   */
  void swap(TableName finished, TableName table, Layout layout);

  /** Applies the writes and swaps, in order. */
  void publish();

  void commit();

  @Override
  void close();

  /**
   * What a write will publish, as relations that this session can put after FROM with an alias.
   *
   * @param rows the written rows
   * @param table the whole table as it will be
   * @param count how many rows were written
   */
  record Staged(String rows, String table, long count) {}
}
