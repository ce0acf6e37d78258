package dev.grainline.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.function.Consumer;

/** Calls the driver itself. */
record DirectSender(Connection connection, Driver driver) implements Sender {
  @Override
  public long send(
      String sql, Consumer<PreparedStatement> starting, Link.Work<PreparedStatement, Number> reader)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      starting.accept(statement);
      statement.execute();
      return reader.apply(statement).longValue();
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw driver.explain(e, "-- close");
    }
  }
}
