package dev.grainline.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns Ctrl-C into a cancellation that the command has time to wind up after. */
final class Interruption {
  private static final Duration LONGEST_WIND_UP = Duration.ofSeconds(60);

  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile @Nullable Runnable cancel;

  /** Says how to stop the work. Until then there is nothing to wind up, and Ctrl-C just exits. */
  void onInterrupt(Runnable cancel) {
    this.cancel = cancel;
  }

  /** Cancels the command, and returns when it has ended. */
  void interrupt() {
    Runnable action = cancel;
    if (action == null || finished.getCount() == 0) {
      return;
    }
    action.run();
    try {
      // A kill loses nothing either, so an engine that does not answer is not waited out.
      boolean unused = finished.await(LONGEST_WIND_UP.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  void finished() {
    finished.countDown();
  }
}
