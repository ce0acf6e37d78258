package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;
import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.EngineException;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * Changes a table's rows in one statement, however many partitions that touches.
 *
 * <p>Trino refuses a write in which one writer opens over 100 partitions. Splitting it would end
 * its atomicity, so it is sent again under a coarser partitioning, which Iceberg lets each file
 * have.
 */
record IcebergTables(TrinoSession session, RetryingClient client, CatalogCache catalog) {
  private static final String RETIRED = "__retired";

  /** Makes a table of the query's rows, in place of any table or view, and counts them. */
  long replace(
      TableName table, List<Column> columns, IcebergPartitioning arrangement, String select) {
    catalog.needSchema(client, table.schema());
    if (session.kind(table).equals(Optional.of(CatalogCache.Kind.VIEW))) {
      session.drop(table);
    }
    // A replaced table keeps its old partition specs, which know their columns by name. Iceberg
    // refuses to reuse one for another type of time, and cannot load one whose column is no time.
    Map<Boolean, List<Column>> retyped =
        retypedTimes(table, columns).stream()
            .collect(Collectors.partitioningBy(column -> column.type().isTemporal()));
    List<Column> retired = requireNonNull(retyped.get(false));
    IcebergPartitioning used =
        requireNonNull(retyped.get(true)).isEmpty() ? arrangement : IcebergPartitioning.NONE;
    AtomicLong count = new AtomicLong();
    try {
      retired.forEach(
          column -> session.write(renameColumn(table, column.name(), column.name() + RETIRED)));
      while (!fits(create(table, used, select, count), used)) {
        used = used.coarser();
      }
    } catch (GrainlineException e) {
      retired.forEach(
          column -> client.tidy(renameColumn(table, column.name() + RETIRED, column.name())));
      throw e;
    }
    catalog.made(table, CatalogCache.Kind.TABLE, columns);
    if (!used.equals(arrangement)) {
      session.write(repartition(table, arrangement));
    }
    for (Column column : columns) {
      TrinoDialect.JSON_COLUMNS
          .comment(column)
          .ifPresent(
              text ->
                  session.write(
                      "COMMENT ON COLUMN " + table.sql() + "." + column.sql() + " IS " + text));
    }
    return count.get();
  }

  /** Runs a write of one statement to a table that exists. */
  void change(TableName table, Runnable write) {
    try {
      write.run();
    } catch (EngineException e) {
      if (ErrorCode.of(e) != ErrorCode.ICEBERG_TOO_MANY_OPEN_PARTITIONS) {
        throw e;
      }
      IcebergPartitioning usual = arrangement(table);
      if (!usual.isOwn()) {
        throw e;
      }
      try {
        IcebergPartitioning used = usual;
        do {
          used = used.coarser();
          session.write(repartition(table, used));
        } while (!fits(write, used));
      } finally {
        client.tidy(repartition(table, usual));
      }
    }
  }

  IcebergPartitioning arrangement(TableName table) {
    return IcebergPartitioning.parse(
        client.query("SHOW CREATE TABLE " + table.sql()).get(0).text(0));
  }

  /** Those of the columns that the table has now as a date or time of another type. */
  private List<Column> retypedTimes(TableName table, List<Column> columns) {
    List<Column> before = session.columns(table).orElse(List.of());
    return columns.stream()
        .filter(
            column ->
                Column.find(before, column.name())
                    .filter(old -> old.type().isTemporal() && !old.type().equals(column.type()))
                    .isPresent())
        .toList();
  }

  private static String renameColumn(TableName table, String from, String to) {
    return "ALTER TABLE " + table.sql() + " RENAME COLUMN " + quote(from) + " TO " + quote(to);
  }

  private Runnable create(
      TableName table, IcebergPartitioning arrangement, String select, AtomicLong count) {
    String statement =
        "CREATE OR REPLACE TABLE " + table.sql() + arrangement.clause() + " AS\n" + select;
    return () -> count.set(session.write(statement));
  }

  private static boolean fits(Runnable write, IcebergPartitioning arrangement) {
    try {
      write.run();
      return true;
    } catch (EngineException e) {
      if (ErrorCode.of(e) != ErrorCode.ICEBERG_TOO_MANY_OPEN_PARTITIONS
          || arrangement.partitioning().isEmpty()) {
        throw e;
      }
      return false;
    }
  }

  static String repartition(TableName table, IcebergPartitioning arrangement) {
    return "ALTER TABLE " + table.sql() + " SET PROPERTIES " + arrangement.properties();
  }
}
