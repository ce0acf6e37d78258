package dev.grainline.materialization.internal.event;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
import dev.grainline.engine.Dialect;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Timing;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.List;

/**
 * Which base rows get an event that is in reach of several. A row's rivals for an event are within
 * {@code reach} of it, the length of its whole window.
 */
enum Credit {
  ALL,
  LAST,
  FIRST;

  static final Key<Credit> KEY =
      Key.of(
              "credit",
              Shapes.choice(Credit.class),
              "Which base rows get an event that is in reach of several: all of them, the latest or the earliest.")
          .orElse(ALL);

  /** The edges of the base rows. Later rivals are not waited for, and restate when they come. */
  List<Edge> edges(Input base, Timing timing, ElapsedTime reach) {
    Span rivals = reach.readOf(base, timing);
    List<Edge> own = base.edges(timing, this == FIRST ? rivals : Span.ZERO);
    List<Edge> edges = new ArrayList<>(own);
    if (this == LAST) {
      own.stream()
          .filter(edge -> edge.mode() != Edge.Mode.WHOLE)
          .forEach(edge -> edges.add(edge.peeking(rivals)));
    }
    return edges;
  }

  /** A range, with the partitions in which base rows can take its events. */
  Interval withRivals(Interval range, Timing timing, ElapsedTime reach) {
    Calendar calendar = timing.calendar().orElseThrow();
    return switch (this) {
      case ALL -> range;
      case LAST ->
          new Interval(
              range.start(), calendar.ceiling(reach.span().after(range.end(), timing.zone())));
      case FIRST ->
          new Interval(
              Interval.later(
                  timing.span().start(),
                  calendar.floor(reach.span().before(range.start(), timing.zone()))),
              range.end());
    };
  }

  /**
   * What follows FROM, for the pairs of a base row and an event that get the credit. Events with
   * the same {@code event} columns have the same rows in reach, so they rank together.
   *
   * @param order the columns that tell which base row is later
   */
  String only(
      Dialect dialect, List<String> items, String pairs, List<Column> event, List<Column> order) {
    String rank =
        "rank() OVER (PARTITION BY %s ORDER BY %s) AS __rank"
            .formatted(
                event.stream().map(column -> "events." + column.sql()).collect(joining(", ")),
                order.stream()
                    .map(
                        column ->
                            dialect.comparable("__base." + column.sql(), column.type())
                                + (this == LAST ? " DESC" : "")
                                + " NULLS LAST")
                    .collect(joining(", ")));
    List<String> ranked = new ArrayList<>(items);
    ranked.add(rank);
    return Sql.subquery(Sql.select(ranked, pairs)) + " AS events" + Sql.where("__rank = 1");
  }
}
