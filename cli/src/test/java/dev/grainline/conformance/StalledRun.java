package dev.grainline.conformance;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.plan.Request;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A run on a thread and connections of its own, which stops before one of its writes. */
final class StalledRun implements AutoCloseable {
  private final Semaphore gate = new Semaphore(0);
  private final CompletableFuture<Driver.Ending> ending = new CompletableFuture<>();
  private final Thread thread;
  private volatile boolean hasStalled;

  /** Starts the run, which stalls at the first write whose number passes a test. */
  StalledRun(Driver driver, Request request, Duration patience, int killAt, IntPredicate stalls) {
    Supplier<Driver.Ending> run =
        driver.beside(
            request,
            patience,
            killAt,
            number -> {
              if (!hasStalled && stalls.test(number)) {
                hasStalled = true;
                gate.acquireUninterruptibly();
              }
            });
    thread = new Thread(() -> ending.completeAsync(run, Runnable::run), "stalled-run");
    thread.start();
  }

  /** Waits until it has stalled or ended, or waits for another run, but no longer than a limit. */
  StalledRun settle(Duration limit) {
    long end = System.nanoTime() + limit.toNanos();
    while (!hasStalled && !ending.isDone() && !isWaiting() && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
    return this;
  }

  boolean isStalled() {
    return hasStalled && !ending.isDone();
  }

  boolean hasSucceeded() {
    return ending.isDone() && ending.join().outcome().equals(Optional.of(Outcome.DONE));
  }

  void resume() {
    gate.release();
  }

  /** Lets it go on, and waits for its end. One that never comes is a deadlock. */
  Driver.Ending finish() {
    resume();
    return ending.orTimeout(8, MINUTES).join();
  }

  @Override
  public void close() {
    finish();
  }

  private boolean isWaiting() {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getMethodName().equals("pause"));
  }
}
