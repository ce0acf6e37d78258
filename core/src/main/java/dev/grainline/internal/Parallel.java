package dev.grainline.internal;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Spreads work whose items do not depend on each other over the machine's cores. */
public final class Parallel {
  /** With fewer items, starting a thread costs more than it saves. */
  private static final int FEWEST = 16;

  private Parallel() {}

  /** The result for each item, in their order. */
  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    return stream(items).map(work).toList();
  }

  public static <T> void each(List<T> items, Consumer<T> work) {
    stream(items).forEach(work);
  }

  private static <T> Stream<T> stream(List<T> items) {
    return items.size() < FEWEST ? items.stream() : items.parallelStream();
  }
}
