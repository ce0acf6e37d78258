package dev.grainline.duckdb;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Driver;
import dev.grainline.jdbc.TypeSpelling;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DuckDB's types, values and errors. */
final class DuckDbDriver implements Driver {
  private static final Pattern LIST = Pattern.compile("(?s)(.+)\\[\\d*]");
  private static final Pattern KIND = Pattern.compile("([A-Za-z ]+) Error: ");
  private static final Pattern WRAPPER =
      Pattern.compile(
          "(?s)^(?:[\\w.]+Exception: |Appender error.*?message: "
              + "|Invalid Input Error: Attempting to execute an unsuccessful.*?\\sError: )+");
  private static final Pattern FIELD =
      Pattern.compile("(?s)(?!TIME(?:STAMP)? WITH)((?:\"[^\"]*\")+|[^\\s\"(]+) (.+)");
  private static final int UNSIGNED_DIGITS = 20;

  @Override
  public SqlType type(String spelling) {
    Matcher list = LIST.matcher(spelling);
    if (list.matches()) {
      return new SqlType.ArrayOf(type(list.group(1)));
    }
    TypeSpelling parts = TypeSpelling.of(spelling);
    return switch (parts.name()) {
      case "boolean" -> Simple.BOOLEAN;
      case "tinyint", "smallint", "integer", "utinyint", "usmallint" -> Simple.INT;
      case "bigint", "uinteger", "hugeint", "uhugeint" -> Simple.BIGINT;
      case "ubigint" -> new SqlType.Decimal(UNSIGNED_DIGITS, 0);
      case "float", "double" -> Simple.DOUBLE;
      case "decimal" -> parts.decimal();
      case "varchar", "enum", "\"null\"", "null" -> Simple.VARCHAR;
      case "date" -> Simple.DATE;
      case "timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns" -> Simple.TIMESTAMP;
      case "timestamp with time zone" -> Simple.TIMESTAMPTZ;
      case "json" -> Simple.JSON;
      case "map" -> parts.map(this::type);
      case "struct", "tuple" -> parts.row(FIELD, this::type);
      default -> new SqlType.Native(parts.arguments().isEmpty() ? parts.name() : spelling);
    };
  }

  @Override
  public @Nullable Object value(ResultSet results, int column, SqlType type) throws SQLException {
    return type == Simple.TIMESTAMP
        ? results.getObject(column, LocalDateTime.class)
        : results.getObject(column);
  }

  @Override
  public List<@Nullable Object> fields(Object row) throws SQLException {
    return Arrays.asList(((Struct) row).getAttributes());
  }

  @Override
  public EngineException explain(SQLException failure, String statement) {
    String message = WRAPPER.matcher(String.valueOf(failure.getMessage())).replaceFirst("");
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
