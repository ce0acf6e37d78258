package dev.grainline.ingest.internal.format;

import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Gives each cell of a header a column of its own, also one that is blank or repeated. */
final class ColumnNames {
  private final DataFile file;
  private final long line;
  private final Headers headers;
  private final List<String> warnings;
  private final List<Column> columns = new ArrayList<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> copies = new HashMap<>();

  ColumnNames(DataFile file, long line, Headers headers, List<String> warnings) {
    this.file = file;
    this.line = line;
    this.headers = headers;
    this.warnings = warnings;
  }

  /** A declared column could mean either of two equal headers, unless the other is declared too. */
  void add(String cell) {
    String header = headers.column(cell).isEmpty() ? "column_" + (columns.size() + 1) : cell;
    String base = headers.column(header);
    String name = base;
    while (!taken.add(name.toLowerCase(Locale.ROOT))) {
      String numbered = base + "_" + (copies.merge(base, 1, Integer::sum) + 1);
      if (headers.isDeclared(header) && !headers.isDeclared(numbered)) {
        throw file.failure(
            line,
            "two headers stand for the column \"" + base + "\"",
            "declare the later one too, as %s; or rename one, or take it out of the column's aliases"
                .formatted(numbered));
      }
      name = headers.column(numbered);
    }
    if (!name.equals(base) && !headers.isDeclared(name)) {
      warnings.add(file.name() + ": the header \"" + cell + "\" is repeated, and read as " + name);
    }
    columns.add(new Column(name, SqlType.Simple.VARCHAR));
  }

  List<Column> columns() {
    return columns;
  }
}
