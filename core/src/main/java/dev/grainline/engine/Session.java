package dev.grainline.engine;

import dev.grainline.engine.internal.Advice;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * One connection. Every method throws {@link EngineException} when the engine refuses a statement.
 *
 * <p>Methods that create a table or view also create its schema. A column's type is the nearest
 * that every engine has: small integers as {@code int}, a sum of integers as {@code bigint}, any
 * float as {@code double}, any text and an untyped NULL as {@code varchar}. {@link Column#stored}
 * is the engine's own, in which tables are made.
 */
public interface Session extends AutoCloseable {
  Dialect dialect();

  /** Runs a statement, and tells how many rows it changed, where the engine gives such a count. */
  long execute(String statement);

  /** Runs a query, and hands over its columns and then each row as it arrives. */
  void stream(String select, Consumer<List<Column>> header, Consumer<Row> rows);

  /**
   * As {@link #stream}, for a result that may be larger than memory. The session must not be used
   * for anything else meanwhile, and the query may fail after some rows were handed over.
   */
  default void streamLarge(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    stream(select, header, rows);
  }

  /** Runs a query whose result is small. */
  default List<Row> query(String select) {
    List<Row> rows = new ArrayList<>();
    stream(select, columns -> {}, rows::add);
    return rows;
  }

  /** The columns of a query, which is checked and not run. */
  List<Column> describe(String select);

  /**
   * The columns of a table or view, or nothing if the engine has said that there is none of that
   * name. It throws if the catalog cannot tell. A view whose inputs are gone may have none.
   */
  Optional<List<Column>> columns(TableName table);

  /** Whether a table or view has this name, readable or not. It throws if that cannot be told. */
  default boolean exists(TableName table) {
    return columns(table).isPresent();
  }

  /**
   * The tables and views in a schema; none if there is no such schema. A catalog may leave some
   * out, so only {@link #exists} shows that a name is free.
   */
  List<TableName> tables(String schema);

  /** The names of the warehouse's schemas. A catalog may leave some out. */
  default List<String> schemas() {
    return query("SELECT DISTINCT schema_name FROM information_schema.schemata").stream()
        .map(row -> row.text(0))
        .toList();
  }

  /** Hears of the project, before any statement. */
  @Internal
  default void advise(Advice advice) {}

  /**
   * Has the rows that are written to a table from now on follow a layout, where tables keep one.
   */
  default void arrange(TableName table, Layout layout) {}

  /** Creates an empty table, unless it exists. */
  void create(TableName table, List<Column> columns, Layout layout);

  /** Creates a view in place of any view or table of that name. */
  void createView(TableName view, String select);

  /** Drops a table or view, if it exists. */
  void drop(TableName table);

  /** Drops a schema with all that is in it, if it exists. */
  void dropSchema(String schema);

  /** Gives a table a name, in any schema, that is free. */
  void rename(TableName from, TableName to);

  void addColumn(TableName table, Column column);

  /** Changes a column to a type that {@code SqlType.holds} its present one. */
  void widenColumn(TableName table, Column column);

  /**
   * Makes {@code grantees} the holders of a privilege, such as {@code select}.
   *
   * @return false if the engine, or its catalog, has no privileges
   */
  boolean grant(TableName table, String privilege, List<String> grantees);

  /**
   * Makes these the table's indexes, each a list of columns, beside those that the engine or a user
   * made. An engine without indexes does nothing.
   */
  default void index(TableName table, List<List<String>> indexes) {}

  /**
   * Sets the comments of a table or view and of its columns, on an engine that keeps them.
   *
   * @param columns by name; a text that is empty or missing is no comment
   * @param keepsOthers whether a comment stays where none is given
   */
  default void comment(
      TableName table, String text, Map<String, String> columns, boolean keepsOthers) {}

  /**
   * Drops tables or views and makes them again. An engine that {@link Dialect#bindsViewsEarly} does
   * it as one step, after which the views on them read the new ones.
   */
  default void recreate(Runnable dropAndCreate) {
    dropAndCreate.run();
  }

  /**
   * Appends rows, in bulk and in bounded memory, to a table. A few hundred small rows are appended
   * atomically; more may not be.
   */
  void load(TableName table, List<Column> columns, Iterator<Row> rows);

  /** Creates an empty table that only this session uses, and that goes when the session closes. */
  TableName scratch(List<Column> columns);

  /** Starts writing. A session has one publication at a time. */
  Publication begin();

  /** The table's versions and files, where the engine keeps such things. */
  Storage storage();

  @Override
  void close();
}
