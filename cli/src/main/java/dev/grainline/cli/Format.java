package dev.grainline.cli;

import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.Locale;

/** How rows are printed. */
enum Format {
  TABLE,
  CSV,
  JSON,
  MARKDOWN;

  RowPrinter printer(Console console) {
    return switch (this) {
      case TABLE -> new TablePrinter(console);
      case CSV -> new CsvPrinter(console);
      case JSON -> new JsonPrinter(console);
      case MARKDOWN -> new MarkdownPrinter(console);
    };
  }

  void print(Console console, List<Column> columns, List<Row> rows) {
    RowPrinter printer = printer(console);
    printer.header(columns);
    rows.forEach(printer::row);
    printer.finish();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
