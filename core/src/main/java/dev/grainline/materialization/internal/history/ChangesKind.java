package dev.grainline.materialization.internal.history;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.internal.ZoneClock;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The inserts, updates and deletes of an entity history, each in the partition of its time. */
public record ChangesKind() implements Materialization {
  private static final String CHANGED_AT = "changed_at";
  private static final String CHANGE_TYPE = "change_type";
  private static final String BEFORE = "_before";

  @Override
  public String name() {
    return "changes";
  }

  @Override
  public String description() {
    return "One row for each insert, update and delete of an entity, with the tracked values before it.";
  }

  /** Each partition is compared with all the changes before it, so none may expire. */
  @Override
  public List<Key<?>> keys() {
    return HistoryFeed.keys(Timing.Form.VERSIONS);
  }

  @Override
  public Recipe prepare(Definition definition) {
    return new Listing(
        HistoryFeed.of(definition, Timing.Form.PARTITIONED, Optional.of(CHANGED_AT)));
  }

  private record Listing(HistoryFeed feed) implements HistoryRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      HistoryTrace history = new HistoryTrace(feed, tracer);
      List<TracedColumn> change =
          List.of(
              history.date(CHANGED_AT),
              history.kind(new Column(CHANGE_TYPE, SqlType.Simple.VARCHAR)));
      return history
          .withTracked(history.rows(history.tracked(), change), BEFORE)
          .plus(List.of(history.ds()));
    }

    @Override
    public Rows rows(Context context, Interval asked) {
      PartitionSize size = timing().size().orElseThrow();
      Interval range = untorn(context, asked);
      String isAsked =
          range.equals(asked) ? "TRUE" : context.time().within(TimeSql.dsColumn(size), asked);
      EntityHistory history = new EntityHistory(feed, context, range);
      Optional<String> seed =
          context
              .self()
              .filter(unused -> range.start().isAfter(timing().span().start()))
              .map(
                  table ->
                      Sql.subquery(
                          """
                  SELECT *, changed_at AS %s
                  FROM (SELECT *, row_number() OVER %s AS __newest FROM %s AS changes WHERE %s) AS changes
                  WHERE __newest = 1 AND change_type <> 'delete'"""
                              .formatted(
                                  EntityHistory.AT,
                                  history.byKey(CHANGED_AT + " DESC"),
                                  table,
                                  context
                                      .time()
                                      .within(
                                          TimeSql.dsColumn(size), Interval.until(range.start())))));
      String before = " OVER " + history.byKey(EntityHistory.AT);
      List<Output> outputs = new ArrayList<>(history.keys().stream().map(Rows::same).toList());
      outputs.add(new Output(new Column(CHANGED_AT, history.timeType()), EntityHistory.AT));
      String type =
          "CASE WHEN %1$s THEN 'delete' WHEN NOT lag(%1$s)%2$s THEN 'update' ELSE 'insert' END"
              .formatted(EntityHistory.DELETED, before);
      outputs.add(
          new Output(
              new Column(CHANGE_TYPE, SqlType.Simple.VARCHAR),
              context.dialect().cast(type, SqlType.Simple.VARCHAR)));
      history.values().forEach(column -> outputs.add(Rows.same(column)));
      history
          .tracked()
          .forEach(
              column ->
                  outputs.add(
                      new Output(
                          column.named(column.name() + BEFORE),
                          "lag(" + column.sql() + ")" + before)));
      outputs.add(
          new Output(
              TimeSql.dsColumn(size),
              context.time().partitionOf(EntityHistory.AT, history.timeType(), size, range)));
      List<Output> changes = outputs.stream().map(output -> Rows.same(output.column())).toList();
      outputs.add(Rows.same(new Column(EntityHistory.SEED, SqlType.Simple.BOOLEAN)));
      Rows rows =
          Rows.of(
              changes,
              Rows.of(outputs, EntityHistory.LOG).as("changes")
                  + Sql.where(Sql.and(List.of("NOT " + EntityHistory.SEED, isAsked))));
      return new Rows(history.log(seed, history.tracked()).then(rows.select()), rows.columns());
    }

    /**
     * Where the clocks fall back across a bound, changes on its two sides follow each other in
     * turn, so the partitions on both are computed.
     */
    private Interval untorn(Context context, Interval range) {
      ZoneClock clock = ZoneClock.of(context.zone());
      Calendar calendar = timing().calendar().orElseThrow();
      Interval repeated =
          new Interval(
              clock
                  .fallsBackAcross(range.start())
                  .map(ZoneOffsetTransition::getDateTimeAfter)
                  .orElse(range.start()),
              clock
                  .fallsBackAcross(range.end())
                  .map(ZoneOffsetTransition::getDateTimeBefore)
                  .orElse(range.end()));
      return feed.isFull() || repeated.equals(range)
          ? range
          : calendar.cover(repeated).intersect(timing().span());
    }

    @Override
    public Profile profile(Definition definition) {
      Profile fed = fed(definition);
      return Reshaping.changes(fed, latest(fed, false), feed.model().name(), feed.model().grain());
    }

    @Override
    public List<String> beyondGrain() {
      return List.of(CHANGED_AT);
    }

    @Override
    public Optional<String> lifeSpans(Context context, String table) {
      String keys = Sql.quoteAll(feed.model().grain());
      return Optional.of(
          """
          SELECT %1$s, ds AS valid_from, coalesce(__next, DATE '9999-12-31') AS valid_to
          FROM (SELECT *, lead(ds) OVER (PARTITION BY %1$s ORDER BY changed_at) AS __next FROM %2$s AS changes) AS changes
          WHERE change_type <> 'delete'"""
              .formatted(keys, table));
    }
  }
}
