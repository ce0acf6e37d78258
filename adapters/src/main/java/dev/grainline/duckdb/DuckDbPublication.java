package dev.grainline.duckdb;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Write;
import dev.grainline.jdbc.TableSql;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.List;

/**
 * One transaction. Rows are written in place, where no other session sees them until the commit.
 */
record DuckDbPublication(DuckDbSession session, Transactions connection) implements Publication {
  @Override
  public Staged stage(Write write) {
    connection.needSchema(write.table().schema());
    return write.scope() instanceof Write.Slice slice ? replace(write, slice) : replaceAll(write);
  }

  @Override
  public void swap(TableName finished, TableName table, Layout layout) {
    session.drop(table);
    session.rename(finished, table);
  }

  @Override
  public void publish() {}

  @Override
  public void commit() {
    connection.commit();
  }

  @Override
  public void close() {
    connection.rollback();
  }

  private Staged replaceAll(Write write) {
    TableName table = write.table();
    List<String> selects = write.selects();
    session.dropIf("VIEW", table);
    String first =
        selects.isEmpty()
            ? TableSql.noRows(session.dialect(), write.columns())
            : TableSql.ordered(session.dialect(), write, selects.get(0));
    long count = session.execute("CREATE OR REPLACE TABLE " + table.sql() + " AS\n" + first);
    count += insert(write, selects.stream().skip(1).toList());
    return staged(table.sql(), table, count);
  }

  private Staged replace(Write write, Write.Slice slice) {
    TableName table = write.table();
    session.dropIf("VIEW", table);
    session.create(table, write.columns(), write.layout());
    String delete = "DELETE FROM " + table.sql() + Sql.where(slice.condition());
    long count;
    if (slice.readsReplaced()) {
      TableName aside = session.scratch(write.columns());
      write
          .selects()
          .forEach(
              select ->
                  session.execute(TableSql.insert(aside, write.columns(), Sql.subquery(select))));
      session.execute(delete);
      count = insert(write, List.of("SELECT * FROM " + aside.sql()));
      connection.link().execute("DROP TABLE " + aside.sql());
    } else {
      session.execute(delete);
      count = insert(write, write.selects());
    }
    String rows =
        "(SELECT %s FROM %s WHERE %s)"
            .formatted(TableSql.names(write.columns()), table.sql(), slice.condition());
    return staged(rows, table, count);
  }

  /** The driver gives no count for a statement with a PIVOT that finds its own columns. */
  private Staged staged(String rows, TableName table, long count) {
    return new Staged(
        rows,
        table.sql(),
        count > 0
            ? count
            : connection.link().query("SELECT count(*) FROM " + rows).get(0).number(0));
  }

  private long insert(Write write, List<String> selects) {
    if (write.layout().comesInRuns()) {
      // A perfect hash table is read by one thread, which would then write all rows of a grid.
      connection.customize("SET SESSION perfect_ht_threshold = 0");
    }
    long count = 0;
    for (String select : selects) {
      count +=
          session.execute(
              TableSql.insert(
                  write.table(),
                  write.columns(),
                  TableSql.ordered(session.dialect(), write, select)));
    }
    return count;
  }
}
