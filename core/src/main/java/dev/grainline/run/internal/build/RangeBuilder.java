package dev.grainline.run.internal.build;

import dev.grainline.engine.Adapter;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.plan.Work;
import dev.grainline.project.Unit;
import dev.grainline.run.internal.publish.Publisher;
import dev.grainline.run.internal.report.RunRecorder;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** Builds the partitions that a plan names in chunks, and narrows each failure to its partition. */
final class RangeBuilder {
  private static final int FIRST_CHUNK = 32;
  private static final int SMALLEST_CHUNK = 16;
  private static final long ROWS_IN_A_CHUNK = 3_000_000;

  /** A grid is written unsorted, so reading one partition passes over all of its chunk. */
  private static final long ROWS_IN_A_GRID = 1_500_000;

  /** In this process, a chunk of so many rows makes its statements cost next to nothing. */
  private static final long ROWS_WORTH_A_CHUNK = 300_000;

  /**
   * What a grid gathers for its entities cannot be spilled. Near its memory limit DuckDB then
   * spills all else, over and over.
   */
  private static final long ROWS_IN_MEMORY = 8_000_000;

  private static final int SMALLEST_IN_MEMORY = 4;

  private final Unit unit;
  private final Calendar calendar;
  private final RunRecorder recorder;
  private final Publisher publisher;
  private final Work work;
  private final List<Scatter> scatters;
  private final LocalDateTime previousEnd;
  private final int mostPartitions;
  private final boolean isEmbedded;
  private long chunk;
  private IntervalSet failed = IntervalSet.EMPTY;
  private int errorsShown;

  /**
   * Prepares the work.
   *
   * @param previousEnd how far a range must reach to be published at all
   */
  RangeBuilder(
      Unit unit,
      RunRecorder recorder,
      Publisher publisher,
      Work work,
      LocalDateTime previousEnd,
      Adapter adapter) {
    Dialect dialect = adapter.dialect();
    this.isEmbedded = adapter.isEmbedded();
    this.unit = unit;
    this.calendar = unit.first().calendar().orElseThrow();
    this.recorder = recorder;
    this.publisher = publisher;
    this.work = work;
    this.scatters = unit.members().stream().map(member -> new Scatter(member, dialect)).toList();
    this.previousEnd = previousEnd;
    // One partition needs no proof that several may be built at once.
    this.mostPartitions =
        calendar.count(work.ranges()) == 1
            ? 1
            : unit.members().stream()
                .mapToInt(member -> member.recipe().mostPartitions(dialect))
                .min()
                .orElseThrow();
    this.chunk = unit.keepsVersions() ? Long.MAX_VALUE : Math.min(FIRST_CHUNK, mostPartitions);
  }

  /** Builds, and tells which partitions failed. */
  IntervalSet build() {
    unit.members()
        .forEach(
            member -> recorder.listener().started(member.name(), calendar.count(work.ranges())));
    foresee(work.ranges().intervals().get(0));
    attemptAll(work.ranges());
    return failed;
  }

  /** A chunk of the first range; or, if that leaves room, also partitions after a gap. */
  private IntervalSet next(IntervalSet left) {
    Interval range = left.intervals().get(0);
    long length = calendar.count(range);
    if (!fits(length)) {
      return IntervalSet.of(new Interval(range.start(), calendar.plus(range.start(), chunk)));
    }
    if (length >= chunk
        || left.intervals().size() == 1
        || !scatters.stream().allMatch(Scatter::isPossible)) {
      return IntervalSet.of(range);
    }
    IntervalSet next = left;
    for (Scatter scatter : scatters) {
      next = scatter.first(next, chunk);
    }
    return next;
  }

  /**
   * A grid's rows are counted from its keys alone, which costs much less than building them. So its
   * first chunk can be sized too, and a small one is built at once.
   */
  private void foresee(Interval range) {
    if (unit.members().size() == 1
        && unit.first().recipe().isGrid()
        && mostPartitions > FIRST_CHUNK
        && !fits(calendar.count(range))) {
      Interval first = new Interval(range.start(), calendar.plus(range.start(), chunk));
      publisher.count(first).ifPresent(rows -> adapt(IntervalSet.of(first), rows));
    }
  }

  /** A chunk stretches a little, to leave no sliver that costs as many statements as itself. */
  private boolean fits(long partitions) {
    return partitions <= chunk || (partitions <= mostPartitions && partitions - chunk <= chunk / 8);
  }

  /** Publishes as much of a range as passes, and tells whether later ranges can be tried. */
  private boolean attempt(IntervalSet times) {
    if (times.isEmpty() || times.end().isBefore(previousEnd)) {
      return true;
    }
    Publisher.Result result = publisher.publish(times, open(times), false);
    if (result instanceof Publisher.Passed passed) {
      count(times);
      adapt(times, passed.rows());
      return true;
    }
    if (result instanceof Publisher.Refused refused) {
      return around(times, refused);
    }
    List<Interval> ranges = times.intervals();
    if (ranges.size() == 1) {
      return narrow(ranges.get(0), (Publisher.Broken) result);
    }
    int half = ranges.size() / 2;
    return attemptAll(IntervalSet.of(ranges.subList(0, half)))
        && attemptAll(IntervalSet.of(ranges.subList(half, ranges.size())));
  }

  private boolean attempt(Interval range) {
    return attempt(IntervalSet.of(range));
  }

  /** Goes through some partitions in chunks, and tells whether later ones can be tried. */
  private boolean attemptAll(IntervalSet times) {
    IntervalSet left = times;
    while (!left.isEmpty()) {
      IntervalSet next = next(left);
      if (!attempt(next)) {
        return false;
      }
      left = left.minus(next);
    }
    return true;
  }

  private boolean narrow(Interval range, Publisher.Broken broken) {
    EngineException.Fault fault =
        broken.error() instanceof EngineException error
            ? error.fault()
            : EngineException.Fault.STATEMENT;
    if (fault == EngineException.Fault.STATEMENT) {
      fail(broken, Optional.empty());
      failed = failed.union(work.ranges().intersect(Interval.from(range.start())));
      return false;
    }
    long length = calendar.count(range);
    if (length == 1) {
      fail(broken, Optional.of(range));
      return !unit.isSequential();
    }
    if (previousEnd.isAfter(range.start())) {
      return narrowWithoutPublishing(range, broken);
    }
    if (fault == EngineException.Fault.TOO_LARGE) {
      chunk = length / 2;
    }
    LocalDateTime middle = calendar.plus(range.start(), length / 2);
    return attempt(new Interval(range.start(), middle))
        && attempt(new Interval(middle, range.end()));
  }

  /** Builds the partitions around those that tests refused; in a sequence, only those before. */
  private boolean around(IntervalSet range, Publisher.Refused refused) {
    IntervalSet bad = refused.partitions().intersect(range);
    if (unit.isSequential()) {
      bad = IntervalSet.of(calendar.partitionAt(bad.start()));
    }
    publisher.report(refused.only(bad));
    failed = failed.union(bad);
    count(bad);
    return attemptAll(range.minus(unit.isSequential() ? bad.onward() : bad))
        && !unit.isSequential();
  }

  /** Finds the first partition that breaks a range of which no short part may be published. */
  private boolean narrowWithoutPublishing(Interval range, Publisher.Broken whole) {
    Publisher.Broken first = whole;
    long good = 0;
    long bad = calendar.count(range);
    while (bad - good > 1) {
      long middle = (good + bad) / 2;
      IntervalSet part =
          IntervalSet.of(new Interval(range.start(), calendar.plus(range.start(), middle)));
      if (publisher.publish(part, open(part), true) instanceof Publisher.Broken broken) {
        first = broken;
        bad = middle;
      } else {
        good = middle;
      }
    }
    Interval culprit = calendar.partitionAt(calendar.plus(range.start(), good));
    fail(first, Optional.of(culprit));
    attempt(new Interval(range.start(), culprit.start()));
    return false;
  }

  private void fail(Publisher.Broken broken, Optional<Interval> partition) {
    partition.ifPresent(
        each -> {
          failed = failed.union(each);
          count(IntervalSet.of(each));
        });
    if (errorsShown++ < 3) {
      recorder.fail(broken.model(), partition.map(calendar::describe), broken.error());
    }
    unit.members().stream()
        .filter(member -> !member.ref().equals(broken.model().ref()))
        .forEach(
            member -> recorder.of(member).blocked("another model of its publish_group failed"));
  }

  private void count(IntervalSet computed) {
    long partitions = calendar.count(computed);
    for (ModelNode member : unit.members()) {
      recorder.of(member).computed(partitions);
      recorder.listener().advanced(member.name(), partitions);
    }
  }

  /** Sizes the next chunk by the rows of the last, growing at most twelvefold at a time. */
  private void adapt(IntervalSet range, long rows) {
    long length = calendar.count(range);
    if (length == chunk) {
      long wanted = unit.first().recipe().isGrid() ? ROWS_IN_A_GRID : ROWS_IN_A_CHUNK;
      long fitting = wanted * length / Math.max(rows, 1);
      chunk =
          Math.min(
              mostPartitions,
              Math.max(Math.min(SMALLEST_CHUNK, chunk), Math.min(fitting, length * 12)));
      if (isEmbedded && unit.first().recipe().isGrid()) {
        chunk = Math.min(chunk, longestInProcess(Math.max(rows / length, 1)));
      }
    }
  }

  /** Where statements cost little, a grid's chunk may be cut short to save memory, or work. */
  private long longestInProcess(long rowsInAPartition) {
    long longest = Math.max(SMALLEST_IN_MEMORY, ROWS_IN_MEMORY / rowsInAPartition);
    int cheapest = unit.first().recipe().cheapestPartitions().orElse(0);
    return cheapest >= SMALLEST_CHUNK && rowsInAPartition * cheapest >= ROWS_WORTH_A_CHUNK
        ? Math.min(longest, cheapest)
        : longest;
  }

  private Optional<Interval> open(IntervalSet times) {
    return work.open()
        .filter(open -> times.intervals().stream().anyMatch(range -> range.contains(open.start())));
  }
}
