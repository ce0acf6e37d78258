package dev.grainline.run.internal.build;

import dev.grainline.model.Ref;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The partitions that a run stopped before because their sources are not ready. That is how every
 * run ends, so they share one line; only a source that is stuck, or behind the others, is a matter
 * of its own.
 */
final class NextPartitions {
  /**
   * A source that is not ready for a model's partition.
   *
   * @param name the partition's
   * @param isDue whether the clock is past all that the partition reads, and the source's delay
   * @param hasSensor whether the source waits for more than the arrival of data
   */
  record Awaited(Ref source, Interval partition, String name, boolean isDue, boolean hasSensor) {}

  private final List<Awaited> all;

  NextPartitions(List<Awaited> all) {
    this.all = all;
  }

  /** It is overdue, and its sensor holds it back or another source has got past it. */
  boolean isLate(Awaited one) {
    return one.isDue()
        && (one.hasSensor()
            || all.stream()
                .map(Awaited::source)
                .distinct()
                .anyMatch(other -> !reached(other).isBefore(one.partition().end())));
  }

  /** The line for those that are not late. It names the sources whose data alone is missing. */
  Optional<String> line() {
    List<Awaited> usual = all.stream().filter(one -> !isLate(one)).toList();
    List<Awaited> due = usual.stream().filter(Awaited::isDue).toList();
    List<String> sources =
        due.stream().map(one -> one.source().toString()).distinct().sorted().toList();
    return (due.isEmpty() ? usual : due)
        .stream()
            .min(
                Comparator.comparing((Awaited one) -> one.partition().end())
                    .thenComparing(Awaited::name))
            .map(
                next ->
                    "Next up is "
                        + next.name()
                        + (due.isEmpty()
                            ? ", which is not due yet."
                            : ", once new data arrives in " + Waits.few(sources) + "."));
  }

  private LocalDateTime reached(Ref source) {
    return all.stream()
        .filter(one -> one.source().equals(source))
        .map(one -> one.partition().start())
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }
}
