package dev.grainline.cli;

import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aligned columns. Their widths come from the first rows, so that the rest can stream. */
final class TablePrinter implements RowPrinter {
  private static final int ROWS_MEASURED = 1000;

  /** A longer value is printed whole, but does not widen its column in every other row. */
  private static final int WIDEST_COLUMN = 80;

  private final Console console;
  private final List<List<String>> held = new ArrayList<>();
  private List<Column> columns = List.of();
  private int @Nullable [] widths;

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
    held.add(cells);
    if (widths != null || held.size() > ROWS_MEASURED) {
      finish();
    }
  }

  @Override
  public void finish() {
    if (widths == null) {
      widths = IntStream.range(0, columns.size()).map(this::measure).toArray();
      held.add(Math.min(1, held.size()), Arrays.stream(widths).mapToObj("-"::repeat).toList());
    }
    for (List<String> cells : held) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < cells.size(); i++) {
        line.add(
            columns.get(i).type().isNumeric()
                ? ScreenText.padLeft(cells.get(i), widths[i])
                : ScreenText.padRight(cells.get(i), i == cells.size() - 1 ? 0 : widths[i]));
      }
      console.println(line.toString());
    }
    held.clear();
  }

  private int measure(int column) {
    int widest = held.stream().mapToInt(row -> ScreenText.width(row.get(column))).max().orElse(0);
    return Math.min(widest, WIDEST_COLUMN);
  }
}
