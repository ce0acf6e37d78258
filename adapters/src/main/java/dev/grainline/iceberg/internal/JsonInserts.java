package dev.grainline.iceberg.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonNull;
import com.google.gson.JsonPrimitive;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.jdbc.PortableDialect;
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
 * The INSERT statements that load rows. Each carries its rows as one JSON literal, which engines
 * read many times faster than VALUES, and stays under the cap on a statement's length.
 */
public final class JsonInserts implements Iterator<String> {
  /**
   * How one engine reads the literal.
   *
   * @param before with {@code after}, what goes around it to give a relation of one column, {@code
   *     cells}
   * @param longest how many characters a statement may have
   */
  public record Form(PortableDialect dialect, String before, String after, int longest) {}

  private final Form form;
  private final TableName table;
  private final List<Column> columns;
  private final Iterator<Row> rows;
  private final String head;
  private String pending = "";

  public JsonInserts(Form form, TableName table, List<Column> columns, Iterator<Row> rows) {
    this.form = form;
    this.table = table;
    this.columns = columns;
    this.rows = rows;
    Wire wire = new Wire(form.dialect(), form.dialect().primitives());
    List<String> values =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    wire.decode(
                        form.dialect().element("cells", Integer.toString(i + 1)),
                        columns.get(i).type()))
            .toList();
    this.head = TableSql.insert(table, columns, Sql.select(values, form.before() + "'["));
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
    StringJoiner statement = new StringJoiner(",", head, "]'" + form.after());
    int empty = statement.length();
    while (hasNext()) {
      pending = pending.isEmpty() ? json(rows.next()) : pending;
      if (statement.length() + pending.length() > form.longest()) {
        if (statement.length() > empty) {
          break;
        }
        throw new EngineException(
            EngineException.Fault.DATA,
            "a row for %s has %s characters, and a statement on this engine holds under %s; load it into the warehouse by other means, and read it with table:"
                .formatted(table, pending.length(), form.longest()),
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
