package dev.grainline.duckdb;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.jdbc.Link;
import java.util.Set;
import java.util.function.Consumer;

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

  private final Link link;
  private final Consumer<String> observer;
  private final Set<String> schemas;
  private Set<String> visibleSchemas = Set.of();
  private State state = State.NONE;

  /** {@code schemas} are those known to be committed, and the engine's lock for creating things. */
  Transactions(Link link, Consumer<String> observer, Set<String> schemas) {
    this.link = link;
    this.observer = observer;
    this.schemas = schemas;
  }

  /** The connection, for a statement that the observer is told of. */
  Link announce(String statement) {
    observer.accept(statement);
    return link();
  }

  /** The connection, for a query that the observer is told of. */
  Link announceQuery(String select) {
    observer.accept(select);
    return link;
  }

  long execute(String statement) {
    return announce(statement).execute(statement);
  }

  /** The connection, inside the transaction if one is wanted. */
  Link link() {
    if (state == State.WANTED) {
      visibleSchemas = Set.copyOf(schemas);
      link.execute("BEGIN");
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
      // COMMIT would roll an aborted transaction back without a word; any query says so.
      link.execute("SELECT 1");
      link.execute("COMMIT");
    }
    state = State.NONE;
  }

  /** Discards the transaction, if there is one. This works after the engine is cancelled too. */
  void rollback() {
    boolean isOpen = state == State.OPEN;
    state = State.NONE;
    if (isOpen) {
      link.tidy("ROLLBACK");
    }
  }

  @Override
  public void close() {
    link.close();
  }
}
