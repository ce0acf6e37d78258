package dev.grainline.check;

import dev.grainline.internal.Internal;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rows under test: a staged range, or what is published. Relations are SQL that can stand after
 * FROM with an alias. Those that span partitions have the extra column {@link #PARTITION}.
 */
public interface Subject {
  /**
   * Holds the {@code ds} of the partition that a row is judged in; 0 if there are no partitions.
   */
  String PARTITION = "__partition";

  /** The partitions' calendar; nothing for a view, a table or a source, which are judged whole. */
  Optional<Calendar> calendar();

  /** The partitions to judge. */
  Interval range();

  /** The partitions in the range that are not being judged. */
  @Internal
  default IntervalSet skipped() {
    return IntervalSet.EMPTY;
  }

  /** Those of them that are still open, for which minimum counts are not enforced. */
  IntervalSet open();

  List<Column> columns();

  /** The columns that identify an entity or a row, if they are declared. */
  List<String> grain();

  /** Whether the query that made the rows cannot have repeated the grain within a partition. */
  default boolean isUniqueByGrain() {
    return false;
  }

  /** Each new row once, for tests that judge a row by itself, and for the grain. */
  String rows();

  /**
   * Everything that each partition of {@code span} holds: for an scd table, the table as it was
   * known at the partition's end. The span may start before {@link #range}, in what is published.
   */
  String contents(Interval span);

  /** The partitions before the range that are published, for comparing with. */
  IntervalSet earlier();

  /**
   * For an entity history, the grain of each entity alive at the end of each partition of a span.
   */
  Optional<String> alive(Interval span);

  /** The partitions, before or after the range, whose published rows are not stale. */
  default IntervalSet settled() {
    return earlier();
  }

  /** Rows with {@link #PARTITION}, and their other columns. */
  record Relation(String sql, List<Column> columns) {}

  /** The rows that a model with one input reads for the partitions of a span. */
  default Optional<Relation> input(Interval span) {
    return Optional.empty();
  }

  /**
   * Keeps the rows of these queries, one for each failing partition, as those that failed a test.
   */
  @Internal
  default void store(Check check, Map<Interval, String> selects) {}

  /** All the rows of another model or source. */
  String whole(Ref other);

  /**
   * Renders a test's SQL for one partition: {@code this} is its contents, with no extra column, and
   * timed relations are cut to its window.
   */
  String query(Template sql, Optional<String> column, Interval partition);

  /** Renders a row expression, in which {@code ds} is the row's own partition. */
  String expression(Template sql, Optional<String> column);
}
