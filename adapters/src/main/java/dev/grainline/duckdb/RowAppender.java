package dev.grainline.duckdb;

import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.TableSql;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.TableName;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows through DuckDB's appender: straight to the table when its columns are plain and
 * exactly those given, and otherwise by way of a temporary table, a batch at a time.
 */
record RowAppender(DuckDbSession session, Transactions connection) {
  /** What stands for the schema of temporary tables; to DuckDB it is their catalog. */
  static final String TEMPORARY = "temp";

  private static final long BATCH = 500_000;
  private static final Wire WIRE = new Wire(DuckDbDialect.INSTANCE, DuckDbPrimitives.INSTANCE);

  void load(TableName table, List<Column> columns, Iterator<Row> rows) {
    if (!rows.hasNext()) {
      return;
    }
    connection.announce("-- append rows to " + table.sql());
    if (columns.stream().allMatch(RowAppender::isPlain) && hasExactly(table, columns)) {
      append(table, columns, rows, Long.MAX_VALUE);
      return;
    }
    List<Column> carried = new ArrayList<>();
    List<String> values = new ArrayList<>();
    for (Column column : columns) {
      boolean isPlain = isPlain(column);
      carried.add(isPlain ? column : new Column(column.name(), Simple.VARCHAR));
      values.add(
          isPlain ? column.sql() : WIRE.decode(column.sql(), DuckDbTypes.unsized(column.stored())));
    }
    while (rows.hasNext()) {
      TableName batch = session.scratch(carried);
      append(batch, columns, rows, BATCH);
      connection.link().execute(TableSql.insert(table, columns, Sql.select(values, batch.sql())));
      connection.link().execute("DROP TABLE " + batch.sql());
    }
  }

  private boolean hasExactly(TableName table, List<Column> columns) {
    List<Column> present = session.requireColumns(table);
    return present.equals(columns) && present.stream().allMatch(Column::isPlain);
  }

  private void append(TableName table, List<Column> columns, Iterator<Row> rows, long most) {
    boolean isTemporary = table.schema().equals(TEMPORARY);
    Link link = connection.link();
    link.call(
        "-- append rows to " + table.sql(),
        jdbc -> {
          try (DuckDBAppender appender =
              jdbc.unwrap(DuckDBConnection.class)
                  .createAppender(
                      isTemporary ? TEMPORARY : jdbc.getCatalog(),
                      isTemporary ? "main" : table.schema(),
                      table.name())) {
            for (long count = 0; count < most && rows.hasNext(); count++) {
              link.checkCancelled();
              Row row = rows.next();
              appender.beginRow();
              for (int i = 0; i < columns.size(); i++) {
                append(appender, row.get(i), columns.get(i));
              }
              appender.endRow();
            }
            return appender.flush();
          }
        });
  }

  private static void append(DuckDBAppender appender, @Nullable Object value, Column column)
      throws SQLException {
    SqlType type = column.type();
    if (value == null) {
      appender.appendNull();
    } else if (!column.isPlain()) {
      appender.append(Wire.encode(value, type));
    } else if (type instanceof SqlType.Decimal decimal) {
      BigDecimal number =
          value instanceof BigDecimal exact ? exact : new BigDecimal(value.toString());
      appender.append(number.setScale(decimal.scale(), java.math.RoundingMode.HALF_UP));
    } else if (type instanceof Simple simple) {
      switch (simple) {
        case BOOLEAN -> appender.append((Boolean) value);
        case INT -> appender.append(Math.toIntExact(((Number) value).longValue()));
        case BIGINT -> appender.append(((Number) value).longValue());
        case DOUBLE -> appender.append(((Number) value).doubleValue());
        case VARCHAR, JSON -> appender.append(value.toString());
        case DATE -> appender.append((LocalDate) value);
        case TIMESTAMP ->
            appender.appendEpochMicros(micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
        case TIMESTAMPTZ ->
            appender.appendEpochMicros(micros(((OffsetDateTime) value).toInstant()));
      }
    } else {
      appender.append(Wire.encode(value, type));
    }
  }

  private static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.getNano() / 1_000;
  }

  private static boolean isPlain(Column column) {
    SqlType type = column.stored();
    return type instanceof SqlType.Decimal || (type instanceof Simple && type != Simple.JSON);
  }
}
