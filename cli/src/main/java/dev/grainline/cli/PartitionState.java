package dev.grainline.cli;

import dev.grainline.plan.Status;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What has become of a partition, from the most to the least pressing. */
enum PartitionState {
  FAILED('X', Status::failed),
  STALE('~', Status::stale),
  MISSING('.', Status::missing),
  DONE('#', Status::done),
  EXPIRED('-', Status::expired);

  private final char mark;

  @SuppressWarnings("ImmutableEnumChecker") // an accessor has no state
  private final Function<Status, IntervalSet> times;

  PartitionState(char mark, Function<Status, IntervalSet> times) {
    this.mark = mark;
    this.times = times;
  }

  /** The most pressing state of any of a model's partitions in the range. */
  static Optional<PartitionState> worst(Status status, Interval range) {
    return Stream.of(values())
        .filter(state -> !state.in(status).intersect(range).isEmpty())
        .findFirst();
  }

  char mark() {
    return mark;
  }

  IntervalSet in(Status status) {
    return times.apply(status);
  }

  /** An unpartitioned model counts as one partition. */
  long count(Status status) {
    IntervalSet set = in(status);
    return status.calendar().map(calendar -> calendar.count(set)).orElse(set.isEmpty() ? 0L : 1L);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
