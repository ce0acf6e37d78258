package dev.grainline.cli;

import dev.grainline.engine.Row;
import dev.grainline.engine.internal.CellText;
import dev.grainline.internal.TextTable;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Aligned columns. Their widths come from the first rows, so that the rest can stream. */
final class TablePrinter implements RowPrinter {
  private static final int ROWS_MEASURED = 1000;

  /** A longer value is printed whole, but does not widen its column in every other row. */
  private static final int WIDEST_COLUMN = 80;

  /** Fewer rows are measured when they are so long that holding them would take much memory. */
  private static final int CHARACTERS_MEASURED = 4_000_000;

  private final Console console;
  private final List<List<String>> held = new ArrayList<>();
  private List<Column> columns = List.of();
  private long characters;
  private @Nullable TextTable table;

  TablePrinter(Console console) {
    this.console = console;
  }

  @Override
  public void header(List<Column> columns) {
    this.columns = columns;
    held.add(columns.stream().map(column -> ScreenText.escape(column.name())).toList());
  }

  @Override
  public void row(Row row) {
    List<String> cells = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      cells.add(
          value == null ? "NULL" : ScreenText.escape(CellText.text(value, columns.get(i).type())));
    }
    if (table != null) {
      console.println(table.line(cells));
      return;
    }
    held.add(cells);
    characters += cells.stream().mapToLong(String::length).sum();
    if (held.size() > ROWS_MEASURED || characters > CHARACTERS_MEASURED) {
      finish();
    }
  }

  @Override
  public void finish() {
    if (table != null || held.isEmpty()) {
      return;
    }
    table = new TextTable(held, at -> columns.get(at).type().isNumeric(), WIDEST_COLUMN);
    console.println(table.line(held.get(0)));
    console.println(table.rule());
    held.stream().skip(1).map(table::line).forEach(console::println);
    held.clear();
  }
}
