package dev.grainline.cli;

import dev.grainline.engine.Row;
import dev.grainline.engine.internal.CellText;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** An array of objects, one a line. */
final class JsonPrinter implements RowPrinter {
  private final Console console;
  private SqlType shape = new SqlType.RowOf(List.of());
  private boolean isEmpty = true;

  JsonPrinter(Console console) {
    this.console = console;
  }

  /** A repeated name is numbered, since readers keep only one value for a key. */
  @Override
  public void header(List<Column> columns) {
    Set<String> given = new HashSet<>(Column.names(columns));
    Set<String> used = new HashSet<>();
    List<Column> fields = new ArrayList<>();
    for (Column column : columns) {
      String key = column.name();
      for (int n = 2; used.contains(key) || (n > 2 && given.contains(key)); n++) {
        key = column.name() + "_" + n;
      }
      used.add(key);
      fields.add(new Column(key, column.type()));
    }
    shape = new SqlType.RowOf(fields);
  }

  @Override
  public void row(Row row) {
    console.print((isEmpty ? "[\n" : ",\n") + console.safe(CellText.json(row, shape)));
    isEmpty = false;
  }

  @Override
  public void finish() {
    console.println(isEmpty ? "[]" : "\n]");
  }
}
