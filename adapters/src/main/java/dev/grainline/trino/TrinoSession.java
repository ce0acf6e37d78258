package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.iceberg.internal.FileLayout;
import dev.grainline.iceberg.internal.JsonInserts;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.jdbc.TableSql;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.trino.CatalogCache.Kind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A connection to Trino. Each statement takes effect by itself. */
final class TrinoSession implements Session {
  private static final Dialect DIALECT = TrinoDialect.INSTANCE;
  private static final JsonInserts.Form LOADING =
      new JsonInserts.Form(
          TrinoDialect.INSTANCE,
          "UNNEST(CAST(json_parse(",
          ") AS array(array(varchar)))) AS loaded (cells)",
          990_000);
  private static final Pattern KEEPS_THE_CATALOG =
      Pattern.compile("(?i)\\s*(select|with|insert|delete|update|merge|analyze)\\b");

  private final TrinoEngine engine;
  private final CatalogCache catalog;
  private final RetryingClient client;
  private final Consumer<String> observer;
  private final List<TableName> scratchTables = new ArrayList<>();
  private boolean hasLostTrack;

  TrinoSession(TrinoEngine engine, RetryingClient client, Consumer<String> observer) {
    this.engine = engine;
    this.catalog = engine.catalog();
    this.client = client;
    this.observer = observer;
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public long execute(String statement) {
    try {
      return write(SqlText.withoutTerminator(statement));
    } finally {
      if (!KEEPS_THE_CATALOG.matcher(statement).lookingAt()) {
        catalog.forgetAll();
      }
    }
  }

  @Override
  public void stream(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    observer.accept(select);
    client.stream(SqlText.withoutTerminator(select), header, rows);
  }

  @Override
  public List<Column> describe(String select) {
    List<Column> columns = new ArrayList<>();
    client.stream(
        "SELECT * FROM (" + SqlText.withoutTerminator(select) + "\n) LIMIT 0",
        columns::addAll,
        row -> {});
    return List.copyOf(columns);
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return catalog.columns(client, table);
  }

  @Override
  public boolean exists(TableName table) {
    return kind(table).isPresent();
  }

  @Override
  public List<TableName> tables(String schema) {
    return catalog.relations(client, schema).stream()
        .filter(table -> !Lease.isView(table))
        .toList();
  }

  @Override
  public void create(TableName table, List<Column> columns, Layout layout) {
    synchronized (catalog.lock(table)) {
      catalog.needSchema(client, table.schema());
      if (kind(table).isEmpty()) {
        createEmpty(table, columns, IcebergPartitioning.of(layout, columns));
      }
    }
  }

  @Override
  public void createView(TableName view, String select) {
    catalog.needSchema(client, view.schema());

    if (kind(view).equals(Optional.of(Kind.TABLE))) {
      describe(select); // The table goes only for a view that can be made.
      drop(view);
    }
    String create = "CREATE OR REPLACE VIEW " + view.sql() + " AS\n";
    try {
      write(create + SqlText.withoutTerminator(select));
    } catch (EngineException e) {
      if (ErrorCode.of(e) != ErrorCode.COLUMN_TYPE_UNKNOWN
          && ErrorCode.of(e) != ErrorCode.NOT_SUPPORTED) {
        throw e;
      }
      write(create + typed(describe(select), select));
    }
    catalog.made(view, Kind.VIEW, List.of());
  }

  @Override
  public void drop(TableName table) {
    kind(table).ifPresent(kind -> write("DROP " + kind + " IF EXISTS " + table.sql()));
    catalog.dropped(table);
  }

  @Override
  public void dropSchema(String schema) {
    write("DROP SCHEMA IF EXISTS " + quote(schema) + " CASCADE");
    catalog.droppedSchema(schema);
  }

  @Override
  public void rename(TableName from, TableName to) {
    Kind kind = kind(from).orElse(Kind.TABLE);
    catalog.needSchema(client, to.schema());
    write("ALTER " + kind + " " + from.sql() + " RENAME TO " + to.sql());
    catalog.dropped(from);
    catalog.made(to, kind, List.of());
  }

  @Override
  public void addColumn(TableName table, Column column) {
    write("ALTER TABLE " + table.sql() + " ADD COLUMN " + definition(column));
    catalog.made(table, Kind.TABLE, List.of());
  }

  /** Iceberg widens only integers, and decimals of one scale, in place; else rows are rewritten. */
  @Override
  public void widenColumn(TableName table, Column column) {
    List<Column> before = columns(table).orElse(List.of());
    SqlType from = Column.find(before, column.name()).orElse(column).stored();
    List<Column> after =
        before.stream().map(each -> each.isNamed(column.name()) ? column : each).toList();
    if (FileLayout.widensInPlace(from, column.type())) {
      write(
          "ALTER TABLE %s ALTER COLUMN %s SET DATA TYPE %s"
              .formatted(table.sql(), column.sql(), DIALECT.type(column.stored())));
      catalog.made(table, Kind.TABLE, after);
    } else {
      tables()
          .replace(
              table,
              after,
              tables().arrangement(table),
              TableSql.typed(DIALECT, after, "SELECT * FROM " + table.sql()));
    }
  }

  @Override
  public void arrange(TableName table, Layout layout) {
    write(
        IcebergTables.repartition(
            table, IcebergPartitioning.of(layout, columns(table).orElse(List.of()))));
  }

  @Override
  public boolean grant(TableName table, String privilege, List<String> grantees) {
    return new Grants(this, client).set(table, privilege, grantees);
  }

  @Override
  public void load(TableName table, List<Column> columns, Iterator<Row> rows) {
    JsonInserts inserts = new JsonInserts(LOADING, table, columns, rows);
    CompletableFuture<Void> sending = CompletableFuture.completedFuture(null);
    try {
      while (inserts.hasNext()) {
        // The next statement is made while the cluster runs the last.
        String insert = inserts.next();
        sending.join();
        observer.accept("-- append rows to " + table.sql());
        sending =
            CompletableFuture.runAsync(
                () -> append(table, insert), work -> new Thread(work, "grainline-load").start());
      }
      sending.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      sending.exceptionally(reported -> null).join();
    }
  }

  private void append(TableName table, String insert) {
    synchronized (catalog.lock(table)) {
      tables().change(table, () -> send(insert));
    }
  }

  @Override
  public TableName scratch(List<Column> columns) {
    TableName table = temporaryName();
    scratchTables.add(table);
    createEmpty(table, columns, IcebergPartitioning.NONE);
    return table;
  }

  @Override
  public Publication begin() {
    return new TrinoPublication(this);
  }

  @Override
  public Storage storage() {
    return new IcebergStorage(this, client, engine.catalogName());
  }

  @Override
  public void close() {
    try (client) {
      scratchTables.forEach(this::discard);
      scratchTables.clear();
    }
  }

  IcebergTables tables() {
    return new IcebergTables(this, client, catalog);
  }

  Optional<Kind> kind(TableName table) {
    return catalog.kind(client, table);
  }

  /** A free name for a table that the next run drops if this one does not. */
  TableName temporaryName() {
    TableName table = engine.temporaryName();
    catalog.needSchema(client, table.schema());
    return table;
  }

  /** The query, such that it cannot start once another run has taken the target over. */
  String fenced(String select) {
    return engine
        .leaseMarker()
        .map(
            marker ->
                "WITH __lease AS (TABLE "
                    + marker.sql()
                    + ")\nSELECT * FROM "
                    + Sql.subquery(select))
        .orElse(select);
  }

  /** Drops a temporary table, unless a write that may still be running could be reading it. */
  void discard(TableName table) {
    if (!hasLostTrack && client.tidy("DROP TABLE IF EXISTS " + table.sql())) {
      catalog.dropped(table);
    }
  }

  /** The query with exactly these columns, in types that Iceberg can store. */
  String typed(List<Column> columns, String select) {
    if (columns.stream()
        .noneMatch(column -> Wire.isNested(column.type()) && Wire.hasJson(column.type()))) {
      return TableSql.typed(DIALECT, columns, select);
    }
    // No cast turns the JSON inside a value into text, so that is done by its present type.
    List<Column> present = describe(select);
    List<String> values = new ArrayList<>();
    for (Column column : columns) {
      SqlType type = present.get(values.size()).type();
      values.add(
          Wire.hasJson(type) ? DIALECT.castExactly(column.sql(), type, type, "") : column.sql());
    }
    return TableSql.typed(
        DIALECT,
        columns,
        Sql.select(values, Sql.subquery(select) + " AS given (" + TableSql.names(columns) + ")"));
  }

  /** Runs a statement that changes something, whose effect on the catalog the caller notes. */
  long write(String statement) {
    observer.accept(statement);
    return send(statement);
  }

  private long send(String statement) {
    try {
      return client.execute(statement, () -> engine.checkLease(statement));
    } catch (GrainlineException e) {
      if (!(e instanceof EngineException refused)
          || (refused.fault() == Fault.SYSTEM
              && ErrorCode.of(refused) != ErrorCode.PERMISSION_DENIED
              && !CommitConflicts.isUncommitted(refused))) {
        hasLostTrack = true;
        engine.lostTrackOfWrite();
      }
      throw e;
    }
  }

  private void createEmpty(TableName table, List<Column> columns, IcebergPartitioning arrangement) {
    write(
        "CREATE TABLE IF NOT EXISTS "
            + table.sql()
            + columns.stream().map(TrinoSession::definition).collect(joining(", ", " (", ")"))
            + arrangement.clause());
    catalog.made(table, Kind.TABLE, columns);
  }

  private static String definition(Column column) {
    return column.sql()
        + " "
        + DIALECT.type(column.stored())
        + TrinoDialect.JSON_COLUMNS.comment(column).map(text -> " COMMENT " + text).orElse("");
  }
}
