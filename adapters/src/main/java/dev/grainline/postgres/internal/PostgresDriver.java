package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Driver;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** How one connection's statements are sent, and its results and errors read. */
final class PostgresDriver implements Driver {
  private static final Pattern FAILURE =
      Pattern.compile(
          "(?s).*?" + PostgresPrimitives.FAILURE + "(.*)" + PostgresPrimitives.FAILURE + ".*");

  private final TypeCatalog types;
  private final LongNames names;

  PostgresDriver(TypeCatalog types, LongNames names) {
    this.types = types;
    this.names = names;
  }

  /** The SQL with its long names shortened, and its question marks doubled for JDBC. */
  @Override
  public String escape(String sql) {
    StringBuilder sent = new StringBuilder();
    int done = 0;
    for (Token token : Lexer.tokens(sql, Grammar.POSTGRES)) {
      String name = token.kind() == Token.Kind.WORD ? token.key() : token.text();
      if (token.isName() && !names.send(name).equals(name)) {
        sent.append(sql, done, token.from()).append(quote(names.send(name)));
        done = token.to();
      } else if (token.kind() == Token.Kind.SYMBOL && token.text().contains("?")) {
        sent.append(sql, done, token.from()).append(token.text().replace("?", "??"));
        done = token.to();
      }
    }
    return sent.append(sql, done, sql.length()).toString();
  }

  /**
   * A type's name tells neither its fields nor its scale, so columns are known by their numbers.
   */
  @Override
  public SqlType type(String spelling) {
    return new SqlType.Native(spelling);
  }

  @Override
  public Column column(ResultSet results, int position) throws SQLException {
    ResultSetMetaData metadata = results.getMetaData();
    long oid = Integer.toUnsignedLong(results.unwrap(PgResultSet.class).getColumnOID(position));
    int precision = TypeCatalog.isNumeric(oid) ? metadata.getPrecision(position) : 0;
    long modifier =
        precision == 0 ? -1 : ((long) precision << 16) + (metadata.getScale(position) & 0xffff) + 4;
    return types.column(metadata.getColumnLabel(position), oid, modifier);
  }

  @Override
  public @Nullable Object value(ResultSet results, int column, SqlType type) throws SQLException {
    return Literals.read(results.getString(column), type);
  }

  @Override
  public List<@Nullable Object> fields(Object row) {
    return new ArrayList<>((List<?>) row);
  }

  @Override
  public EngineException explain(SQLException failure, String statement) {
    String state = Objects.toString(failure.getSQLState(), "");
    return new EngineException(fault(state), message(failure, state), statement, failure);
  }

  /** The server's code for what an error is; empty if it gave none. */
  static String state(EngineException error) {
    return error.getCause() instanceof SQLException cause
        ? Objects.toString(cause.getSQLState(), "")
        : "";
  }

  private static Fault fault(String state) {
    if (state.matches("2[123].*|P0.*")) {
      return Fault.DATA;
    }
    if (state.matches("42(?!501).*|0A.*|2B.*|3F.*|0L.*")) {
      return Fault.STATEMENT;
    }
    return state.matches("53200|53400|54.*") ? Fault.TOO_LARGE : Fault.SYSTEM;
  }

  private static String message(SQLException failure, String state) {
    ServerErrorMessage said =
        failure instanceof PSQLException own ? own.getServerErrorMessage() : null;
    if (said == null) {
      return state.startsWith("08")
          ? "the connection to PostgreSQL was lost\nrun the command again: what was not published is built then"
          : Objects.toString(failure.getMessage(), "PostgreSQL's driver failed");
    }
    String message = Objects.toString(said.getMessage(), "");
    Matcher ours = FAILURE.matcher(message);
    if (ours.matches()) {
      return ours.group(1);
    }
    String advice =
        message.contains("pseudo-type record")
            ? "cast the row to a composite type, or write jsonb_build_object(...)"
            : message.contains("0x00")
                ? "PostgreSQL's text cannot hold the character NUL: take it out of the input"
                : null;
    String json =
        state.startsWith("22") && said.getWhere() != null && said.getWhere().startsWith("JSON")
            ? said.getWhere().lines().findFirst().orElse("")
            : null;
    return Stream.of(
            message,
            said.getDetail(),
            json,
            state.equals("2BP01")
                ? "drop or change what depends on it, and run again"
                : said.getHint(),
            advice)
        .filter(Objects::nonNull)
        .collect(joining("\n"));
  }
}
