package dev.grainline.duckdb;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.jdbc.Link;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.TableName;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * A session's connection, and its transaction if it has one.
 *
 * <p>A transaction begins with its first write, so that a schema which that write needs is made
 * before it: two transactions that make the same schema conflict, even with IF NOT EXISTS.
 */
final class Transactions implements AutoCloseable {
  private enum State {
    NONE,
    WANTED,
    OPEN
  }

  /** One query. If its result is not read, it is run for some effect, and may have any. */
  private static final Pattern READS_ROWS = Pattern.compile("\\s*(?:SELECT|WITH)\\s[^;]*");

  /** One statement that changes rows. */
  private static final Pattern WRITES_ROWS =
      Pattern.compile("\\s*(?:INSERT INTO|DELETE FROM)\\s[^;]*");

  /** A seed stays with the connection, whose later UUIDs would then be the same in every run. */
  private static final Pattern SEEDS = Pattern.compile("setseed", Pattern.CASE_INSENSITIVE);

  private final Link link;
  private final Consumer<String> observer;
  private final Set<String> schemas;
  private final TableLookups lookups;
  private final Consumer<Link> keep;
  private final List<TableName> created = new ArrayList<>();
  private Set<String> visibleSchemas = Set.of();
  private State state = State.NONE;
  private long failuresBefore;
  private boolean hasAltered;
  private boolean isAsNew = true;
  private boolean isClosed;

  /**
   * Takes charge of a connection.
   *
   * @param schemas those known to be committed, and the engine's lock for creating things
   * @param keep is given the connection at the end, if another session could not tell it from a new
   *     one
   */
  Transactions(
      Link link,
      Consumer<String> observer,
      Set<String> schemas,
      TableLookups lookups,
      Consumer<Link> keep) {
    this.link = link;
    this.observer = observer;
    this.schemas = schemas;
    this.lookups = lookups;
    this.keep = keep;
  }

  /** The connection, for work that the observer is told of. */
  Link announce(String statement) {
    observer.accept(statement);
    return link();
  }

  /** Reads the result of a statement that the observer is told of. */
  void query(String select, BiConsumer<Link, String> read) {
    observer.accept(select);
    try {
      read.accept(link, runAllButLast(select));
    } finally {
      afterStatement(select, READS_ROWS);
    }
  }

  long execute(String statement) {
    try {
      return announce(statement).execute(runAllButLast(statement));
    } finally {
      afterStatement(statement, WRITES_ROWS);
    }
  }

  /** Gives the last statement of a text. Sent together, the driver could cancel none before it. */
  private String runAllButLast(String sql) {
    List<String> statements = SqlText.statements(sql, Grammar.DUCKDB);
    statements.subList(0, statements.size() - 1).forEach(link::execute);
    return statements.get(statements.size() - 1);
  }

  /** Runs the statement that makes a missing table. */
  void create(TableName table, String statement) {
    announce(statement).execute(statement);
    if (isOpen()) {
      created.add(table);
    } else {
      lookups.created(table);
    }
  }

  /** Changes the connection itself: a setting, or a temporary table. It begins no transaction. */
  void customize(String statement) {
    isAsNew = false;
    link.execute(statement);
  }

  /** Whether its transaction may have changed a table that is committed, other than in its rows. */
  boolean hasAltered() {
    return hasAltered;
  }

  private void afterStatement(String statement, Pattern harmless) {
    if (!harmless.matcher(statement).matches() || SEEDS.matcher(statement).find()) {
      isAsNew = false;
      hasAltered = isOpen();
      lookups.forget();
    }
  }

  /** The connection, inside the transaction if one is wanted. */
  Link link() {
    if (state == State.WANTED) {
      visibleSchemas = Set.copyOf(schemas);
      link.execute("BEGIN");
      failuresBefore = link.failures();
      state = State.OPEN;
    }
    return link;
  }

  /** The connection, for a look that is no reason to begin a transaction. */
  Link glance() {
    return link;
  }

  boolean isOpen() {
    return state == State.OPEN;
  }

  void needSchema(String schema) {
    String statement = "CREATE SCHEMA IF NOT EXISTS " + quote(schema);
    if (state == State.OPEN) {
      if (!visibleSchemas.contains(schema)) {
        link.execute(statement);
      }
      return;
    }
    synchronized (schemas) {
      if (!schemas.contains(schema)) {
        link.execute(statement);
        schemas.add(schema);
      }
    }
  }

  void forgetSchema(String schema) {
    schemas.removeIf(schema::equalsIgnoreCase);
    visibleSchemas = Set.of();
  }

  /** Runs work that other sessions may be doing too, one session at a time. */
  void inTurn(Runnable work) {
    synchronized (schemas) {
      work.run();
    }
  }

  /** Runs work in the present transaction, or else in one of its own. */
  void atomically(Runnable work) {
    if (state != State.NONE) {
      work.run();
      return;
    }
    begin();
    try {
      work.run();
      commit();
    } finally {
      rollback();
    }
  }

  void begin() {
    if (state != State.NONE) {
      throw new IllegalStateException("the session has an open publication");
    }
    state = State.WANTED;
  }

  void commit() {
    if (state == State.OPEN) {
      if (link.failures() > failuresBefore) {
        // COMMIT would roll an aborted transaction back without a word; any query says so.
        link.execute("SELECT 1");
      }
      link.execute("COMMIT");
      created.forEach(lookups::created);
    }
    end();
  }

  /** Discards the transaction, if there is one. This works after the engine is cancelled too. */
  void rollback() {
    if (isOpen()) {
      isAsNew &= link.tidy("ROLLBACK");
      // A commit that was reported as failed may have taken effect.
      hasAltered |= !created.isEmpty();
    }
    end();
  }

  private void end() {
    if (hasAltered) {
      lookups.forget();
    }
    hasAltered = false;
    created.clear();
    state = State.NONE;
  }

  @Override
  public void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    if (isAsNew && !isOpen() && link.failures() == 0) {
      keep.accept(link);
    } else {
      link.close();
    }
  }
}
