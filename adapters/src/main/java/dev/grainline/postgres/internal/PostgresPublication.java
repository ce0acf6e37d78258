package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Write;
import dev.grainline.jdbc.TableSql;
import dev.grainline.postgres.internal.Relations.Relation;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One transaction. Rows are deleted and inserted in place, which keeps no reader waiting. A table
 * with other columns is built aside, and takes the old one's place just before the commit.
 */
final class PostgresPublication implements Publication {
  private final PostgresSession session;
  private final Transactions connection;
  private final Dependents dependents;
  private final List<Runnable> swaps = new ArrayList<>();

  PostgresPublication(PostgresSession session, Transactions connection, Dependents dependents) {
    this.session = session;
    this.connection = connection;
    this.dependents = dependents;
  }

  @Override
  public Staged stage(Write write) {
    TableName table = write.table();
    session.needSchema(table);
    Optional<Relation> old = session.find(table);
    if (old.filter(Relation::isTable).isPresent()) {
      if (write.scope() instanceof Write.Slice slice) {
        return replace(write, slice.condition(), slice.readsReplaced());
      }
      if (stored(session.columns(table).orElse(List.of())).equals(stored(write.columns()))) {
        return replace(write, "TRUE", true);
      }
    }
    TableName made =
        old.isEmpty()
            ? table
            : new TableName(table.schema(), "grainline_staged_" + PostgresSession.unique());
    long count = fill("TABLE", made, write);
    finish(made, write, count);
    if (old.isPresent()) {
      swap(made, table, write.layout());
    }
    return new Staged(made.sql(), made.sql(), count);
  }

  @Override
  public void swap(TableName finished, TableName table, Layout layout) {
    swaps.add(
        () -> {
          Optional<Relation> old = session.find(table);
          old.filter(Relation::isTable).ifPresent(dependents::release);
          if (old.filter(Relation::isTable).filter(connection.relations()::isPinned).isPresent()) {
            copyInto(old.get(), finished, layout);
          } else {
            session.drop(table);
            session.rename(finished, table);
          }
        });
  }

  @Override
  public void publish() {
    if (!swaps.isEmpty()) {
      dependents.change(() -> swaps.forEach(Runnable::run));
      swaps.clear();
    }
  }

  @Override
  public void commit() {
    connection.commit();
  }

  @Override
  public void close() {
    connection.rollback();
  }

  private Staged replace(Write write, String condition, boolean readsReplaced) {
    TableName table = write.table();
    String delete = "DELETE FROM " + table.sql() + Sql.where(condition);
    long count = 0;
    if (readsReplaced) {
      TableName aside =
          new TableName(Relations.TEMPORARY, "grainline_staged_" + PostgresSession.unique());
      fill("TEMPORARY TABLE", aside, write);
      session.execute(delete);
      count = session.execute(TableSql.insert(table, write.columns(), "TABLE " + aside.sql()));
      session.drop(aside);
    } else {
      session.execute(delete);
      for (String select : write.selects()) {
        count += session.execute(TableSql.insert(table, write.columns(), ordered(write, select)));
      }
    }
    finish(table, write, count);
    String rows =
        "(SELECT %s FROM %s WHERE %s)"
            .formatted(TableSql.names(write.columns()), table.sql(), condition);
    return new Staged(rows, table.sql(), count);
  }

  private long fill(String kind, TableName table, Write write) {
    List<String> selects = write.selects();
    String first =
        selects.isEmpty()
            ? TableSql.noRows(session.dialect(), write.columns())
            : ordered(write, selects.get(0));
    long count = session.execute("CREATE " + kind + " " + table.sql() + " AS\n" + first);
    for (String select : selects.stream().skip(1).toList()) {
      count += session.execute(TableSql.insert(table, write.columns(), ordered(write, select)));
    }
    return count;
  }

  private void finish(TableName table, Write write, long count) {
    List<String> cutBy = new ArrayList<>(write.layout().timeColumn().stream().toList());
    if (write.scope() instanceof Write.Slice slice) {
      cutBy.add(slice.column());
    }
    new Indexes(connection, session.require(table)).need(cutBy);
    session.analyzeAfter(count, table);
  }

  /** A table that has something of a user's on it stays, and is given the new columns and rows. */
  private void copyInto(Relation table, TableName finished, Layout layout) {
    List<Column> columns = session.columns(finished).orElseThrow();
    List<Column> old = session.columns(table.name()).orElseThrow();
    List<String> changes = new ArrayList<>();
    old.stream()
        .filter(column -> !Column.names(columns).contains(column.name()))
        .forEach(column -> changes.add("DROP COLUMN " + column.sql()));
    for (Column column : columns) {
      String type = session.dialect().type(column.stored());
      if (!Column.names(old).contains(column.name())) {
        changes.add("ADD COLUMN " + column.sql() + " " + type);
      } else if (!stored(old).contains(column.asStored())) {
        changes.add("ALTER COLUMN " + column.sql() + " TYPE " + type + " USING NULL");
      }
    }
    session.execute("DELETE FROM " + table.name().sql());
    if (!changes.isEmpty()) {
      session.execute("ALTER " + table.sql() + " " + String.join(", ", changes));
    }
    long count = session.execute(TableSql.insert(table.name(), columns, "TABLE " + finished.sql()));
    session.drop(finished);
    new Indexes(connection, table).need(layout.timeColumn().stream().toList());
    session.analyzeAfter(count, table.name());
  }

  private static List<Column> stored(List<Column> columns) {
    return columns.stream().map(Column::asStored).toList();
  }

  private String ordered(Write write, String select) {
    List<String> order = new ArrayList<>();
    Layout layout = write.layout();
    if (!layout.comesInRuns() || !layout.sortBy().isEmpty()) {
      layout.timeColumn().ifPresent(column -> order.add(quote(column)));
    }
    layout.sortBy().forEach(each -> order.add(each.sql()));
    return TableSql.typed(session.dialect(), write.columns(), select)
        + (order.isEmpty() ? "" : "\nORDER BY " + String.join(", ", order));
  }
}
