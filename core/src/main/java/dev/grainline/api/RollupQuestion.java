package dev.grainline.api;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.project.Project;
import dev.grainline.query.RollupQuery;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;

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
      throw GrainlineException.invalid("the question has no measure: name one of " + rollup);
    }
    this.rollup = rollup;
    this.measures = List.copyOf(measures);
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

  RollupQuery askedOf(Project project) {
    return new RollupQuery(
        project,
        new RollupQuery.Question(rollup, measures, by, per, DayOrHour.range(from, to), where));
  }
}
