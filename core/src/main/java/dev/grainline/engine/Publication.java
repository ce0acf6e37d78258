package dev.grainline.engine;

import dev.grainline.sql.TableName;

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
