package dev.grainline.materialization.internal.history;

import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.aggregate.Output;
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
import dev.grainline.sql.Column;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One row for each live key. It is the current part of a table of versions in which every value is
 * tracked, so that any past partition can be restated from there on.
 */
public record LatestValuesKind(String name, String description, boolean keepsOriginals)
    implements Materialization {
  private static final String ORIGINAL = "_original";

  public static final LatestValuesKind SCD1 =
      new LatestValuesKind("scd1", "One row for each live entity, with its latest values.", false);
  public static final LatestValuesKind SCD3 =
      new LatestValuesKind(
          "scd3",
          "One row for each live entity, with its latest values and, as COLUMN_original, its first.",
          true);

  @Override
  public List<Key<?>> keys() {
    return HistoryFeed.keys(Timing.Form.CURRENT);
  }

  @Override
  public Recipe prepare(Definition definition) {
    return new Overwriting(
        HistoryFeed.of(definition, Timing.Form.CURRENT, Optional.empty()), keepsOriginals);
  }

  private record Overwriting(HistoryFeed feed, boolean keepsOriginals) implements HistoryRecipe {
    @Override
    public Profile profile(Definition definition) {
      Profile latest = latest(fed(definition), true);
      return keepsOriginals ? Reshaping.withOriginals(latest, feed.model().grain()) : latest;
    }

    @Override
    public Flow trace(Tracer tracer) {
      HistoryTrace history = new HistoryTrace(feed, tracer);
      Flow rows = history.rows(history.values(), List.of());
      return (keepsOriginals ? history.withTracked(rows, ORIGINAL) : rows).plus(history.validity());
    }

    @Override
    public Rows rows(Context context, Interval range) {
      EntityHistory history = new EntityHistory(feed, context, range);
      Optional<String> seed = Versions.seed(context, history, timing(), range);
      With versions = Versions.of(history, history.log(seed, history.values()), context.time());
      List<Column> tracked = keepsOriginals ? history.tracked() : List.of();
      List<Output> originals = new ArrayList<>();
      for (Column column : tracked) {
        Column original = column.named(column.name() + ORIGINAL);
        String first =
            "first_value(__versions.%s) OVER (PARTITION BY %s ORDER BY __from)"
                .formatted(
                    column.sql(),
                    history.keys().stream()
                        .map(key -> "__versions." + key.sql())
                        .collect(joining(", ")));
        originals.add(
            new Output(
                original,
                seed.isEmpty()
                    ? first
                    : "CASE WHEN __known = 1 THEN known."
                        + original.sql()
                        + " ELSE "
                        + first
                        + " END"));
      }
      if (seed.isEmpty() || tracked.isEmpty()) {
        return Versions.rows(history, versions, originals, "__versions");
      }
      // A key that is not alive when the range starts may have had versions before it.
      String known =
          "(SELECT *, row_number() OVER %s AS __known FROM %s AS versions WHERE valid_from < %s)"
              .formatted(
                  history.byKey("valid_from DESC"),
                  context.self().orElseThrow(),
                  context.time().boundary(range.start(), history.timeType()));
      String sameKey =
          history.keys().stream()
              .map(key -> "known." + key.sql() + " = __versions." + key.sql())
              .collect(joining(" AND "));
      return Versions.rows(
          history,
          versions,
          originals,
          "__versions\nLEFT JOIN " + known + " AS known ON __known = 1 AND " + sameKey);
    }
  }
}
