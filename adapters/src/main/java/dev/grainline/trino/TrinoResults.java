package dev.grainline.trino;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Driver;
import dev.grainline.jdbc.TypeSpelling;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import io.trino.jdbc.RowField;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Trino's types, values and errors.
 *
 * @param secrets texts that no message about a connection may show
 */
record TrinoResults(List<String> secrets) implements Driver {
  private static final String TYPE =
      "(?:array|map|row)\\(.*\\)|\\w+(?:\\([\\d, ]*\\))?(?: with time zone)?|interval \\w+ to \\w+";
  private static final SqlType TIME = new SqlType.Native("time(6)");
  private static final Pattern BROKEN = Pattern.compile("(Connection reset|Broken pipe).*");
  private static final Pattern FIELD = Pattern.compile("(?s)(?:(.+?) )??(" + TYPE + ")");

  @Override
  public SqlType type(String spelling) {
    return parse(spelling);
  }

  @Override
  public Column column(String name, String spelling) {
    return new Column(name, parse(spelling), stored(spelling));
  }

  /** Of the types that only Trino has, Iceberg has {@code real} too. */
  static SqlType stored(String spelling) {
    TypeSpelling parts = TypeSpelling.of(spelling);
    return switch (parts.name()) {
      case "real" -> TrinoDialect.REAL;
      case "array" -> new SqlType.ArrayOf(stored(parts.arguments().get(0)));
      case "map" -> parts.map(TrinoResults::stored);
      case "row" -> parts.row(FIELD, TrinoResults::stored);
      default -> parse(spelling);
    };
  }

  /** Types that Iceberg cannot store, such as intervals, are stored as text. */
  static SqlType parse(String spelling) {
    TypeSpelling parts = TypeSpelling.of(spelling);
    return switch (parts.name()) {
      case "boolean" -> Simple.BOOLEAN;
      case "tinyint", "smallint", "integer" -> Simple.INT;
      case "bigint" -> Simple.BIGINT;
      case "real", "double" -> Simple.DOUBLE;
      case "decimal" -> parts.decimal();
      case "date" -> Simple.DATE;
      case "timestamp" -> Simple.TIMESTAMP;
      case "timestamp with time zone" -> Simple.TIMESTAMPTZ;
      case "json" -> Simple.JSON;
      case "array" -> new SqlType.ArrayOf(parse(parts.arguments().get(0)));
      case "map" -> parts.map(TrinoResults::parse);
      case "row" -> parts.row(FIELD, TrinoResults::parse);
      case "uuid" -> new SqlType.Native("uuid");
      case "time" -> TIME;
      case "varbinary", "hyperloglog", "p4hyperloglog", "qdigest", "tdigest", "setdigest" ->
          TrinoDialect.BINARY;
      default -> Simple.VARCHAR;
    };
  }

  @Override
  public @Nullable Object value(ResultSet results, int column, SqlType type) throws SQLException {
    if (type.equals(TIME)) {
      // The driver's own value has no place for a fraction of a millisecond.
      String text = results.getString(column);
      return text == null ? null : text.replaceFirst("(\\.\\d*[1-9])0*$|\\.0+$", "$1");
    }
    if (type == Simple.DATE) {
      return results.getObject(column, LocalDate.class);
    }
    if (type == Simple.TIMESTAMP) {
      return results.getObject(column, LocalDateTime.class);
    }
    // The driver would read a zone's name by Java's rules, which may not be the server's.
    return type == Simple.TIMESTAMPTZ ? results.getString(column) : results.getObject(column);
  }

  @Override
  public List<@Nullable Object> fields(Object row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (RowField field : ((io.trino.jdbc.Row) row).getFields()) {
      values.add(field.getValue());
    }
    return values;
  }

  @Override
  public EngineException explain(SQLException failure, String statement) {
    String said = String.valueOf(failure.getMessage());
    if (!said.startsWith("Query failed")) {
      return new EngineException(Fault.SYSTEM, connectionTrouble(failure), statement, failure);
    }
    String message = withoutClassNames(said.replaceFirst("^Query failed \\(#\\w+\\): ", ""));
    Fault fault = ErrorCode.of(failure).fault();
    boolean pointsIntoStatement = message.matches("(?s)line \\d+:\\d+: .*");
    return new EngineException(
        fault == Fault.DATA && pointsIntoStatement ? Fault.STATEMENT : fault,
        message,
        statement,
        failure);
  }

  private String connectionTrouble(SQLException failure) {
    Set<String> reasons = new LinkedHashSet<>();
    for (Throwable each = failure; each != null; each = each.getCause()) {
      if (each instanceof java.io.EOFException
          || BROKEN.matcher(String.valueOf(each.getMessage())).matches()) {
        return "the connection to Trino was lost; check the server and the network";
      }
      String reason =
          withoutClassNames(Objects.toString(each.getMessage(), ""))
              .replace("Error executing query: ", "");
      if (reasons.stream().noneMatch(earlier -> earlier.contains(reason))) {
        reasons.add(
            each instanceof java.net.UnknownHostException ? "unknown host " + reason : reason);
      }
    }
    String message = String.join(": ", reasons);
    for (String secret : secrets) {
      message = message.replace(secret, "***");
    }
    return message;
  }

  private static String withoutClassNames(String message) {
    return message.replaceAll("(?:[a-z$][\\w$]*\\.){2,}\\w+(?:Exception|Error): ", "");
  }

  @Override
  public String toString() {
    return "TrinoResults";
  }
}
