package dev.grainline.postgres.internal;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.jdbc.Link;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** A session's connection, and its transaction if it has one, which begins with its first write. */
final class Transactions implements AutoCloseable {
  private static final Duration MOST_WAIT = Duration.ofMinutes(10);
  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(2);
  private static final Set<String> LOCK_NOT_GIVEN = Set.of("55P03", "40P01");

  private enum State {
    NONE,
    WANTED,
    OPEN
  }

  private final PostgresEngine engine;
  private final Link link;
  private final Consumer<String> observer;
  private final Set<String> temporaryTypes = new HashSet<>();
  private State state = State.NONE;
  private boolean isClosed;

  Transactions(PostgresEngine engine, Link link, Consumer<String> observer) {
    this.engine = engine;
    this.link = link;
    this.observer = observer;
  }

  PostgresEngine engine() {
    return engine;
  }

  Relations relations() {
    return new Relations(link, engine.names());
  }

  /** Runs a statement that the observer is told of. */
  long execute(String statement) {
    observer.accept(statement);
    return quietly(statement);
  }

  /** Runs a statement, inside the transaction if one is wanted. */
  long quietly(String statement) {
    ready(statement);
    long count = link().execute(statement);
    if (!engine.isReadOnly()) {
      engine.shared().saveNames();
    }
    return count;
  }

  void announce(String statement) {
    observer.accept(statement);
  }

  /** The connection, with the composite types that some SQL names. A reader's are temporary. */
  Link ready(String sql) {
    for (String type : CompositeTypes.namedIn(sql)) {
      if (!engine.isReadOnly()) {
        engine.shared().needType(type);
      } else if (!temporaryTypes.contains(type) && !engine.shared().hasType(type)) {
        link.execute(CompositeTypes.create(Relations.TEMPORARY, type));
        temporaryTypes.add(type);
      }
    }
    return link;
  }

  /** The connection, inside the transaction if one is wanted. */
  Link link() {
    if (state == State.WANTED) {
      link.execute("BEGIN");
      state = State.OPEN;
    }
    return link;
  }

  /** Waits until no other session is at the same thing, and keeps them from it until the commit. */
  void takeTurn(String purpose) {
    link().execute("SELECT pg_advisory_xact_lock(" + engine.lock().key(purpose) + ")");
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

  /** Runs work whose failure leaves an open transaction as it was. */
  void tentatively(Runnable work) {
    if (state != State.OPEN) {
      work.run();
      return;
    }
    link.execute("SAVEPOINT grainline");
    try {
      work.run();
    } catch (RuntimeException e) {
      link.tidy("ROLLBACK TO grainline; RELEASE grainline");
      throw e;
    }
    link.execute("RELEASE grainline");
  }

  /**
   * Runs work that locks readers out. New readers queue behind a statement that waits for a lock,
   * so it waits only briefly, lets them through, and tries again.
   */
  void exclusively(Runnable work) {
    atomically(
        () -> {
          long start = System.nanoTime();
          while (!tryExclusively(
              work, Duration.ofNanos(System.nanoTime() - start).compareTo(MOST_WAIT) > 0)) {
            engine.cancellation().pause(BETWEEN_TRIES);
          }
        });
  }

  private boolean tryExclusively(Runnable work, boolean isLast) {
    link();
    try {
      tentatively(
          () -> {
            link.execute("SET LOCAL lock_timeout = '1500ms'");
            takeTurn("views");
            work.run();
            link.execute("SET LOCAL lock_timeout TO DEFAULT");
          });
      return true;
    } catch (EngineException e) {
      if (!LOCK_NOT_GIVEN.contains(PostgresDriver.state(e))) {
        throw e;
      }
      if (isLast) {
        throw new EngineException(
            Fault.SYSTEM,
            "a table or view cannot be replaced: another session has been using it for %s minutes\nend that session's transaction, which pg_stat_activity shows, and run again"
                .formatted(MOST_WAIT.toMinutes()),
            e.statement(),
            e);
      }
      return false;
    }
  }

  /**
   * Reads a result a part at a time, which the driver does only in a transaction of its own. A
   * reader's cannot write.
   */
  void inParts(int rows, Runnable read) {
    if (state == State.OPEN) {
      read.run();
      return;
    }
    Connection jdbc =
        link.call(
            "-- open a cursor",
            connection -> {
              connection.setAutoCommit(false);
              connection.setReadOnly(engine.isReadOnly());
              Server.own(connection).setDefaultFetchSize(rows);
              return connection;
            });
    try {
      read.run();
    } finally {
      try {
        Server.own(jdbc).setDefaultFetchSize(0);
        jdbc.setAutoCommit(true);
        jdbc.setReadOnly(false);
      } catch (SQLException lost) {
        link.tidy("ROLLBACK");
      }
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
    if (!isClosed) {
      isClosed = true;
      rollback();
      engine.giveBack(link);
    }
  }
}
