package dev.grainline.materialization.internal.event;

import dev.grainline.aggregate.Output;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.materialization.internal.aggregating.Grouping;
import dev.grainline.model.Model;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;

/**
 * Reads events with the session that each is in. A session has any length, so the data is asked how
 * far to read, in windows that double.
 */
record SessionEvents(Context context, Model model, Timing timing, Input input, ElapsedTime gap) {
  private static final String SESSION = "__session";
  private static final Column STARTS = new Column("__starts", SqlType.Simple.BOOLEAN);

  /** SQL that is evaluated for each partition may make up events for ever. */
  private static final int MOST_EVALUATIONS = 1_024;

  /**
   * Events, and the columns that place them.
   *
   * @param session the time of the first event of each one's session
   */
  record Labelled(Rows rows, List<Column> keys, Column time, Column session) {}

  /** All the events of the sessions that start in a range. */
  Labelled startingIn(Interval range) {
    Labelled events = labelled(before(range.start()), horizon(range.end()));
    Rows own =
        new Rows(
            "SELECT * FROM "
                + events.rows().as("labelled")
                + Sql.where(context.time().within(events.session(), range)),
            events.rows().columns());
    return new Labelled(own, events.keys(), events.time(), events.session());
  }

  /** See {@link ChainedRecipe#reaching}. */
  IntervalSet reaching(LocalDateTime time) {
    Calendar calendar = calendar();
    LocalDateTime first = timing.span().start();
    LocalDateTime end = calendar.partitionAt(time).end();
    for (long back = 1; ; back *= 2) {
      LocalDateTime from =
          Interval.later(first, calendar.plus(calendar.floor(before(time)), -back));
      Labelled events = labelled(before(from), end);
      String isNear = context.time().within(events.time(), Interval.from(before(time)));
      String select =
          "SELECT min("
              + context.time().wallClock(events.session().sql(), events.session().type())
              + ") FROM "
              + events.rows().as("labelled")
              + Sql.where(isNear)
              + "\nGROUP BY "
              + partitionOf(events.session(), new Interval(before(from), end));
      IntervalSet starts =
          IntervalSet.of(
              ask(select).stream()
                  .map(row -> row.time(0).withNano(0))
                  .map(start -> new Interval(start, start.plusSeconds(1)))
                  .toList());
      // A session that seems to start before the window may have started at any time.
      if (starts.isEmpty() || from.equals(first) || !starts.start().isBefore(from)) {
        return starts;
      }
    }
  }

  String partitionOf(Column time, Interval range) {
    return context.time().partitionOf(time.sql(), time.type(), calendar().size(), range);
  }

  /** A boundary by which every session that was under way at another is over. */
  private LocalDateTime horizon(LocalDateTime end) {
    if (ChainedRecipe.isForColumns(context)) {
      return end;
    }
    Calendar calendar = calendar();
    LocalDateTime least = calendar.ceiling(gap.span().after(end, timing.zone()));
    for (long further = 0; ; further = 2 * further + 1) {
      LocalDateTime horizon = calendar.plus(least, further);
      if (!horizon.isBefore(Interval.END) || !outlasts(end, horizon)) {
        return Interval.earlier(horizon, Interval.END);
      }
      if (!input.isBatched() && further >= MOST_EVALUATIONS) {
        throw GrainlineException.failed(
            model.origin(),
            "a session that was under way in %s still goes on in %s, and the input is computed once for each partition"
                .formatted(calendar.name(end.minusSeconds(1)), calendar.name(horizon)),
            "build the input as a model of its own, and name that in from");
      }
    }
  }

  /** Whether a session that has an event before a boundary could go on past the horizon. */
  private boolean outlasts(LocalDateTime end, LocalDateTime horizon) {
    Labelled events = labelled(before(end), horizon);
    String select =
        "SELECT 1 FROM "
            + events.rows().as("labelled")
            + Sql.where(context.time().within(events.time(), Interval.from(before(horizon))))
            + " AND "
            + context.time().within(events.session(), Interval.until(end))
            + " LIMIT 1";
    return !ask(select).isEmpty();
  }

  /** The events from a time up to a boundary, as if there were none before. */
  private Labelled labelled(LocalDateTime from, LocalDateTime until) {
    LocalDateTime start = Interval.later(calendar().floor(from), timing.span().start());
    Rows read = input.rows(context, timing, new Interval(start, until));
    Column time = input.timeColumn(read).orElseThrow();
    List<Column> keys = Grouping.entityKeys(context.dialect(), model, timing, read);
    // Events of one time are peers, so all of them fall into the session that one of them starts.
    String over =
        "OVER (%sORDER BY %s)"
            .formatted(
                keys.isEmpty() ? "" : "PARTITION BY " + Grouping.list(keys) + " ", time.sql());
    String starts =
        "coalesce(%1$s - lag(%1$s) %2$s > %3$s, TRUE)"
            .formatted(context.dialect().epochMicros(time.sql(), time.type()), over, gap.micros());
    String marked =
        Sql.select(List.of("*", new Output(STARTS, starts).item()), read.as("input"))
            + Sql.where(context.time().within(time, Interval.from(from)));
    Column session = time.named(SESSION);
    String first = "max(CASE WHEN %s THEN %s END) %s".formatted(STARTS.sql(), time.sql(), over);
    return new Labelled(
        new Rows(
            Sql.select(
                List.of("*", new Output(session, first).item()),
                Sql.subquery(marked) + " AS marked"),
            Grouping.concat(read.columns(), List.of(STARTS, session))),
        keys,
        time,
        session);
  }

  private List<Row> ask(String select) {
    return context.catalog().ask(select).orElse(List.of());
  }

  private LocalDateTime before(LocalDateTime time) {
    return gap.span().before(time, timing.zone());
  }

  private Calendar calendar() {
    return timing.calendar().orElseThrow();
  }
}
