package dev.grainline.engine;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.internal.Buckets;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;

/**
 * How a table's rows are best arranged.
 *
 * @param timeColumn the column that reads and replacements are cut by, if any
 * @param size how finely that column is cut
 * @param sortBy the order of rows within a value of that column
 * @param comesInRuns whether rows arrive in long runs of one time, which a reader can skip as they
 *     are, so that sorting by time alone would cost more than it saves
 * @param buckets how rows are spread over files by their keys, on an engine that does that
 */
public record Layout(
    Optional<String> timeColumn,
    PartitionSize size,
    List<Order> sortBy,
    boolean comesInRuns,
    Optional<Buckets> buckets) {
  public static final Layout PLAIN = new Layout(Optional.empty(), PartitionSize.DAY, List.of());

  public Layout(Optional<String> timeColumn, PartitionSize size, List<Order> sortBy) {
    this(timeColumn, size, sortBy, false);
  }

  public Layout(
      Optional<String> timeColumn, PartitionSize size, List<Order> sortBy, boolean comesInRuns) {
    this(timeColumn, size, sortBy, comesInRuns, Optional.empty());
  }

  /** A column to sort by. NULLs come last. */
  public record Order(String column, boolean isDescending) {
    /** Reads {@code NAME}, {@code NAME asc} or {@code NAME desc}. */
    public static Order parse(String text) {
      String name = text.replaceFirst("(?i)\\s+(asc|desc)$", "");
      return new Order(name, text.substring(name.length()).strip().equalsIgnoreCase("desc"));
    }

    public String sql() {
      return quote(column) + (isDescending ? " DESC" : "") + " NULLS LAST";
    }
  }
}
