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
import java.util.Map;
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
    boolean isTable = old.filter(Relation::isTable).isPresent();
    if (isTable && write.scope() instanceof Write.Slice slice) {
      return replace(
          write,
          slice.condition(),
          slice.readsReplaced() ? Optional.of(computed(write)) : Optional.empty());
    }
    Write remade = write;
    if (isTable
        && stored(session.columns(table).orElse(List.of())).equals(stored(write.columns()))) {
      TableName aside = computed(write);
      if (definitions(aside).equals(definitions(table))) {
        return replace(write, "TRUE", Optional.of(aside));
      }
      remade =
          new Write(
              table,
              write.columns(),
              write.layout(),
              write.scope(),
              List.of("TABLE " + aside.sql()));
    }
    TableName made =
        old.isEmpty()
            ? table
            : new TableName(table.schema(), "grainline_staged_" + PostgresSession.unique());
    long count = fill("TABLE", made, remade);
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

  /** The rows of a write, in a temporary table. */
  private TableName computed(Write write) {
    TableName aside =
        new TableName(Relations.TEMPORARY, "grainline_staged_" + PostgresSession.unique());
    fill("TEMPORARY TABLE", aside, write);
    return aside;
  }

  private Staged replace(Write write, String condition, Optional<TableName> computed) {
    TableName table = write.table();
    session.execute("DELETE FROM " + table.sql() + Sql.where(condition));
    long count = 0;
    for (String select :
        computed
            .map(aside -> List.of("TABLE " + aside.sql()))
            .orElseGet(
                () ->
                    write.selects().stream()
                        .map(each -> TableSql.ordered(session.dialect(), write, each))
                        .toList())) {
      count += session.execute(TableSql.insert(table, write.columns(), select));
    }
    computed.ifPresent(session::drop);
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
            : TableSql.ordered(session.dialect(), write, selects.get(0));
    long count = session.execute("CREATE " + kind + " " + table.sql() + " AS\n" + first);
    for (String select : selects.stream().skip(1).toList()) {
      count +=
          session.execute(
              TableSql.insert(
                  table, write.columns(), TableSql.ordered(session.dialect(), write, select)));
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
    Map<String, String> old = definitions(table.name());
    Map<String, String> wanted = definitions(finished);
    List<String> changes = new ArrayList<>();
    old.keySet().stream()
        .filter(name -> !wanted.containsKey(name))
        .forEach(name -> changes.add("DROP COLUMN " + quote(name)));
    wanted.forEach(
        (name, type) -> {
          if (!old.containsKey(name)) {
            changes.add("ADD COLUMN " + quote(name) + " " + type);
          } else if (!type.equals(old.get(name))) {
            changes.add("ALTER COLUMN " + quote(name) + " TYPE " + type + " USING NULL");
          }
        });
    session.execute("DELETE FROM " + table.name().sql());
    if (!changes.isEmpty()) {
      session.execute("ALTER " + table.sql() + " " + String.join(", ", changes));
    }
    long count = session.execute(TableSql.insert(table.name(), columns, "TABLE " + finished.sql()));
    session.drop(finished);
    new Indexes(connection, table).need(layout.timeColumn().stream().toList());
    session.analyzeAfter(count, table.name());
  }

  private Map<String, String> definitions(TableName table) {
    return connection.relations().definitions(session.require(table));
  }

  private static List<Column> stored(List<Column> columns) {
    return columns.stream().map(Column::asStored).toList();
  }
}
