package dev.grainline.spark.internal;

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
import dev.grainline.engine.internal.Advice;
import dev.grainline.iceberg.internal.FileLayout;
import dev.grainline.iceberg.internal.JsonInserts;
import dev.grainline.iceberg.internal.Lease;
import dev.grainline.jdbc.Link;
import dev.grainline.spark.internal.SparkCatalog.Kind;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.TableName;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A connection to Spark. Each statement takes effect by itself, and gives no count of rows. */
final class SparkSession implements Session {
  private static final SparkDialect DIALECT = SparkDialect.INSTANCE;
  private static final JsonInserts.Form LOADING =
      new JsonInserts.Form(
          DIALECT,
          "(SELECT explode(from_json(",
          ", 'array<array<string>>', map('mode', 'FAILFAST'))) AS cells) AS loaded",
          8_000_000);
  private static final Pattern CHANGES_ROWS =
      Pattern.compile("(?i)\\s*(select|with|insert|delete|update|merge)\\b");
  private static final Pattern SHOWS = Pattern.compile("(?i)\\s*(show|explain|desc|describe)\\b");
  private static final Pattern HAS_SMALL_LIMIT = Pattern.compile("(?i)\\blimit\\s+\\d{1,5}\\s*$");

  /** Iceberg has tried such a commit several times, and is sure that it has changed nothing. */
  private static final String LOST_RACE =
      "CommitFailedException|Found conflicting|Missing required files";

  private static final int MOST_ATTEMPTS = 5;

  private final SparkEngine engine;
  private final SparkCatalog catalog;
  private final SparkClient client;
  private final Link link;
  private final Consumer<String> observer;
  private final List<TableName> scratchTables = new ArrayList<>();
  private Advice advice = new Advice(Optional::empty, false);
  private boolean isAsItWas = true;

  SparkSession(SparkEngine engine, SparkClient client, Consumer<String> observer) {
    this.engine = engine;
    this.catalog = engine.catalog();
    this.client = client;
    this.link = client.link();
    this.observer = observer;
  }

  /** The statements that drop a schema with all that is in it. */
  static List<String> dropping(Link link, String schema) {
    List<String> statements = new ArrayList<>();
    SparkCatalog.list(link, schema)
        .forEach((name, kind) -> statements.add(dropping(new TableName(schema, name), kind)));
    statements.add("DROP NAMESPACE IF EXISTS " + quote(schema));
    return statements;
  }

  /** Without PURGE, a table's files would stay for ever. */
  private static String dropping(TableName table, Kind kind) {
    return "DROP " + kind + " IF EXISTS " + table.sql() + (kind == Kind.TABLE ? " PURGE" : "");
  }

  @Override
  public Dialect dialect() {
    return DIALECT;
  }

  @Override
  public void advise(Advice advice) {
    this.advice = advice;
    // It gives each partition of a table one task, so it is used only where it can spare a shuffle.
    client.set(
        "spark.sql.iceberg.planning.preserve-data-grouping", advice.hasBuckets() ? "true" : "");
  }

  @Override
  public long execute(String statement) {
    try {
      write(SqlText.withoutTerminator(statement, Grammar.SPARK));
      return 0;
    } finally {
      if (!CHANGES_ROWS.matcher(statement).lookingAt()) {
        isAsItWas = false;
        catalog.forgetAll();
      }
    }
  }

  @Override
  public void stream(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    observer.accept(select);
    String query = SqlText.withoutTerminator(select, Grammar.SPARK);
    if (SHOWS.matcher(query).lookingAt()) {
      link.stream(query, header, rows);
    } else {
      List<Column> columns = describe(query);
      link.stream(ResultText.select(query, columns), unused -> columns, header, rows);
    }
  }

  /** By default, the server gathers the whole of a result before it sends a row. */
  @Override
  public void streamLarge(String select, Consumer<List<Column>> header, Consumer<Row> rows) {
    if (!HAS_SMALL_LIMIT.matcher(select).find()) {
      isAsItWas = false;
      client.set("spark.sql.thriftServer.incrementalCollect", "true");
      client.set("kyuubi.operation.incremental.collect", "true");
    }
    stream(select, header, rows);
  }

  @Override
  public List<Column> describe(String select) {
    return link.query("DESCRIBE QUERY " + SqlText.withoutTerminator(select, Grammar.SPARK)).stream()
        .map(row -> SparkTypes.column(row.text(0), row.text(1)))
        .toList();
  }

  @Override
  public Optional<List<Column>> columns(TableName table) {
    return catalog.columns(link, table).filter(columns -> !columns.isEmpty());
  }

  @Override
  public boolean exists(TableName table) {
    return kind(table).isPresent();
  }

  @Override
  public List<TableName> tables(String schema) {
    return catalog.relations(link, schema).stream().filter(table -> !Lease.isView(table)).toList();
  }

  @Override
  public List<String> schemas() {
    return link.query("SHOW NAMESPACES").stream()
        .map(row -> row.text(0))
        .map(
            name ->
                name.startsWith("`")
                    ? name.substring(1, name.length() - 1).replace("``", "`")
                    : name)
        .toList();
  }

  @Override
  public void create(TableName table, List<Column> columns, Layout layout) {
    synchronized (catalog.lock(table)) {
      if (kind(table).isEmpty()) {
        tables().create(table, columns, layout);
      }
    }
  }

  @Override
  public void arrange(TableName table, Layout layout) {
    tables().arrange(table, FileLayout.of(layout, columns(table).orElse(List.of())));
  }

  /** Spark matches a view's columns by position, so they are named, lest they shift under it. */
  @Override
  public void createView(TableName view, String select) {
    String query = SqlText.withoutTerminator(select, Grammar.SPARK);
    List<Column> columns = describe(query);
    needSchema(view);
    if (isTable(view)) {
      drop(view);
    }
    write(
        "CREATE OR REPLACE VIEW "
            + view.sql()
            + " AS\n"
            + Sql.select(
                columns.stream()
                    .map(
                        column ->
                            DIALECT.cast(column.sql(), column.stored()) + " AS " + column.sql())
                    .toList(),
                Sql.subquery(query) + " AS viewed"));
    catalog.made(view, Kind.VIEW, columns);
  }

  @Override
  public void drop(TableName table) {
    kind(table).ifPresent(kind -> write(dropping(table, kind)));
    catalog.dropped(table);
  }

  @Override
  public void dropSchema(String schema) {
    dropping(link, schema).forEach(this::write);
    catalog.droppedSchema(schema);
  }

  @Override
  public void rename(TableName from, TableName to) {
    Kind kind = kind(from).orElse(Kind.TABLE);
    needSchema(to);
    write("ALTER " + kind + " " + from.sql() + " RENAME TO " + to.sql());
    catalog.dropped(from);
    catalog.made(to, kind, List.of());
  }

  @Override
  public void addColumn(TableName table, Column column) {
    write("ALTER TABLE " + table.sql() + " ADD COLUMN " + SparkTables.definition(column));
    catalog.made(table, Kind.TABLE, List.of());
  }

  @Override
  public void widenColumn(TableName table, Column column) {
    List<Column> before = columns(table).orElse(List.of());
    List<Column> after =
        before.stream().map(each -> each.isNamed(column.name()) ? column : each).toList();
    if (FileLayout.widensInPlace(
        Column.find(before, column.name()).orElse(column).stored(), column.type())) {
      write(
          "ALTER TABLE %s ALTER COLUMN %s TYPE %s"
              .formatted(table.sql(), column.sql(), DIALECT.type(column.stored())));
      catalog.made(table, Kind.TABLE, after);
    } else {
      tables().replace(table, after, tables().layout(table, after), table.sql());
    }
  }

  @Override
  public boolean grant(TableName table, String privilege, List<String> grantees) {
    return false;
  }

  @Override
  public void load(TableName table, List<Column> columns, Iterator<Row> rows) {
    for (JsonInserts inserts = new JsonInserts(LOADING, table, columns, rows);
        inserts.hasNext(); ) {
      String insert = inserts.next();
      observer.accept("-- append rows to " + table.sql());
      synchronized (catalog.lock(table)) {
        send(insert);
      }
    }
  }

  @Override
  public TableName scratch(List<Column> columns) {
    TableName table = engine.temporaryName();
    scratchTables.add(table);
    tables().create(table, columns, Layout.PLAIN);
    return table;
  }

  @Override
  public Publication begin() {
    return new SparkPublication(this, engine);
  }

  @Override
  public Storage storage() {
    return new SparkStorage(this, link);
  }

  @Override
  public void close() {
    scratchTables.forEach(this::discard);
    scratchTables.clear();
    engine.giveBack(client, isAsItWas);
  }

  SparkTables tables() {
    return new SparkTables(this, link, catalog);
  }

  boolean isTable(TableName table) {
    return kind(table).equals(Optional.of(Kind.TABLE));
  }

  void needSchema(TableName table) {
    catalog.needSchema(link, table.schema());
  }

  /** A query whose one value is a whole number, which needs no asking for its type. */
  long count(String select) {
    observer.accept(select);
    return link.query(select).get(0).number(0);
  }

  /** Calls one of Iceberg's procedures on a table. */
  void call(String procedure, TableName table, String arguments) {
    String name =
        Stream.of(table.schema(), table.name()).map(NativeSql::name).collect(joining("."));
    write(
        "CALL %s.system.%s(table => %s, %s)"
            .formatted(quote(engine.catalogName()), procedure, Sql.text(name), arguments));
  }

  /** Drops a temporary table. */
  void discard(TableName table) {
    tidy(dropping(table, Kind.TABLE));
    catalog.dropped(table);
  }

  /** Clears up, or else leaves that to whoever next takes this run's lease. */
  void tidy(String statement) {
    if (!link.tidy(statement)) {
      engine.lostTrackOfWrite();
    }
  }

  /** Runs a statement that changes something, whose effect on the catalog the caller notes. */
  void write(String statement) {
    observer.accept(statement);
    send(statement);
  }

  private void send(String statement) {
    advice.commit().get().ifPresent(commit -> client.set(ThriftServer.LABEL + "commit", commit));
    for (int attempt = 1; ; attempt++) {
      engine.lease().ifPresent(held -> held.check(statement));
      try {
        link.execute(statement);
        return;
      } catch (EngineException e) {
        if (attempt == MOST_ATTEMPTS || !SparkDriver.says(e, LOST_RACE)) {
          if (e.fault() == Fault.SYSTEM) {
            isAsItWas = false;
            engine.lostTrackOfWrite();
          }
          throw e;
        }
      }
    }
  }

  private Optional<Kind> kind(TableName table) {
    return catalog.kind(link, table);
  }
}
