package dev.grainline.materialization.internal.history;

import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Rows;
import dev.grainline.model.Model;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;

/** Tells an extract that is empty from one that is missing: neither has a row to say which. */
public final class EmptyExtracts {
  private static final String ALL = "all";

  /** The dates stay text, which is what a definition's hash is made of. */
  static final Key<List<String>> KEY =
      Key.of(
              "empty_extracts",
              Shapes.listOf(
                  Shapes.matching(
                      "a date, such as 2024-01-31 or 2024-01-31T10, or all",
                      "^" + ALL + "$|" + Interval.SYNTAX,
                      text -> times(text).map(unused -> text))),
              "The partitions in which no rows means an empty extract, which deletes every key, and not a missing one; or all.")
          .orElse(List.of());

  private EmptyExtracts() {}

  static void check(Definition definition, Input input, boolean isFull) {
    List<String> written = definition.model().get(KEY);
    if (!written.isEmpty() && !isFull) {
      definition.error(
          KEY, "empty_extracts is for feed: full", "remove it: a feed of changes has no extracts");
    } else if (written.contains(ALL) && !input.isTimed()) {
      definition.error(
          KEY,
          "an observed input has no rows in the partitions that no run saw, and all would delete every key there",
          "list the dates on which it was empty");
    }
  }

  /** The partitions of a range that have an extract, with rows or without. */
  static IntervalSet declared(HistoryFeed feed, Context context, Interval range) {
    Calendar calendar = feed.timing().calendar().orElseThrow();
    IntervalSet declared = declared(feed.model(), calendar).intersect(range);
    // The rows of an open partition may be yet to come.
    return context.readyThrough().isBefore(range.end())
        ? declared.minus(calendar.partitionAt(range.end().minusSeconds(1)))
        : declared;
  }

  /** Those of some partitions of a model with a full feed that had no extract. */
  public static IntervalSet missing(ModelNode model, Context context, IntervalSet partitions) {
    if (!(model.recipe() instanceof HistoryRecipe recipe)
        || !recipe.feed().isFull()
        || partitions.isEmpty()) {
      return IntervalSet.EMPTY;
    }
    Calendar calendar = model.calendar().orElseThrow();
    IntervalSet missing = partitions.minus(declared(model.declared(), calendar));
    if (missing.isEmpty()) {
      return missing;
    }
    Rows input =
        new EntityHistory(recipe.feed(), context, new Interval(missing.start(), missing.end()))
            .input();
    String select = "SELECT DISTINCT " + Input.PARTITION + " FROM " + input.as("input");
    return missing.minus(
        IntervalSet.of(
            context.catalog().ask(select).orElseThrow().stream()
                .map(row -> calendar.partitionAt(row.time(0)))
                .toList()));
  }

  private static IntervalSet declared(Model model, Calendar calendar) {
    return calendar.cover(
        IntervalSet.of(model.get(KEY).stream().map(text -> times(text).orElseThrow()).toList()));
  }

  private static Optional<Interval> times(String text) {
    return text.equals(ALL) ? Optional.of(Interval.ALL) : Interval.parse(text);
  }
}
