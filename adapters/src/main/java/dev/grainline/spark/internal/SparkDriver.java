package dev.grainline.spark.internal;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Driver;
import dev.grainline.sql.SqlType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spark's values and errors.
 *
 * @param secrets texts that no message may show
 */
record SparkDriver(List<String> secrets) implements Driver {
  private static final Pattern STATE = Pattern.compile("SQLSTATE: (\\w{5})");
  private static final Pattern CLASS_NAME =
      Pattern.compile("(?:[a-z$][\\w$]*\\.){2,}\\w+(?:Exception|Error): ");
  private static final Pattern CONDITION = Pattern.compile("(?<!\\S)\\[[A-Z_][A-Z_.\\d]+] ");
  private static final Pattern TOO_LARGE =
      Pattern.compile("OutOfMemory|StackOverflow|maxResultSize|Cannot broadcast|Not enough memory");

  /** Iceberg's refusals, which have no SQL state. */
  private static final Pattern REFUSAL =
      Pattern.compile(
          "(Validation|IllegalArgument|UnsupportedOperation|NoSuch\\w+|AlreadyExists|NamespaceNotEmpty|Analysis|Parse)Exception");

  /** Whether the failure names one of Spark's or Iceberg's conditions or exceptions. */
  static boolean says(EngineException failure, String pattern) {
    return failure.getCause() instanceof SQLException cause
        && Pattern.compile(pattern).matcher(head(cause)).find();
  }

  static boolean isNotFound(EngineException failure) {
    return says(
        failure,
        "TABLE_OR_VIEW_NOT_FOUND|VIEW_NOT_FOUND|SCHEMA_NOT_FOUND|NoSuch(Namespace|Table|View)Exception");
  }

  @Override
  public SqlType type(String spelling) {
    return SparkTypes.nearest(SparkTypes.stored(spelling));
  }

  @Override
  public @Nullable Object value(ResultSet results, int column, SqlType type) throws SQLException {
    String text = results.getString(column);
    return text == null ? null : ResultText.read(text, type);
  }

  @Override
  public List<@Nullable Object> fields(Object row) {
    return new ArrayList<>((List<?>) row);
  }

  @Override
  public EngineException explain(SQLException failure, String statement) {
    String said = head(failure);
    String state =
        STATE
            .matcher(said)
            .results()
            .map(found -> found.group(1))
            .reduce((first, last) -> last)
            .orElse(Objects.toString(failure.getSQLState(), ""));
    if (state.startsWith("08") || said.contains("TTransportException")) {
      return new EngineException(
          Fault.SYSTEM,
          "the connection to Spark was lost; check the server and the network",
          statement,
          failure);
    }
    return new EngineException(fault(said, state), concealed(plain(said)), statement, failure);
  }

  String concealed(String message) {
    String safe = CLASS_NAME.matcher(message).replaceAll("");
    for (String secret : secrets) {
      safe = safe.replace(secret, "***");
    }
    return safe;
  }

  private static Fault fault(String said, String state) {
    if (state.matches("(2[12]|P0).*")) {
      return Fault.DATA;
    }
    if (TOO_LARGE.matcher(said).find() || state.startsWith("54")) {
      return Fault.TOO_LARGE;
    }
    return state.matches("(42|0A|2B|38|3F).*") || REFUSAL.matcher(said).find()
        ? Fault.STATEMENT
        : Fault.SYSTEM;
  }

  /** The server sends its stack trace, and often the plan, after the message. */
  private static String head(SQLException failure) {
    return String.valueOf(failure.getMessage()).split("\n\tat ", 2)[0];
  }

  private static String plain(String said) {
    String message = said.replaceFirst("(?s)\\s*SQLSTATE: \\w{5}.*", "");
    int start =
        CONDITION
            .matcher(message)
            .results()
            .mapToInt(found -> found.end())
            .limit(2)
            .max()
            .orElse(0);
    return message.substring(start).replace("Error running query: ", "").strip();
  }

  @Override
  public String toString() {
    return "SparkDriver";
  }
}
