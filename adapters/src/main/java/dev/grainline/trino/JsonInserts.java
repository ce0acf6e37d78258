package dev.grainline.trino;

import com.google.gson.JsonArray;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.jdbc.TableSql;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * The INSERT statements that load rows. Each carries its rows as one JSON literal, which Trino
 * reads some forty times faster than VALUES, and stays under the cap on a statement's length.
 */
final class JsonInserts implements Iterator<String> {
  private static final int LONGEST_STATEMENT = 990_000;
  private static final Wire WIRE = new Wire(TrinoDialect.INSTANCE, TrinoPrimitives.INSTANCE);

  private final TableName table;
  private final List<Column> columns;
  private final Iterator<Row> rows;
  private final String head;
  private String pending = "";

  JsonInserts(TableName table, List<Column> columns, Iterator<Row> rows) {
    this.table = table;
    this.columns = columns;
    this.rows = rows;
    List<String> values =
        IntStream.range(0, columns.size())
            .mapToObj(i -> WIRE.decode("cells[" + (i + 1) + "]", columns.get(i).type()))
            .toList();
    this.head = TableSql.insert(table, columns, Sql.select(values, "UNNEST(CAST(json_parse('["));
  }

  @Override
  public boolean hasNext() {
    return !pending.isEmpty() || rows.hasNext();
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    StringJoiner statement =
        new StringJoiner(",", head, "]') AS array(array(varchar)))) AS loaded (cells)");
    int empty = statement.length();
    while (hasNext()) {
      pending = pending.isEmpty() ? json(rows.next()) : pending;
      if (statement.length() + pending.length() > LONGEST_STATEMENT) {
        if (statement.length() > empty) {
          break;
        }
        throw new EngineException(
            EngineException.Fault.DATA,
            "a row for %s has %s characters, and a statement on Trino holds under a million; load it into the warehouse by other means, and read it with table:"
                .formatted(table, pending.length()),
            head,
            null);
      }
      statement.add(pending);
      pending = "";
    }
    return statement.toString();
  }

  private String json(Row row) {
    JsonArray cells = new JsonArray(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.get(i);
      cells.add(
          value == null
              ? JsonNull.INSTANCE
              : new JsonPrimitive(Wire.encode(value, columns.get(i).type())));
    }
    return cells.toString().replace("'", "\\u0027");
  }
}
