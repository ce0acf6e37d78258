package dev.grainline.jdbc;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** The running statements of one engine, and whether they have been told to stop. */
public final class Cancellation {
  private static final long REPEAT_MILLIS = 50;

  private final Set<Statement> running = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean isCancelled = new AtomicBoolean();

  /** Stops the running statements, and refuses later ones. */
  public void cancel() {
    if (isCancelled.compareAndSet(false, true)) {
      Thread canceller = new Thread(this::cancelUntilIdle, "grainline-cancel");
      canceller.setDaemon(true);
      canceller.start();
    }
  }

  /** Throws if the engine has been cancelled. */
  public void check() {
    if (isCancelled.get()) {
      throw cancelled();
    }
  }

  /** Waits, unless the thread is interrupted or the engine has been cancelled. */
  public void pause(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw cancelled();
    }
    check();
  }

  void enter(Statement statement) {
    running.add(statement);
    check();
  }

  void leave(Statement statement) {
    running.remove(statement);
  }

  /** Drivers ignore a request that arrives just before a statement starts, so it is repeated. */
  private void cancelUntilIdle() {
    try {
      while (!running.isEmpty()) {
        running.forEach(this::stop);
        Thread.sleep(REPEAT_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void stop(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException closedMeanwhile) {
      leave(statement);
    }
  }

  private static GrainlineException cancelled() {
    return new GrainlineException(Outcome.CANCELLED, "cancelled");
  }
}
