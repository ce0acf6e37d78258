package dev.grainline.cli;

import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.util.List;

/** Prints a result as it arrives: the header, each row, then the end. */
interface RowPrinter {
  void header(List<Column> columns);

  void row(Row row);

  void finish();
}
