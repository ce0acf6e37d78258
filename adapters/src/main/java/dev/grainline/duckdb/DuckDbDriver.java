package dev.grainline.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.internal.TimeText;
import dev.grainline.jdbc.Driver;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** DuckDB's types, values and errors. */
final class DuckDbDriver implements Driver {

  private static final Pattern KIND = Pattern.compile("([A-Za-z ]+) Error: ");
  private static final Pattern WRAPPER =
      Pattern.compile(
          "(?s)^(?:[\\w.]+Exception: |Appender error.*?message: "
              + "|Invalid Input Error: Attempting to execute an unsuccessful.*?\\sError: )+");
  private static final Pattern TOO_DEEP = Pattern.compile("Max expression depth limit of (\\d+)");
  private static final Pattern ERA = Pattern.compile("(\\d+)(-\\d\\d-\\d\\d)( \\(BC\\))? (.+)");

  @Override
  public Executor planner() {
    return DeepStack::execute;
  }

  @Override
  public void admit(String sql) throws SQLException {
    DeepStack.requireShallow(sql);
  }

  @Override
  public PreparedStatement oneOff(Connection connection, String sql) throws SQLException {
    return new UnpreparedStatement(connection.unwrap(DuckDBConnection.class), sql);
  }

  @Override
  public SqlType type(String spelling) {
    return DuckDbTypes.nearest(spelling);
  }

  @Override
  public Column column(String name, String spelling) {
    return DuckDbTypes.column(name, spelling);
  }

  @Override
  public @Nullable Object value(ResultSet results, int column, SqlType type) throws SQLException {
    if (type == Simple.TIMESTAMP
        && results.getMetaData().getColumnType(column) == Types.TIMESTAMP) {
      return results.getObject(column, LocalDateTime.class);
    }
    Object value = results.getObject(column);
    if (type == Simple.VARCHAR && value instanceof Blob) {
      return new String(results.getBytes(column), UTF_8);
    }
    return value instanceof Timestamp ? results.getObject(column, LocalDateTime.class) : value;
  }

  /** Reads the times that {@link DuckDbQueries} has had sent as text. */
  @Override
  public Object scalar(Object value, SqlType type) {
    if (!(value instanceof String text)) {
      return value;
    }
    if (type == Simple.TIMESTAMP) {
      return timestamp(text);
    }
    if (!(type instanceof SqlType.Native own) || text.startsWith("24:")) {
      return text;
    }
    return switch (own.spelling()) {
      case "time", "time_ns" -> LocalTime.parse(text);
      case "time with time zone" -> OffsetTime.parse(text.replaceFirst("[-+]\\d\\d$", "$0:00"));
      default -> text;
    };
  }

  private static LocalDateTime timestamp(String text) {
    Matcher parts = ERA.matcher(text);
    if (!parts.matches()) {
      return text.startsWith("-") ? TimeText.MINUS_INFINITY : TimeText.INFINITY;
    }
    int year = Integer.parseInt(parts.group(1));
    return MonthDay.parse("-" + parts.group(2))
        .atYear(parts.group(3) == null ? year : 1 - year)
        .atTime(LocalTime.parse(parts.group(4)));
  }

  @Override
  public List<@Nullable Object> fields(Object row) throws SQLException {
    return Arrays.asList(((Struct) row).getAttributes());
  }

  @Override
  public EngineException explain(SQLException failure, String statement) {
    String message = WRAPPER.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
    Matcher depth = TOO_DEEP.matcher(message);
    if (depth.find()) {
      return new EngineException(
          Fault.STATEMENT,
          String.format(
              Locale.ROOT,
              "the SQL is nested more than %,d levels deep, the limit; each view that it reads, CTE,"
                  + " subquery and operator is a level\n  store a step of it, with materialization:"
                  + " table",
              Long.parseLong(depth.group(1))),
          "",
          failure);
    }
    Matcher kind = KIND.matcher(message);
    Fault fault = kind.lookingAt() ? fault(kind.group(1), message) : Fault.SYSTEM;
    if (fault == Fault.DATA) {
      message = message.replaceFirst("^Invalid Input Error: ", "");
    }
    return new EngineException(fault, message.strip(), statement, failure);
  }

  private static Fault fault(String kind, String message) {
    return switch (kind) {
      case "Parser",
          "Binder",
          "Catalog",
          "Syntax",
          "Not implemented",
          "Mismatch Type",
          "Invalid type",
          "Dependency",
          "Parameter Not Resolved",
          "Parameter Not Allowed",
          "Missing Extension",
          "Extension Autoloading" ->
          Fault.STATEMENT;
      case "Invalid Input" ->
          message.contains("attached in read-only mode") ? Fault.STATEMENT : Fault.DATA;
      case "Conversion", "Out of Range", "Decimal", "Divide by Zero", "Constraint" -> Fault.DATA;
      case "Out of Memory" -> Fault.TOO_LARGE;
      default -> Fault.SYSTEM;
    };
  }
}
