package dev.grainline.duckdb;

import static java.util.stream.Collectors.joining;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Queries of Parquet files. */
final class ParquetSql {
  private static final String NUMBER = "file_row_number";
  private static final int DIGITS_IN_DOUBLE = 15;
  private static final Set<String> CLOCKS =
      Set.of("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns");

  private ParquetSql() {}

  static String whole(Path file) {
    return "read_parquet(" + TextScans.literal(file) + ", hive_partitioning = false)";
  }

  /**
   * A filter on the row's number passes over whole row groups, which OFFSET would read. A column of
   * the file's own may hide that number.
   */
  static String page(Path file, String items, List<Column> columns, long skipped, int count) {
    String select = "SELECT " + items + " FROM " + whole(file);
    return Column.find(columns, NUMBER).isPresent()
        ? select + " LIMIT " + count + " OFFSET " + skipped
        : "%1$s WHERE %2$s >= %3$s AND %2$s < %4$s ORDER BY %2$s"
            .formatted(select, NUMBER, skipped, skipped + count);
  }

  static String weight(List<Column> columns) {
    return IntStream.range(0, columns.size())
        .filter(at -> hasAnyLength(columns.get(at).type()))
        .mapToObj(at -> ", strlen(CAST(" + columns.get(at).sql() + " AS varchar))")
        .collect(joining("", "list_sum([0", "])"));
  }

  private static boolean hasAnyLength(SqlType type) {
    return type == Simple.VARCHAR
        || type == Simple.JSON
        || !(type instanceof Simple || type instanceof SqlType.Decimal);
  }

  static String schema(Path file) {
    return "SELECT coalesce(num_children, 0), coalesce(precision > 38, false) FROM parquet_schema("
        + TextScans.literal(file)
        + ") OFFSET 1";
  }

  static Optional<String> castsExactly(String value, SqlType from, SqlType to) {
    SqlType near = DuckDbTypes.nearest(from);
    if (keepsValues(from, to)) {
      return Optional.of("TRUE");
    }
    String returns =
        "CAST(TRY_CAST(%1$s AS %2$s) AS %3$s) = %1$s"
            .formatted(value, DuckDbDialect.INSTANCE.type(to), DuckDbDialect.INSTANCE.type(from));
    if (isExact(near) && isExact(to)) {
      return Optional.of(returns);
    }
    if (from == Simple.DOUBLE && isExact(to)) {
      int scale = to instanceof SqlType.Decimal decimal ? decimal.scale() : 0;
      return Optional.of(returns + " AND abs(" + value + ") < 1e" + (DIGITS_IN_DOUBLE - scale));
    }
    if (from == Simple.TIMESTAMPTZ && to == from) {
      return Optional.of(
          value
              + " BETWEEN TIMESTAMPTZ '0001-01-03 00:00:00Z' AND TIMESTAMPTZ '9999-12-29 00:00:00Z'");
    }
    if ((from == Simple.DATE || CLOCKS.contains(from.toString()))
        && (to == Simple.DATE || to == Simple.TIMESTAMP)) {
      String isInRange =
          "CAST(%s AS timestamp) BETWEEN TIMESTAMP '0001-01-01' AND TIMESTAMP '9999-12-31 23:59:59.999999'"
              .formatted(value);
      return Optional.of(from == to ? isInRange : returns + " AND " + isInRange);
    }
    return Optional.empty();
  }

  private static boolean isExact(SqlType type) {
    return type.isInteger() || type instanceof SqlType.Decimal;
  }

  /** Whether every value of one type is one of the other, and none is a time. */
  private static boolean keepsValues(SqlType from, SqlType to) {
    if (from instanceof SqlType.ArrayOf own && to instanceof SqlType.ArrayOf array) {
      return keepsValues(own.element(), array.element());
    }
    if (from instanceof SqlType.MapOf own && to instanceof SqlType.MapOf map) {
      return own.key() == Simple.VARCHAR
          && map.key() == Simple.VARCHAR
          && keepsValues(own.value(), map.value());
    }
    if (from instanceof SqlType.RowOf own && to instanceof SqlType.RowOf row) {
      return Column.names(own.fields()).equals(Column.names(row.fields()))
          && IntStream.range(0, own.fields().size())
              .allMatch(
                  at -> keepsValues(own.fields().get(at).type(), row.fields().get(at).type()));
    }
    SqlType near = DuckDbTypes.nearest(from);
    if (to == Simple.VARCHAR) {
      return from == to || near.isInteger() || from.toString().equals("uuid");
    }
    return (near.equals(to) && (isExact(to) || to == Simple.DOUBLE || to == Simple.BOOLEAN))
        || (near == Simple.INT && to == Simple.BIGINT);
  }
}
