package dev.grainline.materialization.internal.history;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.config.Key;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One row for each version of an entity. */
public record Scd2Kind() implements Materialization {
  @Override
  public String name() {
    return "scd2";
  }

  @Override
  public String description() {
    return "One row for each version of an entity, with valid_from, valid_to and is_current.";
  }

  @Override
  public List<Key<?>> keys() {
    return Stream.concat(HistoryFeed.keys(Timing.Form.VERSIONS).stream(), Stream.of(TakenOver.KEY))
        .toList();
  }

  @Override
  public Recipe prepare(Definition definition) {
    return new Versioning(HistoryFeed.of(definition, Timing.Form.VERSIONS, Optional.empty()));
  }

  private record Versioning(HistoryFeed feed) implements HistoryRecipe {
    @Override
    public Flow trace(Tracer tracer) {
      if (feed.model().settings().has(TakenOver.KEY)) {
        return tracer.giveUp();
      }
      HistoryTrace history = new HistoryTrace(feed, tracer);
      return history.rows(history.tracked(), List.of()).plus(history.validity());
    }

    @Override
    public Rows rows(Context context, Interval range) {
      EntityHistory history = new EntityHistory(feed, context, range);
      With log = history.log(Versions.seed(context, history, timing(), range), history.tracked());
      return Versions.rows(
          history, Versions.of(history, log, context.time()), List.of(), "__versions");
    }

    @Override
    public Profile profile(Definition definition) {
      if (feed.model().settings().has(TakenOver.KEY)) {
        return Profile.UNKNOWN;
      }
      Profile fed = fed(definition);
      return Reshaping.versions(fed, latest(fed, true), feed.model().name(), feed.model().grain());
    }

    @Override
    public boolean hasStateAsOf() {
      return true;
    }
  }
}
