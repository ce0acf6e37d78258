package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Optional;

/** What the binder is told of the world outside a query. */
@FunctionalInterface
public interface Catalog {
  /**
   * The relation of a name that is no CTE; {@link Relation#open} if nothing is known of it.
   *
   * @param name a tag's text, such as {@code ref.daily} or {@code previous}; or a dotted name
   */
  Relation relation(String name, boolean isTag);

  /** What else may qualify the columns of a tag with no alias, such as its table's name. */
  default List<String> otherNames(String tag) {
    return List.of();
  }

  /** The type of a tag that is a value, such as {@code ds}. */
  default Optional<SqlType> parameter(String tag) {
    return Optional.empty();
  }
}
