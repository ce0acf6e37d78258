package dev.grainline.jdbc.internal;

import com.google.gson.JsonArray;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column of another database: the type that holds its values, and how to read them. */
record JdbcColumn(Column column, Reader reader) {
  private static final int MOST_DIGITS = 38;

  /** For a number that states no precision. A value that it cannot hold is refused. */
  private static final SqlType ANY_NUMBER = new SqlType.Decimal(MOST_DIGITS, 16);

  /** The code that SQL Server's driver has for a time with an offset; then Oracle's two. */
  private static final Set<Integer> ZONED = Set.of(-155, -101, -102);

  /** Reads one value of the current row. */
  interface Reader {
    @Nullable Object read(ResultSet rows, int at) throws SQLException;
  }

  static JdbcColumn of(ResultSetMetaData result, int at, boolean isPostgres) throws SQLException {
    String name = result.getColumnLabel(at);
    String own = String.valueOf(result.getColumnTypeName(at)).toLowerCase(Locale.ROOT);
    int code = result.getColumnType(at);
    if (isPostgres && code == Types.ARRAY) {
      SqlType element = postgresElement(own.substring(1), result, at);
      return new JdbcColumn(
          new Column(name, new SqlType.ArrayOf(element)),
          (rows, index) -> array(rows.getArray(index), element));
    }
    if (Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB).contains(code)) {
      return new JdbcColumn(new Column(name, Simple.VARCHAR), JdbcColumn::hex);
    }
    boolean isBits = isPostgres && own.equals("bit");
    SqlType type = isBits ? Simple.VARCHAR : type(code, own, result, at);
    return new JdbcColumn(new Column(name, type), reader(type));
  }

  private static SqlType type(int code, String own, ResultSetMetaData result, int at)
      throws SQLException {
    if (own.equals("json") || own.equals("jsonb")) {
      return Simple.JSON;
    }
    if (own.equals("timestamptz") || ZONED.contains(code)) {
      return Simple.TIMESTAMPTZ;
    }
    return switch (code) {
      case Types.BOOLEAN -> Simple.BOOLEAN;
      case Types.BIT -> result.getPrecision(at) > 1 ? Simple.VARCHAR : Simple.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT -> Simple.INT;
      case Types.INTEGER -> own.contains("unsigned") ? Simple.BIGINT : Simple.INT;
      case Types.BIGINT -> own.contains("unsigned") ? new SqlType.Decimal(20, 0) : Simple.BIGINT;
      case Types.NUMERIC, Types.DECIMAL -> decimal(result.getPrecision(at), result.getScale(at));
      // PostgreSQL's money is written with a currency's sign, and is no binary fraction.
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          own.equals("money") ? Simple.VARCHAR : Simple.DOUBLE;
      case Types.DATE -> Simple.DATE;
      case Types.TIMESTAMP -> Simple.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> Simple.TIMESTAMPTZ;
      default -> Simple.VARCHAR;
    };
  }

  private static SqlType postgresElement(String name, ResultSetMetaData result, int at)
      throws SQLException {
    return switch (name) {
      case "bool" -> Simple.BOOLEAN;
      case "int2", "int4" -> Simple.INT;
      case "int8" -> Simple.BIGINT;
      case "float4", "float8" -> Simple.DOUBLE;
      case "numeric" -> decimal(result.getPrecision(at), result.getScale(at));
      case "date" -> Simple.DATE;
      case "timestamp" -> Simple.TIMESTAMP;
      case "timestamptz" -> Simple.TIMESTAMPTZ;
      default -> Simple.VARCHAR;
    };
  }

  private static SqlType decimal(int precision, int scale) {
    if (precision <= 0) {
      return ANY_NUMBER;
    }
    int digits = scale < 0 ? precision - scale : Math.max(precision, scale);
    return digits > MOST_DIGITS ? Simple.VARCHAR : new SqlType.Decimal(digits, Math.max(scale, 0));
  }

  /** Numbers are read as the database writes them: a 32-bit 19.99 is 19.99, and NaN is no error. */
  private static Reader reader(SqlType type) {
    if (type == Simple.BOOLEAN) {
      return (rows, at) -> {
        boolean value = rows.getBoolean(at);
        return rows.wasNull() ? null : value;
      };
    }
    if (type == Simple.DOUBLE) {
      return (rows, at) -> {
        Object value = rows.getObject(at);
        return value instanceof Number number ? Double.valueOf(number.toString()) : value;
      };
    }
    if (type == Simple.DATE) {
      return time(LocalDate.class, LocalDate.MIN, LocalDate.MAX);
    }
    if (type == Simple.TIMESTAMP) {
      return time(LocalDateTime.class, LocalDateTime.MIN, LocalDateTime.MAX);
    }
    return type == Simple.TIMESTAMPTZ
        ? time(OffsetDateTime.class, OffsetDateTime.MIN, OffsetDateTime.MAX)
        : ResultSet::getString;
  }

  /** The least and the greatest value stand for infinities, which are given as their text. */
  private static <T> Reader time(Class<T> type, T least, T greatest) {
    return (rows, at) -> {
      T value = rows.getObject(at, type);
      return least.equals(value) || greatest.equals(value) ? rows.getString(at) : value;
    };
  }

  private static @Nullable Object hex(ResultSet rows, int at) throws SQLException {
    byte[] bytes = rows.getBytes(at);
    return bytes == null ? null : HexFormat.of().formatHex(bytes);
  }

  private static @Nullable JsonArray array(@Nullable Array array, SqlType element)
      throws SQLException {
    if (array == null) {
      return null;
    }
    JsonArray items = new JsonArray();
    try (ResultSet rows = array.getResultSet()) {
      boolean isNested = rows.getMetaData().getColumnType(2) == Types.ARRAY;
      while (rows.next()) {
        if (isNested) {
          items.add(array(rows.getArray(2), element));
        } else {
          Object item = reader(element).read(rows, 2);
          items.add(item == null ? null : item.toString());
        }
      }
    }
    return items;
  }
}
