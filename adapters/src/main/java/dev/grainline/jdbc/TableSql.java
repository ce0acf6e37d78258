package dev.grainline.jdbc;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Write;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;

/** Parts of the statements that create and fill tables. */
public final class TableSql {
  private TableSql() {}

  /** The quoted names, comma-separated. */
  public static String names(List<Column> columns) {
    return Sql.quoteAll(Column.names(columns));
  }

  /** The query's columns, whatever they are called, with the given names and types. */
  public static String typed(Dialect dialect, List<Column> columns, String select) {
    return Sql.select(
        columns.stream()
            .map(column -> dialect.cast(column.sql(), column.stored()) + " AS " + column.sql())
            .toList(),
        Sql.subquery(select) + " AS written (" + names(columns) + ")");
  }

  /** A query with these columns and no rows. */
  public static String noRows(Dialect dialect, List<Column> columns) {
    return columns.stream()
        .map(column -> "CAST(NULL AS " + dialect.type(column.stored()) + ") AS " + column.sql())
        .collect(joining(", ", "SELECT ", " WHERE FALSE"));
  }

  public static String insert(TableName table, List<Column> columns, String select) {
    return "INSERT INTO " + table.sql() + " (" + names(columns) + ")\n" + select;
  }

  /** One of a write's queries, {@link #typed} and in the order of its layout. */
  @Internal
  public static String ordered(Dialect dialect, Write write, String select) {
    List<String> order = new ArrayList<>();
    Layout layout = write.layout();
    if (!layout.comesInRuns() || !layout.sortBy().isEmpty()) {
      layout
          .timeColumn()
          .filter(column -> !isConstant(column, write.scope()))
          .ifPresent(column -> order.add(Sql.quote(column)));
    }
    layout.sortBy().forEach(each -> order.add(each.sql()));
    return typed(dialect, write.columns(), select)
        + (order.isEmpty() ? "" : "\nORDER BY " + String.join(", ", order));
  }

  private static boolean isConstant(String column, Write.Scope scope) {
    return scope instanceof Write.Slice slice
        && slice.isOneValue()
        && slice.column().equals(column);
  }
}
