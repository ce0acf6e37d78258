package dev.grainline.duckdb;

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
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A connection to DuckDB. */
final class DuckDbSession implements Session {
  private static final Dialect DIALECT = DuckDbDialect.INSTANCE;
  private static final Pattern VIEW_HEAD = Pattern.compile("CREATE VIEW (?:\"[^\"]*\"|[^\\s\"])+ ");

  private final Transactions connection;
  private final TableLookups lookups;
  private final Storage storage;
  private int scratchTables;

  DuckDbSession(Transactions connection, TableLookups lookups, Storage storage) {
    this.lookups = lookups;
    this.storage = storage;
    this.connection = connection;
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
    connection.query(select, (link, last) -> new DuckDbQueries(link).stream(last, header, rows));
  }

  @Override
  public List<Row> query(String select) {
    List<Row> rows = new ArrayList<>();
    connection.query(select, (link, last) -> new DuckDbQueries(link).streamSmall(last, rows::add));
    return rows;
  }

  @Override
  public void streamLarge(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    connection.query(select, new StreamedResult(header, rows)::read);
  }

  @Override
  public List<Column> describe(String select) {
    return new DuckDbQueries(connection.glance()).describe(select);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    if (isSeenByAll(table)) {
      return lookups.columns(table);
    }
    Optional<String> kind = kind(table);
    try {
      return kind.map(unused -> describe("SELECT * FROM " + table.sql()));
    } catch (EngineException e) {
      if (e.fault() == Fault.STATEMENT && kind.equals(Optional.of("VIEW"))) {
        return Optional.empty(); // A view whose inputs are gone has to be made again.
      }
      throw e;
    }
  }

  @Override
  public boolean exists(TableName table) {
    return kind(table).isPresent();
  }

  @Override
  public List<TableName> tables(String schema) {
    return relations(schema, Optional.empty()).stream()
        .map(row -> new TableName(schema, row.text(0)))
        .toList();
  }

  @Override
  public void create(TableName table, List<Column> columns, Layout layout) {
    connection.needSchema(table.schema());
    connection.inTurn(
        () -> {
          if (kind(table).isEmpty()) {
            connection.create(
                table, "CREATE TABLE IF NOT EXISTS " + table.sql() + definitions(columns));
          }
        });
  }

  @Override
  public void createView(TableName view, String select) {
    connection.needSchema(view.schema());
    connection.atomically(
        () -> {
          dropIf("TABLE", view);
          execute("CREATE OR REPLACE VIEW " + view.sql() + " AS\n" + select);
        });
  }

  @Override
  public void drop(TableName table) {
    kind(table).ifPresent(kind -> execute("DROP " + kind + " IF EXISTS " + table.sql()));
  }

  @Override
  public void dropSchema(String schema) {
    if (schema.equalsIgnoreCase("main")) {
      tables(schema).forEach(this::drop); // DuckDB keeps this schema itself.
      return;
    }
    execute("DROP SCHEMA IF EXISTS " + quote(schema) + " CASCADE");
    connection.forgetSchema(schema);
  }

  @Override
  public void rename(TableName from, TableName to) {
    String kind = kind(from).orElse("TABLE");
    if (from.schema().equalsIgnoreCase(to.schema())) {
      execute("ALTER " + kind + " " + from.sql() + " RENAME TO " + quote(to.name()));
      return;
    }
    connection.needSchema(to.schema());
    connection.atomically(
        () -> {
          String body =
              kind.equals("VIEW")
                  ? VIEW_HEAD
                      .matcher(relations(from.schema(), Optional.of(from.name())).get(0).text(2))
                      .replaceFirst("")
                  : "AS SELECT * FROM " + from.sql();
          execute("CREATE " + kind + " " + to.sql() + " " + body);
          drop(from);
        });
  }

  @Override
  public void addColumn(TableName table, Column column) {
    execute("ALTER TABLE " + table.sql() + " ADD COLUMN " + definition(column));
  }

  @Override
  public void widenColumn(TableName table, Column column) {
    execute(
        "ALTER TABLE %s ALTER COLUMN %s TYPE %s"
            .formatted(table.sql(), column.sql(), DIALECT.type(column.stored())));
  }

  @Override
  public boolean grant(TableName table, String privilege, List<String> grantees) {
    return false;
  }

  @Override
  public void load(TableName table, List<Column> columns, Iterator<Row> rows) {
    connection.atomically(() -> new RowAppender(this, connection).load(table, columns, rows));
  }

  @Override
  public TableName scratch(List<Column> columns) {
    TableName table = new TableName(RowAppender.TEMPORARY, "grainline_scratch_" + ++scratchTables);
    connection.customize("CREATE TEMPORARY TABLE " + quote(table.name()) + definitions(columns));
    return table;
  }

  @Override
  public Publication begin() {
    connection.begin();
    return new DuckDbPublication(this, connection);
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public void close() {
    connection.close();
  }

  /** The columns of a table that must be there. */
  List<Column> requireColumns(TableName table) {
    return Optional.of(table)
        .filter(unused -> !connection.hasAltered() && !table.schema().equals(RowAppender.TEMPORARY))
        .flatMap(lookups::columns)
        .orElseGet(() -> describe("SELECT * FROM " + table.sql()));
  }

  /** Drops the relation if it is of this kind: TABLE or VIEW. */
  void dropIf(String kind, TableName table) {
    if (kind(table).equals(Optional.of(kind))) {
      execute("DROP " + kind + " " + table.sql());
    }
  }

  private Optional<String> kind(TableName table) {
    if (isSeenByAll(table)) {
      if (lookups.isTable(table)) {
        return Optional.of("TABLE");
      }
      if (lookups.isMissing(table)) {
        return Optional.empty();
      }
    }
    return relations(table.schema(), Optional.of(table.name())).stream()
        .map(row -> row.text(1))
        .findFirst();
  }

  /** Whether other connections know as much of a table as this one. */
  private boolean isSeenByAll(TableName table) {
    connection.glance().checkCancelled();
    return !connection.isOpen() && !table.schema().equals(RowAppender.TEMPORARY);
  }

  /** The name, kind and view definition of the relations in a schema. */
  private List<Row> relations(String schema, Optional<String> name) {
    String place =
        schema.equals(RowAppender.TEMPORARY)
            ? "database_name = 'temp'"
            : "database_name = current_database() AND lower(schema_name) = lower(%s)"
                .formatted(Sql.text(schema));
    String named = name.map(each -> " AND lower(name) = lower(" + Sql.text(each) + ")").orElse("");
    return connection
        .glance()
        .query(
            """
            SELECT table_name AS name, 'TABLE', NULL FROM duckdb_tables() WHERE %1$s
            UNION ALL
            SELECT view_name AS name, 'VIEW', sql FROM duckdb_views() WHERE NOT internal AND %1$s
            ORDER BY 1"""
                .formatted(place + named));
  }

  private static String definitions(List<Column> columns) {
    return columns.stream().map(DuckDbSession::definition).collect(joining(", ", " (", ")"));
  }

  private static String definition(Column column) {
    return column.sql() + " " + DIALECT.type(column.stored());
  }
}
