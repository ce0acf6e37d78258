package dev.grainline.engine;

import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.List;

/**
 * Rows for a table, and which of its rows they replace. The table is created if it is missing;
 * otherwise, unless all of it is replaced, it has at least these columns, and any others are NULL.
 *
 * @param selects queries whose rows, together, are written; each gives exactly {@code columns}, in
 *     that order, with values that can be stored in those types. None means no rows. They may read
 *     the table itself, and the first then sees it as it was before this write
 */
public record Write(
    TableName table, List<Column> columns, Layout layout, Scope scope, List<String> selects) {

  /** The rows that a write replaces. */
  public sealed interface Scope {}

  /** The whole table or view, columns included. */
  public record Whole() implements Scope {}

  /**
   * The rows that meet a condition, which all written rows meet too.
   *
   * @param column the only column that the condition names; it is never NULL
   * @param readsReplaced whether the queries read the rows that they replace; if not, an engine may
   *     remove those rows first
   * @param isOneValue whether only one value of the column meets the condition
   */
  public record Slice(String column, String condition, boolean readsReplaced, boolean isOneValue)
      implements Scope {
    public Slice(String column, String condition, boolean readsReplaced) {
      this(column, condition, readsReplaced, false);
    }
  }
}
