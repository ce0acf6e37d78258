package dev.grainline.materialization.internal.history;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Key;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.model.Model;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** In each partition, every key that is alive at its end, with its latest values. */
public record SnapshotKind() implements Materialization {
  /** Bounds the calendar that is written into the query. */
  private static final int MOST_PARTITIONS = 1_000;

  @Override
  public String name() {
    return "snapshot";
  }

  @Override
  public String description() {
    return "In each partition, every entity that is alive at its end, with its latest values.";
  }

  @Override
  public List<Key<?>> keys() {
    return HistoryFeed.keys(Timing.Form.PARTITIONED);
  }

  @Override
  public Recipe prepare(Definition definition) {
    return new Repeating(
        HistoryFeed.of(definition, Timing.Form.PARTITIONED, Optional.of(TimeSql.DS)));
  }

  private record Repeating(HistoryFeed feed) implements HistoryRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      HistoryTrace history = new HistoryTrace(feed, tracer);
      return history.rows(history.values(), List.of()).plus(List.of(history.ds()));
    }

    @Override
    public Rows rows(Context context, Interval range) {
      PartitionSize size = timing().size().orElseThrow();
      TimeSql time = context.time();
      EntityHistory history = new EntityHistory(feed, context, range);
      SqlType at = history.timeType();
      // A repeated ds would not say which of its two instants it means.
      String seeded =
          at == SqlType.Simple.TIMESTAMPTZ
              ? time.boundary(timing().calendar().orElseThrow().plus(range.start(), -1), at)
              : TimeSql.DS;
      Optional<String> seed =
          context
              .partitionBefore(timing(), range.start())
              .map(
                  rows ->
                      "(SELECT *, %s AS %s FROM %s AS previous)"
                          .formatted(seeded, EntityHistory.AT, rows));
      With versions = Versions.of(history, history.log(seed, history.values()), time);
      String spans =
          "(SELECT *, %s AS __first, CASE WHEN NOT __is_open THEN %s END AS __after FROM __versions)"
              .formatted(
                  time.partitionReached("__from", at, size, range),
                  time.partitionReached("__to", at, size, range));
      List<Output> outputs = new ArrayList<>();
      Stream.concat(history.keys().stream(), history.values().stream())
          .forEach(column -> outputs.add(Rows.same(column)));
      outputs.add(new Output(TimeSql.dsColumn(size), "calendar.ds"));
      Rows rows =
          Rows.of(
              outputs,
              spans
                  + " AS versions\nCROSS JOIN "
                  + time.calendar(range, size)
                  + "\nWHERE calendar.ds >= __first AND (__is_open OR calendar.ds < __after)");
      return new Rows(versions.then(rows.select()), rows.columns());
    }

    @Override
    public Profile profile(Definition definition) {
      Model model = feed.model();
      return Reshaping.restated(
          latest(fed(definition), true),
          model.name() + " is a snapshot",
          model.grain(),
          List.of(),
          List.of());
    }

    @Override
    public int mostPartitions(Dialect dialect) {
      return MOST_PARTITIONS;
    }

    @Override
    public boolean hasStateAsOf() {
      return true;
    }
  }
}
