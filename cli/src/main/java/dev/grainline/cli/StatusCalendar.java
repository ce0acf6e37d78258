package dev.grainline.cli;

import static java.util.stream.Collectors.joining;

import dev.grainline.internal.TextTable;
import dev.grainline.plan.Status;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * Draws each model as a strip of marks on one time axis. Where a mark stands for several
 * partitions, it shows the most pressing.
 */
final class StatusCalendar {
  private static final int MOST_MARKS = 48;

  private StatusCalendar() {}

  static List<String> lines(List<Status> statuses) {

    List<Status> partitioned = statuses.stream().filter(s -> s.calendar().isPresent()).toList();
    IntervalSet known =
        IntervalSet.of(
            partitioned.stream()
                .flatMap(status -> Stream.of(PartitionState.values()).map(s -> s.in(status)))
                .flatMap(set -> set.intervals().stream())
                .toList());
    List<List<String>> rows = new ArrayList<>();
    List<Interval> cells = List.of();
    if (!known.isEmpty()) {
      Interval span = new Interval(known.start(), known.end());
      Calendar axis = axis(partitioned, span);
      long each = (axis.count(span) + MOST_MARKS - 1) / MOST_MARKS;
      cells = cells(axis, span, each);
      rows.add(
          List.of(
              "",
              axis.describe(span)
                  + ", a mark for "
                  + (each == 1
                      ? "each " + axis.size()
                      : ScreenText.count(each, axis.size().toString()))));
    }
    for (Status status : statuses) {
      rows.add(List.of(status.model().name(), strip(status, cells) + counts(status)));
      notes(status).forEach(note -> rows.add(List.of("", ScreenText.escape(note))));
    }
    List<String> lines = new ArrayList<>(TextTable.lines(rows));
    if (!cells.isEmpty()) {
      lines.add(
          Stream.of(PartitionState.values())
              .map(state -> state.mark() + " " + state)
              .collect(joining("  ", "\n", "")));
    }
    return lines;
  }

  /** Days, unless there are hourly models and few enough hours to show each. */
  private static Calendar axis(List<Status> partitioned, Interval span) {
    Calendar finest =
        partitioned.stream()
            .flatMap(status -> status.calendar().stream())
            .min(Comparator.comparing(Calendar::size))
            .orElseThrow();
    return finest.size() == PartitionSize.HOUR && finest.count(span) <= MOST_MARKS
        ? finest
        : new Calendar(PartitionSize.DAY, finest.zone());
  }

  private static List<Interval> cells(Calendar axis, Interval span, long each) {
    List<Interval> cells = new ArrayList<>();
    for (LocalDateTime start = axis.floor(span.start()); start.isBefore(span.end()); ) {
      LocalDateTime end = axis.plus(start, each);
      cells.add(new Interval(start, end));
      start = end;
    }
    return cells;
  }

  private static String strip(Status status, List<Interval> cells) {
    StringBuilder strip = new StringBuilder();
    for (Interval cell : cells) {
      strip.append(
          PartitionState.worst(status, cell)
              .filter(state -> status.calendar().isPresent())
              .map(PartitionState::mark)
              .orElse(' '));
    }
    return cells.isEmpty() ? "" : strip + "  ";
  }

  private static String counts(Status status) {
    List<String> parts =
        Stream.of(PartitionState.values())
            .filter(state -> !state.in(status).isEmpty())
            .map(state -> (status.calendar().isPresent() ? state.count(status) + " " : "") + state)
            .toList();
    return parts.isEmpty() ? "nothing yet" : String.join(", ", parts);
  }

  private static List<String> notes(Status status) {
    List<String> notes = new ArrayList<>();
    for (PartitionState state : EnumSet.range(PartitionState.FAILED, PartitionState.MISSING)) {
      if (status.calendar().isPresent() && !state.in(status).isEmpty()) {
        notes.add(state + ": " + status.calendar().get().describe(state.in(status)));
      }
    }
    status.waitingFor().ifPresent(input -> notes.add("waiting: " + input));
    return notes;
  }
}
