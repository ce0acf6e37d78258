package dev.grainline.jdbc;

import dev.grainline.engine.EngineException;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What differs between JDBC drivers when statements are run and results are read. */
public interface Driver {
  /** The type that a column of the named type is stored as. */
  SqlType type(String spelling);

  /** A column of the named type. */
  default Column column(String name, String spelling) {
    return new Column(name, type(spelling));
  }

  /** A column of a result, by its position from 1 up. */
  @Internal
  default Column column(ResultSet results, int position) throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    return column(metadata.getColumnLabel(position), metadata.getColumnTypeName(position));
  }

  /** The text that makes the driver send this SQL. */
  @Internal
  default String escape(String sql) {
    return sql;
  }

  /** Where statements are prepared, executed and closed. Rows are read on the caller's thread. */
  @Internal
  default Executor planner() {
    return Runnable::run;
  }

  /** A statement that is executed once, with no parameters, and need not be prepared. */
  @Internal
  default PreparedStatement oneOff(Connection connection, String sql) throws SQLException {
    return connection.prepareStatement(sql);
  }

  /** Throws for a statement that must not reach the engine. */
  @Internal
  default void admit(String sql) throws SQLException {}

  /** A value that is not NULL, nor an array, a map or a row, as the JDK's classes have it. */
  default Object scalar(Object value, SqlType type) {
    return value;
  }

  /** A column of the current row, in a form that {@link DriverValues} understands. */
  @Nullable Object value(ResultSet results, int column, SqlType type) throws SQLException;

  /** The values of a row's fields. */
  List<@Nullable Object> fields(Object row) throws SQLException;

  /** The engine's complaint, classified. */
  EngineException explain(SQLException failure, String statement);
}
