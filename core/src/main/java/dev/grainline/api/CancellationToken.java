package dev.grainline.api;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Stops the calls that it was given to, by {@link Grainline#withCancellation}. What they have
 * published is whole, and the next run continues from there.
 *
 * <p>A run that has begun returns its report, with {@link Outcome#CANCELLED}. Any other call throws
 * a {@link GrainlineException} with that outcome.
 */
public final class CancellationToken {
  private final Set<Scope> scopes = ConcurrentHashMap.newKeySet();
  private volatile boolean isCancelled;

  /** A token that is not cancelled. */
  public CancellationToken() {}

  /**
   * Stops the calls that are under way, and refuses later ones that would connect. It does not wait
   * for them to end. Any thread may call it, and so may a listener.
   */
  public void cancel() {
    isCancelled = true;
    List.copyOf(scopes).forEach(Scope::fire);
  }

  /** Whether {@link #cancel} has been called. */
  public boolean isCancelled() {
    return isCancelled;
  }

  void check() {
    if (isCancelled) {
      throw new GrainlineException(Outcome.CANCELLED, "cancelled");
    }
  }

  Scope scope() {
    Scope scope = new Scope();
    scopes.add(scope);
    return scope;
  }

  /** Does work that only an interrupt can stop, and leaves no interrupt of its own behind. */
  <T> T interrupting(Supplier<T> work) {
    try (Scope scope = scope()) {
      scope.onCancel(Thread.currentThread()::interrupt);
      return work.get();
    } catch (RuntimeException failure) {
      check();
      throw failure;
    } finally {
      if (isCancelled) {
        Thread.interrupted();
      }
    }
  }

  /** A stretch of work with one way to stop it, which is not used once the scope is closed. */
  final class Scope implements AutoCloseable {
    private Runnable stop = () -> {};

    synchronized void onCancel(Runnable action) {
      stop = action;
      if (isCancelled) {
        fire();
      }
    }

    private synchronized void fire() {
      stop.run();
    }

    @Override
    public synchronized void close() {
      stop = () -> {};
      scopes.remove(this);
    }
  }
}
