package dev.grainline.time;

import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An immutable set of times, held as sorted intervals that neither touch nor overlap. */
public final class IntervalSet {
  public static final IntervalSet EMPTY = new IntervalSet(List.of());
  public static final IntervalSet ALL = of(Interval.ALL);
  public static final IntervalSet UNDATED = of(Interval.UNDATED);

  private final List<Interval> intervals;

  private IntervalSet(List<Interval> intervals) {
    this.intervals = intervals;
  }

  public static IntervalSet of(Interval interval) {
    return new IntervalSet(interval.isEmpty() ? List.of() : List.of(interval));
  }

  public static IntervalSet of(Collection<Interval> intervals) {
    List<Interval> sorted = new ArrayList<>(intervals);
    sorted.removeIf(Interval::isEmpty);
    sorted.sort(Comparator.comparing(Interval::start));
    List<Interval> merged = new ArrayList<>();
    for (Interval next : sorted) {
      int last = merged.size() - 1;
      if (last >= 0 && !next.start().isAfter(merged.get(last).end())) {
        Interval open = merged.get(last);
        merged.set(last, new Interval(open.start(), Interval.later(open.end(), next.end())));
      } else {
        merged.add(next);
      }
    }
    return new IntervalSet(List.copyOf(merged));
  }

  public List<Interval> intervals() {
    return intervals;
  }

  public boolean isEmpty() {
    return intervals.isEmpty();
  }

  /** The earliest time in a set that is not empty. */
  public LocalDateTime start() {
    return intervals.get(0).start();
  }

  /** The exclusive end of a set that is not empty. */
  public LocalDateTime end() {
    return intervals.get(intervals.size() - 1).end();
  }

  public IntervalSet union(IntervalSet other) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    List<Interval> both = new ArrayList<>(intervals);
    both.addAll(other.intervals);
    return of(both);
  }

  public IntervalSet union(Interval other) {
    return union(of(other));
  }

  public IntervalSet intersect(IntervalSet other) {
    List<Interval> common = new ArrayList<>();
    int i = 0;
    int j = 0;
    while (i < intervals.size() && j < other.intervals.size()) {
      Interval mine = intervals.get(i);
      Interval theirs = other.intervals.get(j);
      Interval overlap = mine.intersect(theirs);
      if (!overlap.isEmpty()) {
        common.add(overlap);
      }
      if (mine.end().isBefore(theirs.end())) {
        i++;
      } else {
        j++;
      }
    }
    return new IntervalSet(List.copyOf(common));
  }

  public IntervalSet intersect(Interval other) {
    return intersect(of(other));
  }

  public IntervalSet minus(IntervalSet other) {
    return other.isEmpty() ? this : intersect(other.complement());
  }

  public IntervalSet minus(Interval other) {
    return minus(of(other));
  }

  public IntervalSet complement() {
    List<Interval> gaps = new ArrayList<>();
    LocalDateTime from = Interval.BEGINNING;
    for (Interval interval : intervals) {
      gaps.add(new Interval(from, interval.start()));
      from = interval.end();
    }
    gaps.add(Interval.from(from));
    return of(gaps);
  }

  public boolean covers(IntervalSet other) {
    return other.minus(this).isEmpty();
  }

  public boolean overlaps(IntervalSet other) {
    return !intersect(other).isEmpty();
  }

  /** Everything from the first time in this set on. */
  public IntervalSet onward() {
    return isEmpty() ? this : of(Interval.from(start()));
  }

  public IntervalSet map(UnaryOperator<Interval> change) {
    return of(intervals.stream().map(change).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IntervalSet that && intervals.equals(that.intervals);
  }

  @Override
  public int hashCode() {
    return intervals.hashCode();
  }

  @Override
  public String toString() {
    return intervals.stream()
        .map(interval -> "[" + interval.start() + ", " + interval.end() + ")")
        .collect(joining(" "));
  }
}
