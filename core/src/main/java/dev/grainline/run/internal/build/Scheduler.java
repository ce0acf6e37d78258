package dev.grainline.run.internal.build;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.internal.DeepThread;
import dev.grainline.model.Ref;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs tasks in parallel, each after those that it depends on. */
final class Scheduler {
  private final Map<Ref, Task> byRef = new HashMap<>();
  private final List<Task> tasks = new ArrayList<>();

  private static final class Task {
    final Runnable work;
    final List<Task> dependents = new ArrayList<>();
    int waitsFor;

    Task(Runnable work) {
      this.work = work;
    }
  }

  /**
   * Adds a task that makes {@code makes}. Of its inputs, those that no earlier task makes are
   * there.
   */
  void add(List<Ref> makes, List<Ref> inputs, Runnable work) {
    Task task = new Task(work);
    inputs.stream()
        .flatMap(input -> Stream.ofNullable(byRef.get(input)))
        .distinct()
        .forEach(
            earlier -> {
              earlier.dependents.add(task);
              task.waitsFor++;
            });
    makes.forEach(ref -> byRef.put(ref, task));
    tasks.add(task);
  }

  /**
   * Runs them all. After one throws, none is begun; those under way end, and it is thrown again.
   *
   * @param cancel hurries the tasks under way to their end, if this thread is interrupted
   */
  void run(int threads, Runnable cancel) {
    ExecutorService pool =
        Executors.newFixedThreadPool(threads, work -> new DeepThread(work, "grainline-build"));
    try {
      CompletionService<Task> finished = new ExecutorCompletionService<>(pool);
      Deque<Task> ready =
          new ArrayDeque<>(tasks.stream().filter(task -> task.waitsFor == 0).toList());
      Optional<Throwable> failure = Optional.empty();
      for (int running = 0; running > 0 || (failure.isEmpty() && !ready.isEmpty()); running--) {
        for (; running < threads && failure.isEmpty() && !ready.isEmpty(); running++) {
          Task task = ready.poll();
          Future<Task> unused = finished.submit(task.work, task);
        }
        try {
          finished.take().get().dependents.stream()
              .filter(next -> --next.waitsFor == 0)
              .forEach(ready::add);
        } catch (ExecutionException e) {
          failure = failure.or(() -> Optional.ofNullable(e.getCause()));
        }
      }
      failure.ifPresent(Scheduler::rethrow);
    } catch (InterruptedException e) {
      cancel.run();
      awaitEnd(pool);
      Thread.currentThread().interrupt();
      throw new GrainlineException(Outcome.CANCELLED, "cancelled", e);
    } finally {
      pool.shutdown();
    }
  }

  /** The caller lets go of the warehouse next, so no task may still be writing to it. */
  private static void awaitEnd(ExecutorService pool) {
    pool.shutdown();
    while (!pool.isTerminated()) {
      try {
        boolean unused = pool.awaitTermination(1, TimeUnit.DAYS);
      } catch (InterruptedException again) {
        // The caller is told of the first interrupt, which stands for them all.
      }
    }
  }

  private static void rethrow(Throwable failure) {
    if (failure instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) failure;
  }
}
