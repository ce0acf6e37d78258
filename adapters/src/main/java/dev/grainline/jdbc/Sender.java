package dev.grainline.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.Consumer;

/** How a link's statements reach its connection, which the sender owns. */
interface Sender extends AutoCloseable {
  Connection connection();

  /**
   * Prepares SQL exactly as it is written, executes it and reads its result.
   *
   * @param starting is given the statement just before it executes
   */
  long send(
      String sql, Consumer<PreparedStatement> starting, Link.Work<PreparedStatement, Number> reader)
      throws SQLException;

  @Override
  void close();
}
