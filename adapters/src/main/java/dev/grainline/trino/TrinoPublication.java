package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Write;
import dev.grainline.jdbc.TableSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/**
 * Stages each write in a table of its own, and publishes it in one statement. Rows that nothing
 * reads first are computed by that statement, unless they have to be merged with old ones.
 */
final class TrinoPublication implements Publication {
  private final TrinoSession session;
  private final List<TableName> stagingTables = new ArrayList<>();
  private final Queue<Runnable> steps = new ArrayDeque<>();

  TrinoPublication(TrinoSession session) {
    this.session = session;
  }

  @Override
  public Staged stage(Write write) {
    TableName staging = session.temporaryName();
    stagingTables.add(staging);
    long count = fill(staging, write);
    TableName table = write.table();
    if (write.scope() instanceof Write.Slice slice && isTable(table)) {
      steps.add(() -> replaceSlice(write, slice, staging, count));
      return new Staged(staging.sql(), tableAfter(write, slice, staging), count);
    }
    steps.add(() -> copy(staging, table, write.columns(), write.layout()));
    return new Staged(staging.sql(), staging.sql(), count);
  }

  @Override
  public boolean copiesStaged() {
    return true;
  }

  @Override
  public LongSupplier stageUnread(Write write) {
    TableName table = write.table();
    if (write.selects().size() != 1
        || (write.scope() instanceof Write.Slice slice
            && isTable(table)
            && !isVacant(table, slice))) {
      return Publication.super.stageUnread(write);
    }
    String select = session.fenced(session.typed(write.columns(), write.selects().get(0)));
    AtomicLong count = new AtomicLong();
    if (write.scope() instanceof Write.Slice && isTable(table)) {
      String insert = TableSql.insert(table, write.columns(), select);
      steps.add(() -> session.tables().change(table, () -> count.set(session.write(insert))));
    } else {
      IcebergPartitioning arrangement = IcebergPartitioning.of(write.layout(), write.columns());
      steps.add(
          () -> count.set(session.tables().replace(table, write.columns(), arrangement, select)));
    }
    return count::get;
  }

  /** Two renames would leave a gap between them, so the rows are copied. */
  @Override
  public void swap(TableName finished, TableName table, Layout layout) {
    steps.add(
        () -> {
          List<Column> columns =
              session
                  .columns(finished)
                  .orElseGet(() -> session.describe("SELECT * FROM " + finished.sql()));
          copy(finished, table, columns, layout);
          session.drop(finished);
        });
  }

  @Override
  public void publish() {
    while (!steps.isEmpty()) {
      steps.remove().run();
    }
  }

  @Override
  public void commit() {}

  @Override
  public void close() {
    steps.clear();
    stagingTables.forEach(session::discard);
    stagingTables.clear();
  }

  private long fill(TableName staging, Write write) {
    List<String> selects =
        write.selects().stream().map(select -> session.typed(write.columns(), select)).toList();
    String first =
        selects.isEmpty() ? TableSql.noRows(session.dialect(), write.columns()) : selects.get(0);
    long count = session.write("CREATE TABLE " + staging.sql() + " AS\n" + first);
    for (String select : selects.stream().skip(1).toList()) {
      count += session.write(TableSql.insert(staging, write.columns(), select));
    }
    return count;
  }

  private void copy(TableName from, TableName to, List<Column> columns, Layout layout) {
    session
        .tables()
        .replace(
            to, columns, IcebergPartitioning.of(layout, columns), "SELECT * FROM " + from.sql());
  }

  private String tableAfter(Write write, Write.Slice slice, TableName staging) {
    List<Column> all = session.columns(write.table()).orElse(write.columns());
    List<String> written = Column.names(write.columns());
    return "(SELECT %s FROM %s WHERE NOT (%s) UNION ALL SELECT %s FROM %s)"
        .formatted(
            TableSql.names(all),
            write.table().sql(),
            slice.condition(),
            all.stream()
                .map(column -> column.isAmong(written) ? column.sql() : "NULL")
                .collect(joining(", ")),
            staging.sql());
  }

  private boolean isTable(TableName table) {
    return session.kind(table).equals(Optional.of(CatalogCache.Kind.TABLE));
  }

  /**
   * The table is asked, whatever the ledger says: a run may have published and then been killed.
   */
  private boolean isVacant(TableName table, Write.Slice slice) {
    return session
        .query("SELECT 1 FROM " + table.sql() + Sql.where(slice.condition()) + "\nLIMIT 1")
        .isEmpty();
  }

  private void replaceSlice(Write write, Write.Slice slice, TableName staging, long count) {
    TableName table = write.table();
    boolean isVacant = isVacant(table, slice);
    if (count > 0) {
      String statement =
          isVacant
              ? TableSql.insert(table, write.columns(), "SELECT * FROM " + staging.sql())
              : merge(write, slice, staging);
      session.tables().change(table, () -> session.write(statement));
    } else if (!isVacant) {
      session.write("DELETE FROM " + table.sql() + Sql.where(slice.condition()));
    }
  }

  /**
   * Old rows match one of the slice's values and are deleted; new rows match nothing. The condition
   * in ON prunes the table. It allows NULL, which matches nothing, so that it never pins the column
   * to one value: the planner would then drop the hash join and compare every pair of rows.
   */
  private static String merge(Write write, Write.Slice slice, TableName staging) {
    List<String> fresh =
        IntStream.rangeClosed(1, write.columns().size()).mapToObj(i -> "__new" + i).toList();
    return """
        MERGE INTO %1$s AS old
        USING (
          SELECT %2$s%3$s FROM (SELECT DISTINCT %2$s FROM %1$s WHERE %4$s)
          UNION ALL
          SELECT NULL, * FROM %5$s
        ) AS change (__doomed, %6$s)
        ON old.%2$s = __doomed AND ((%4$s) OR old.%2$s IS NULL)
        WHEN MATCHED THEN DELETE
        WHEN NOT MATCHED AND __doomed IS NULL THEN INSERT (%7$s) VALUES (%6$s)"""
        .formatted(
            write.table().sql(),
            quote(slice.column()),
            ", NULL".repeat(fresh.size()),
            slice.condition(),
            staging.sql(),
            String.join(", ", fresh),
            TableSql.names(write.columns()));
  }
}
