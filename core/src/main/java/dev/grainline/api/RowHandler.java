package dev.grainline.api;

import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.util.List;

/** Takes a query's result as it arrives, on the thread that asked for it. */
@FunctionalInterface
public interface RowHandler {
  /** Takes the columns, once, before any row. */
  default void header(List<Column> columns) {}

  /** Takes one row, which it may keep. */
  void row(Row row);
}
