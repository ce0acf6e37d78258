package dev.grainline.jdbc;

import dev.grainline.engine.Row;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One connection, which sends SQL exactly as it is written and reads typed rows. */
public final class Link implements AutoCloseable {
  private final JdbiSender sender;
  private final Driver driver;
  private final DriverValues values;
  private final Cancellation cancellation;
  private final AtomicLong failures = new AtomicLong();

  /** Takes charge of the connection; zoned values are read with the offsets of {@code zone}. */
  public Link(Connection connection, Driver driver, ZoneId zone, Cancellation cancellation) {
    this.sender = new JdbiSender(connection, driver);
    this.driver = driver;
    this.values = new DriverValues(driver, zone);
    this.cancellation = cancellation;
  }

  /** The same as the constructor. */
  public static Link direct(
      Connection connection, Driver driver, ZoneId zone, Cancellation cancellation) {
    return new Link(connection, driver, zone, cancellation);
  }

  /** Begins to load JDBI, so that this can happen while a project is read. */
  public static void warmUp() {
    JdbiSender.warmUp();
  }

  /** Runs a statement to its end, and tells how many rows it changed. */
  public long execute(String sql) {
    return run(
        sql,
        statement -> {
          long changed = Math.max(0, statement.getLargeUpdateCount());
          try (ResultSet results = statement.getResultSet()) {
            while (results != null && results.next()) {
              cancellation.check();
            }
          }
          return changed;
        });
  }

  /** Runs a query, and hands over its columns and then each row. */
  public void stream(String sql, Consumer<List<Column>> header, Consumer<Row> rows) {
    stream(sql, UnaryOperator.identity(), header, rows);
  }

  /** As {@link #stream}, reading the values as the columns that {@code readAs} gives. */
  public void stream(
      String sql,
      UnaryOperator<List<Column>> readAs,
      Consumer<List<Column>> header,
      Consumer<Row> rows) {
    run(sql, statement -> read(statement, readAs, header, rows));
  }

  /**
   * As {@link #stream}, if {@code isWanted} says so of the columns. It is asked when the query has
   * run.
   *
   * @param isPrepared whether to prepare the query, and so to ask before it runs too
   * @return whether the result was handed over
   */
  public boolean streamIf(
      String sql,
      Predicate<List<Column>> isWanted,
      boolean isPrepared,
      Consumer<List<Column>> header,
      Consumer<Row> rows) {
    UnaryOperator<List<Column>> checked =
        columns -> {
          if (!isWanted.test(columns)) {
            throw new Unwanted();
          }
          return columns;
        };
    try {
      run(
          sql,
          isPrepared
              ? Optional.of(prepared -> checked.apply(columns(prepared.getMetaData())))
              : Optional.empty(),
          statement -> read(statement, checked, header, rows));
      return true;
    } catch (Unwanted e) {
      return false;
    }
  }

  public List<Row> query(String sql) {
    List<Row> rows = new ArrayList<>();
    stream(sql, columns -> {}, rows::add);
    return rows;
  }

  /** The columns of a query, which is prepared and not run. */
  public List<Column> describe(String sql) {
    return prepared(sql, statement -> columns(statement.getMetaData()));
  }

  /** Looks at a statement that is prepared and not run. */
  @Internal
  public <T> T prepared(String sql, Work<PreparedStatement, T> look) {
    return call(
        sql,
        unused -> {
          driver.admit(sql);
          return sender.plan(
              connection -> {
                try (PreparedStatement statement = connection.prepareStatement(sql)) {
                  return look.apply(statement);
                }
              });
        });
  }

  /** Uses the driver's own interface; {@code purpose} stands for the statement in an error. */
  public <T> T call(String purpose, Work<Connection, T> work) {
    cancellation.check();
    failures.incrementAndGet();
    try {
      T result = work.apply(sender.connection());
      failures.decrementAndGet();
      return result;
    } catch (SQLException e) {
      cancellation.check();
      throw driver.explain(e, purpose);
    }
  }

  /** How many statements and calls were begun, and have not ended well. */
  @Internal
  public long failures() {
    return failures.get();
  }

  /** Throws if the engine has been cancelled. */
  public void checkCancelled() {
    cancellation.check();
  }

  /**
   * Runs a statement that only clears up, even after the engine is cancelled.
   *
   * @return whether it succeeded; a failure is not thrown, since it would hide the one before it
   */
  public boolean tidy(String sql) {
    try {
      sender.send(sql, false, statement -> {}, statement -> 0);
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      sender.close();
    } catch (SQLException e) {
      throw driver.explain(e, "-- disconnect");
    }
  }

  private int read(
      Statement statement,
      UnaryOperator<List<Column>> readAs,
      Consumer<List<Column>> header,
      Consumer<Row> rows)
      throws SQLException {
    try (ResultSet results = statement.getResultSet()) {
      List<Column> columns = results == null ? List.of() : readAs.apply(columns(results));
      header.accept(columns);
      while (results != null && results.next()) {
        cancellation.check();
        rows.accept(values.row(results, columns));
      }
    }
    return 0;
  }

  private long run(String sql, Work<Statement, Number> reader) {
    return run(sql, Optional.empty(), reader);
  }

  private long run(
      String sql, Optional<Work<PreparedStatement, ?>> before, Work<Statement, Number> reader) {
    cancellation.check();
    List<Statement> started = new ArrayList<>();
    failures.incrementAndGet();
    try {
      long result =
          sender.send(
              sql,
              before.isPresent(),
              statement -> {
                try {
                  if (before.isPresent()) {
                    before.get().apply(statement);
                  }
                } catch (SQLException e) {
                  throw driver.explain(e, sql);
                }
                started.add(statement);
                cancellation.enter(statement);
              },
              reader);
      failures.decrementAndGet();
      return result;
    } catch (SQLException e) {
      cancellation.check();
      throw driver.explain(e, sql);
    } finally {
      started.forEach(cancellation::leave);
    }
  }

  private List<Column> columns(ResultSet results) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
      columns.add(driver.column(results, i));
    }
    return List.copyOf(columns);
  }

  private List<Column> columns(ResultSetMetaData metadata) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      columns.add(driver.column(metadata.getColumnLabel(i), metadata.getColumnTypeName(i)));
    }
    return List.copyOf(columns);
  }

  /** Leaves a statement whose columns are not wanted. */
  private static final class Unwanted extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  /** A step that calls the driver. */
  public interface Work<A, R> {
    R apply(A argument) throws SQLException;
  }
}
