package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.jdbc.Link;
import dev.grainline.postgres.internal.Relations.Relation;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** A connection to PostgreSQL. */
final class PostgresSession implements Session {
  private static final Dialect DIALECT = PostgresDialect.INSTANCE;
  private static final int ROWS_A_FETCH = 2_000;
  private static final int FEW_ROWS = 500;
  private static final int SHARE_ANALYZED = 2;
  private static final String OTHER_COLUMNS = "42P16";

  private final Transactions connection;
  private final Dependents dependents;

  PostgresSession(Transactions connection) {
    this.connection = connection;
    this.dependents = new Dependents(connection);
  }

  /** The end of a name that nothing else has. */
  static String unique() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public long execute(String statement) {
    return connection.execute(statement);
  }

  @Override
  public void stream(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    connection.announce(select);
    connection.ready(select).stream(select, header, rows);
  }

  @Override
  public void streamLarge(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    connection.ready(select);
    connection.inParts(ROWS_A_FETCH, () -> stream(select, header, rows));
  }

  @Override
  public List<Column> describe(String select) {
    List<Column> columns = new ArrayList<>();
    Link link = connection.ready(select);
    connection.tentatively(
        () ->
            link.stream(
                "SELECT * FROM ("
                    + SqlText.withoutTerminator(select)
                    + "\n) AS described WHERE FALSE LIMIT 0",
                columns::addAll,
                row -> {}));
    return List.copyOf(columns);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return connection.relations().columns(table);
  }

  @Override
  public boolean exists(TableName table) {
    return find(table).isPresent();
  }

  @Override
  public List<TableName> tables(String schema) {
    return connection.relations().in(schema).stream().map(Relation::name).toList();
  }

  @Override
  public void create(TableName table, List<Column> columns, Layout layout) {
    if (exists(table)) {
      return;
    }
    needSchema(table);
    connection.atomically(
        () -> {
          connection.takeTurn("create " + table.sql());
          if (!exists(table)) {
            execute("CREATE TABLE " + table.sql() + definitions(columns));
            new Indexes(connection, require(table)).need(layout.timeColumn().stream().toList());
          }
        });
  }

  /** A view whose columns stay is changed in place, so that anyone's views on it are untouched. */
  @Override
  public void createView(TableName view, String select) {
    needSchema(view);
    String create =
        "CREATE OR REPLACE VIEW %s AS\nSELECT * FROM %s AS %s"
            .formatted(
                view.sql(), Sql.subquery(SqlText.withoutTerminator(select)), Relations.OWN_VIEW);
    dependents.change(
        () -> {
          Optional<Relation> old = find(view);
          if (!old.filter(Relation::isView).isPresent() || !replacesInPlace(create)) {
            old.ifPresent(dependents::drop);
            execute(create);
          }
        });
  }

  private boolean replacesInPlace(String create) {
    try {
      connection.tentatively(() -> execute(create));
      return true;
    } catch (EngineException e) {
      if (!PostgresDriver.state(e).equals(OTHER_COLUMNS)) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public void drop(TableName table) {
    dependents.forget(table);
    if (table.schema().equals(Relations.TEMPORARY)) {
      connection.quietly("DROP TABLE IF EXISTS " + table.sql());
    } else if (exists(table)) {
      dependents.change(() -> find(table).ifPresent(dependents::drop));
    }
  }

  @Override
  public void recreate(Runnable dropAndCreate) {
    dependents.change(dropAndCreate);
  }

  @Override
  public void dropSchema(String schema) {
    connection.exclusively(
        () -> connection.relations().dropSchemas(List.of(schema)).forEach(this::execute));
    connection.engine().shared().forgetSchema(schema);
  }

  /** It moves under a passing name, since its old one may be taken where it goes. */
  @Override
  public void rename(TableName from, TableName to) {
    needSchema(to);
    dependents.change(
        () -> {
          String alter = "ALTER " + find(from).map(Relation::kind).orElse("TABLE") + " ";
          TableName moved = from;
          if (!from.schema().equals(to.schema())) {
            moved = new TableName(to.schema(), "grainline_moved_" + unique());
            execute(alter + from.sql() + " RENAME TO " + quote(moved.name()));
            execute(
                alter
                    + new TableName(from.schema(), moved.name()).sql()
                    + " SET SCHEMA "
                    + quote(to.schema()));
          }
          execute(alter + moved.sql() + " RENAME TO " + quote(to.name()));
        });
  }

  @Override
  public void addColumn(TableName table, Column column) {
    dependents.change(
        () -> execute("ALTER TABLE " + table.sql() + " ADD COLUMN " + definition(column)));
  }

  @Override
  public void widenColumn(TableName table, Column column) {
    dependents.change(
        () -> {
          find(table).ifPresent(dependents::release);
          execute(
              "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %s"
                  .formatted(
                      table.sql(),
                      column.sql(),
                      DIALECT.type(column.stored()),
                      DIALECT.cast(column.sql(), column.stored())));
        });
  }

  @Override
  public boolean grant(TableName table, String privilege, List<String> grantees) {
    find(table).ifPresent(found -> Grants.set(connection, found, privilege, grantees));
    return true;
  }

  @Override
  public void index(TableName table, List<List<String>> indexes) {
    find(table)
        .filter(Relation::isTable)
        .ifPresent(found -> new Indexes(connection, found).declare(indexes));
  }

  @Override
  public void comment(
      TableName table, String text, Map<String, String> columns, boolean keepsOthers) {
    find(table).ifPresent(found -> new Comments(connection, found).set(text, columns, keepsOthers));
  }

  @Override
  public void load(TableName table, List<Column> columns, Iterator<Row> rows) {
    analyzeAfter(new CopyLoader(connection).load(table, columns, rows), table);
  }

  @Override
  public TableName scratch(List<Column> columns) {
    TableName table = new TableName(Relations.TEMPORARY, "grainline_scratch_" + unique());
    String create = "CREATE TEMPORARY TABLE " + table.sql() + definitions(columns);
    connection.ready(create).execute(create);
    return table;
  }

  @Override
  public Publication begin() {
    connection.begin();
    return new PostgresPublication(this, connection, dependents);
  }

  @Override
  public Storage storage() {
    return new PostgresStorage(connection);
  }

  @Override
  public void close() {
    connection.close();
  }

  /** The tests and readers that follow are planned at once, long before autovacuum would look. */
  void analyzeAfter(long written, TableName table) {
    if (written >= FEW_ROWS && written * SHARE_ANALYZED >= require(table).rows()) {
      connection.quietly("ANALYZE " + table.sql());
    }
  }

  void needSchema(TableName table) {
    connection.engine().shared().needSchema(table.schema());
  }

  Optional<Relation> find(TableName table) {
    return connection.relations().find(table);
  }

  Relation require(TableName table) {
    return find(table)
        .orElseThrow(
            () ->
                new EngineException(
                    Fault.STATEMENT, table + " does not exist", "-- find " + table.sql(), null));
  }

  private static String definitions(List<Column> columns) {
    return columns.stream().map(PostgresSession::definition).collect(joining(", ", " (", ")"));
  }

  private static String definition(Column column) {
    return column.sql() + " " + DIALECT.type(column.stored());
  }
}
