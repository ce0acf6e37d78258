package dev.grainline.jdbc;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.internal.Internal;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running statements of one engine, and whether they have been told to stop. */
public final class Cancellation {
  private static final long REPEAT_MILLIS = 50;

  private final Set<Statement> running = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Supplier<GrainlineException>> reason =
      new AtomicReference<>();

  /** Stops the running statements, and refuses later ones. */
  public void cancel() {
    cancel(Cancellation::cancelled);
  }

  /** As {@link #cancel()}, for a reason that the statements fail with. */
  @Internal
  public void cancel(Supplier<GrainlineException> why) {
    if (reason.compareAndSet(null, why)) {
      Thread canceller = new Thread(this::cancelUntilIdle, "grainline-cancel");
      canceller.setDaemon(true);
      canceller.start();
    }
  }

  /** Throws if the engine has been cancelled. */
  public void check() {
    Supplier<GrainlineException> why = reason.get();
    if (why != null) {
      throw why.get();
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
