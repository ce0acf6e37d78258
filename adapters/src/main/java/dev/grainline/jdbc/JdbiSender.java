package dev.grainline.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlParser;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jdbi.v3.core.statement.TemplateEngine;
import org.jdbi.v3.core.statement.Update;

/** Owns a connection, and sends through JDBI with its templates and parameters switched off. */
final class JdbiSender {
  private final Handle handle;

  JdbiSender(Connection connection) {
    this.handle =
        Jdbi.create(() -> connection)
            .setTemplateEngine(TemplateEngine.NOP)
            .setSqlParser(new Verbatim())
            .open();
  }

  static void warmUp() {
    Jdbi.create("jdbc:none").getConfig().createCopy();
  }

  Connection connection() {
    return handle.getConnection();
  }

  /**
   * Executes SQL exactly as it is written, and reads its result.
   *
   * @param starting is given the statement just before it executes
   */
  long send(String sql, Consumer<Statement> starting, Link.Work<Statement, Number> reader)
      throws SQLException {
    StatementCustomizer announcer =
        new StatementCustomizer() {
          @Override
          public void beforeExecution(PreparedStatement statement, StatementContext context) {
            starting.accept(statement);
          }
        };
    try (Update update = handle.createUpdate(sql).addCustomizer(announcer)) {
      return update.execute((statement, context) -> reader.apply(statement.get())).longValue();
    } catch (JdbiException e) {
      throw e.getCause() instanceof SQLException cause
          ? cause
          : new SQLException(e.getMessage(), e);
    }
  }

  void close() {
    handle.close();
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
