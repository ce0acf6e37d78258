package dev.grainline.api;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.project.Project;
import dev.grainline.query.RollupQuery;
import dev.grainline.run.Warehouse;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The options of {@code query}. Each method sets one, and returns this object. */
public final class RollupQuestion {
  private final String rollup;
  private final List<String> measures;
  private List<String> by = List.of();
  private Optional<PartitionSize> per = Optional.empty();
  private Optional<DayOrHour> from = Optional.empty();
  private Optional<DayOrHour> to = Optional.empty();
  private Optional<String> where = Optional.empty();

  /** Asks for one row, with a rollup's measures over all of its rows. */
  public RollupQuestion(String rollup, List<String> measures) {
    if (measures.isEmpty()) {
      throw GrainlineException.invalid(
          "the question has no measure: name one" + (rollup.isEmpty() ? "" : " of " + rollup));
    }
    this.rollup = rollup;
    this.measures = List.copyOf(measures);
  }

  /** Asks the smallest published rollup that answers rightly. The listener is told which. */
  public RollupQuestion(List<String> measures) {
    this("", measures);
  }

  /** Keeps these columns of the grain. */
  public RollupQuestion by(List<String> dimensions) {
    by = List.copyOf(dimensions);
    return this;
  }

  /** Gives a row for each period. */
  public RollupQuestion per(PartitionSize period) {
    per = Optional.of(period);
    return this;
  }

  /** Reads from this day or hour on. */
  public RollupQuestion from(DayOrHour first) {
    from = Optional.of(first);
    return this;
  }

  /** Reads through this day or hour. */
  public RollupQuestion to(DayOrHour last) {
    to = Optional.of(last);
    return this;
  }

  /** Reads only the rollup's rows that meet a SQL condition. */
  public RollupQuestion where(String condition) {
    where = Optional.of(condition);
    return this;
  }

  /** Checks it with no warehouse. Which rollup answers it may depend on what is published. */
  Function<Warehouse, RollupQuery> askedOf(Project project, Consumer<String> notes) {
    RollupQuery.Question question =
        new RollupQuery.Question(rollup, measures, by, per, DayOrHour.range(from, to), where);
    if (!rollup.isEmpty()) {
      RollupQuery named = new RollupQuery(project, question);
      named.notes().forEach(notes);
      return warehouse -> named;
    }
    return RollupQuery.search(project, question)
        .andThen(
            found -> {
              notes.accept("reading " + found.rollup());
              found.notes().forEach(notes);
              return found;
            });
  }
}
