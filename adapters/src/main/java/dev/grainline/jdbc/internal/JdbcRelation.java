package dev.grainline.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.grainline.engine.Row;
import dev.grainline.spi.Connector;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a table or query. */
final class JdbcRelation implements Connector.Relation {
  private static final int ROWS_AT_A_TIME = 1_000;

  /** Spells what stands after FROM. */
  interface From {
    String sql(Database database) throws SQLException;
  }

  private final Database database;
  private final String select;
  private final List<JdbcColumn> columns = new ArrayList<>();
  private @Nullable ResultSet rows;

  private JdbcRelation(Database database, String from) throws SQLException {
    this.database = database;
    this.select = "SELECT * FROM " + from + " t";
    try (ResultSet none = run(select + " WHERE 1 = 0", List.of())) {
      for (int at = 1; at <= none.getMetaData().getColumnCount(); at++) {
        columns.add(JdbcColumn.of(none.getMetaData(), at, database.isPostgres()));
      }
    }
  }

  /** Takes over the connection. */
  static Connector.Relation open(Database database, From from) throws IOException {
    try {
      return new JdbcRelation(database, from.sql(database));
    } catch (SQLException e) {
      database.close();
      // The position is in a statement that the user has not written.
      throw new IOException(
          String.valueOf(e.getMessage()).replaceFirst("\\s+Position: \\d+", ""), e);
    }
  }

  @Override
  public List<Column> columns() {
    return columns.stream().map(JdbcColumn::column).toList();
  }

  @Override
  public void start(List<Connector.Range> ranges) throws IOException {
    try {
      List<Temporal> parameters = new ArrayList<>();
      List<String> conditions = new ArrayList<>();
      for (Connector.Range range : ranges) {
        String time = "t." + database.quote(range.column());
        List<String> limits = new ArrayList<>();
        range.from().ifPresent(from -> limits.add(time + " >= " + value(from, parameters)));
        range.until().ifPresent(until -> limits.add(time + " < " + value(until, parameters)));
        conditions.add(limits.isEmpty() ? "1 = 1" : "(" + String.join(" AND ", limits) + ")");
        if (range.until().isEmpty()) {
          conditions.add(time + " IS NULL");
        }
      }
      rows =
          run(
              select + (ranges.isEmpty() ? "" : " WHERE " + String.join(" OR ", conditions)),
              parameters);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** PostgreSQL gets a literal, since a user's query may have its operator {@code ?}. */
  private String value(Temporal time, List<Temporal> parameters) {
    if (database.isPostgres()) {
      return Sql.text(time.toString());
    }
    parameters.add(time);
    return "?";
  }

  /** The statement closes with the connection. */
  private ResultSet run(String sql, List<Temporal> parameters) throws SQLException {
    if (parameters.isEmpty()) {
      Statement statement = database.connection().createStatement();
      statement.setFetchSize(ROWS_AT_A_TIME);
      return statement.executeQuery(sql);
    }
    PreparedStatement statement = database.connection().prepareStatement(sql);
    statement.setFetchSize(ROWS_AT_A_TIME);
    for (int at = 0; at < parameters.size(); at++) {
      statement.setObject(at + 1, parameters.get(at));
    }
    return statement.executeQuery();
  }

  @Override
  public @Nullable Row next() throws IOException {
    ResultSet result = requireNonNull(rows);
    try {
      if (!result.next()) {
        return null;
      }
      @Nullable Object[] values = new Object[columns.size()];
      for (int at = 0; at < values.length; at++) {
        values[at] = columns.get(at).reader().read(result, at + 1);
      }
      return Row.of(values);
    } catch (SQLException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    database.close();
  }
}
