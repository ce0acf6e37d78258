package dev.grainline.cli.internal.lsp;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** A thread for each length of check, so that a short one never waits behind a long one. */
record CheckThreads(
    ScheduledExecutorService edits,
    ScheduledExecutorService readers,
    ScheduledExecutorService whole) {
  CheckThreads() {
    this(start(), start(), start());
  }

  void stop() {
    List.of(edits, readers, whole).forEach(ScheduledExecutorService::shutdownNow);
  }

  boolean areStopped() {
    return edits.isShutdown();
  }

  private static ScheduledExecutorService start() {
    return Executors.newSingleThreadScheduledExecutor(
        task -> {
          Thread thread = new Thread(task, "grainline-check");
          thread.setDaemon(true);
          return thread;
        });
  }
}
