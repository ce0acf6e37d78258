package dev.grainline.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.DefaultStatementBuilder;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jdbi.v3.core.statement.Update;

/** Owns a connection, and sends through JDBI with its templates and parameters switched off. */
final class JdbiSender {
  private static final String IS_PREPARED = "isPrepared";

  private final Handle handle;
  private final Driver driver;

  JdbiSender(Connection connection, Driver driver) {
    this.driver = driver;
    this.handle =
        Jdbi.create(() -> connection)
            .setTemplateEngine(TemplateEngine.NOP)
            .setSqlParser(new Verbatim())
            .setStatementBuilderFactory(unused -> new Statements())
            .open();
  }

  /** Nothing waits for this: the first statement takes over what is left of it. */
  static void warmUp() {
    Thread thread =
        new Thread(() -> Jdbi.create("jdbc:none").getConfig().createCopy(), "grainline-jdbi");
    thread.setDaemon(true);
    thread.start();
  }

  Connection connection() {
    return handle.getConnection();
  }

  /**
   * Executes SQL exactly as it is written, and reads its result.
   *
   * @param isPrepared whether to prepare it, so that {@code starting} can ask for its columns
   * @param starting is given the statement just before it executes
   */
  long send(
      String sql,
      boolean isPrepared,
      Consumer<PreparedStatement> starting,
      Link.Work<Statement, Number> reader)
      throws SQLException {
    StatementCustomizer announcer =
        new StatementCustomizer() {
          @Override
          public void beforeExecution(PreparedStatement statement, StatementContext context) {
            starting.accept(statement);
          }
        };
    driver.admit(sql);
    Update update =
        handle
            .createUpdate(driver.escape(sql))
            .addCustomizer(announcer)
            .define(IS_PREPARED, isPrepared);
    try (Closer unused = () -> close(update::close)) {
      // The reader runs outside JDBI, so that what it throws comes out as it is.
      Statement executed = plan(jdbc -> update.execute((statement, context) -> statement.get()));
      return reader.apply(executed).longValue();
    }
  }

  /** Does work where the driver wants it, and waits for its end even if interrupted. */
  <T> T plan(Link.Work<Connection, T> work) throws SQLException {
    CompletableFuture<T> result = new CompletableFuture<>();
    driver
        .planner()
        .execute(
            () -> {
              try {
                result.complete(work.apply(connection()));
              } catch (SQLException | RuntimeException | Error failure) {
                result.completeExceptionally(new CompletionException(failure));
              }
            });
    try {
      return result.join();
    } catch (CompletionException wrapper) {
      Throwable failure = wrapper.getCause();
      if (failure instanceof JdbiException e) {
        throw e.getCause() instanceof SQLException cause
            ? cause
            : new SQLException(e.getMessage(), e);
      } else if (failure instanceof SQLException e) {
        throw e;
      } else if (failure instanceof Error e) {
        throw e;
      }
      throw failure instanceof RuntimeException e ? e : wrapper;
    }
  }

  void close() throws SQLException {
    close(handle::close);
  }

  private void close(Closer resource) throws SQLException {
    plan(
        jdbc -> {
          resource.close();
          return true;
        });
  }

  private interface Closer extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  private final class Statements extends DefaultStatementBuilder {
    @Override
    public PreparedStatement create(Connection connection, String sql, StatementContext context)
        throws SQLException {
      return (Boolean) context.getAttribute(IS_PREPARED)
          ? super.create(connection, sql, context)
          : driver.oneOff(connection, sql);
    }
  }

  /** Finds no parameters, so that colons and question marks stay SQL. */
  private static final class Verbatim implements SqlParser {
    @Override
    public ParsedSql parse(String sql, StatementContext context) {
      return ParsedSql.builder().append(sql).build();
    }

    @Override
    public String nameParameter(String name, StatementContext context) {
      return name;
    }
  }
}
