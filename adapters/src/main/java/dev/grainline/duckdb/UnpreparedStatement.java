package dev.grainline.duckdb;

import java.sql.SQLException;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;

/**
 * Runs its SQL as a plain statement, though JDBI takes it for a prepared one. DuckDB plans what is
 * prepared once more when it is executed, which is up to half of the cost of a small statement.
 */
final class UnpreparedStatement extends DuckDBPreparedStatement {
  private final String sql;
  private boolean isGiven;

  UnpreparedStatement(DuckDBConnection connection, String sql) throws SQLException {
    super(connection);
    this.sql = sql;
  }

  /** The driver's {@code execute(String)} keeps the text, and then calls this again. */
  @Override
  public boolean execute() throws SQLException {
    if (isGiven) {
      return super.execute();
    }
    isGiven = true;
    return execute(sql);
  }
}
