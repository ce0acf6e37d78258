package dev.grainline.run.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SchedulerTest {
  private final Scheduler scheduler = new Scheduler();
  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final List<String> done = new CopyOnWriteArrayList<>();

  @Test
  void eachTaskOfARandomGraphRunsOnceAfterItsInputsAndWithinTheThreads() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      int threads = 1 + seed % 4;
      Scheduler graph = new Scheduler();
      List<Ref> finished = new CopyOnWriteArrayList<>();
      AtomicInteger running = new AtomicInteger();
      List<Ref> all = IntStream.range(0, 30).mapToObj(i -> Ref.model("m" + i)).toList();
      for (int i = 0; i < all.size(); i++) {
        Ref made = all.get(i);
        List<Ref> inputs =
            all.subList(0, i).stream().filter(unused -> random.nextInt(8) == 0).toList();
        graph.add(
            List.of(made),
            inputs,
            () -> {
              assertThat(running.incrementAndGet()).isLessThanOrEqualTo(threads);
              assertThat(inputs).allMatch(finished::contains);
              finished.add(made);
              running.decrementAndGet();
            });
      }
      graph.run(threads, cancelled::countDown);
      assertThat(finished).as("seed %d", seed).containsExactlyInAnyOrderElementsOf(all);
    }
  }

  @Test
  void independentTasksRunAtOnce() {
    CountDownLatch begun = new CountDownLatch(4);
    for (String name : List.of("a", "b", "c", "d")) {
      add(
          name,
          () -> {
            begun.countDown();
            await(begun);
          });
    }
    scheduler.run(4, cancelled::countDown);
    assertThat(done).hasSize(4);
  }

  @Test
  void aSlowTaskHoldsUpOnlyWhatReadsIt() {
    CountDownLatch chainEnded = new CountDownLatch(1);
    add("slow", () -> await(chainEnded));
    add("after_slow", () -> {}, "slow");
    add("a", () -> {});
    add("b", () -> {}, "a");
    add("c", chainEnded::countDown, "b");
    scheduler.run(2, cancelled::countDown);
    assertThat(done).containsSubsequence("a", "b", "slow", "after_slow").contains("c");
  }

  @Test
  void aGroupIsWaitedForOnceAndAnInputThatNoTaskMakesNotAtAll() {
    scheduler.add(refs("a", "b"), refs("elsewhere"), () -> done.add("group"));
    add("reader", () -> {}, "a", "b", "a");
    scheduler.run(4, cancelled::countDown);
    assertThat(done).containsExactly("group", "reader");
  }

  @Test
  void afterAFailureNoTaskBeginsAndItIsThrownAsItWas() {
    RuntimeException failure = new IllegalStateException();
    add("first", () -> {});
    add(
        "failing",
        () -> {
          throw failure;
        });
    add("unrelated", () -> {});
    add("reader", () -> {}, "failing");
    assertThatThrownBy(() -> scheduler.run(1, cancelled::countDown)).isSameAs(failure);
    assertThat(done).containsExactly("first");
  }

  @Test
  void aFailureIsThrownOnlyOnceTheTasksUnderWayHaveEnded() {
    Error failure = new OutOfMemoryError();
    CountDownLatch failing = new CountDownLatch(1);
    add(
        "under_way",
        () -> {
          await(failing);
          dawdle();
        });
    add(
        "failing",
        () -> {
          failing.countDown();
          throw failure;
        });
    assertThatThrownBy(() -> scheduler.run(2, cancelled::countDown)).isSameAs(failure);
    assertThat(done).containsExactly("under_way");
  }

  /** The caller closes the warehouse next, which a task must not be writing to. */
  @Test
  void anInterruptCancelsOnceTheTasksUnderWayHaveEnded() {
    Thread caller = Thread.currentThread();
    add(
        "under_way",
        () -> {
          caller.interrupt();
          await(cancelled);
          dawdle();
        });
    add("reader", () -> {}, "under_way");
    assertThatThrownBy(() -> scheduler.run(2, cancelled::countDown))
        .isInstanceOfSatisfying(
            GrainlineException.class, e -> assertThat(e.outcome()).isEqualTo(Outcome.CANCELLED));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(done).containsExactly("under_way");
  }

  private void add(String name, Runnable work, String... inputs) {
    scheduler.add(
        refs(name),
        refs(inputs),
        () -> {
          work.run();
          done.add(name);
        });
  }

  private static List<Ref> refs(String... names) {
    return Stream.of(names).map(Ref::model).toList();
  }

  /** Long enough for a scheduler that does not wait to be seen leaving first. */
  private static void dawdle() {
    try {
      Thread.sleep(100);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static void await(CountDownLatch latch) {
    try {
      assertThat(latch.await(30, TimeUnit.SECONDS)).isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
