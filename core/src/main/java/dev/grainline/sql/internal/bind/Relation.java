package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input of a query.
 *
 * @param name what its columns are traced to, such as {@code ref.daily}
 * @param columns in the engine's order, unless it is open
 * @param isOpen whether it may have other columns, so that no name in it is an error
 */
public record Relation(String name, List<Attribute> columns, boolean isOpen) {
  /** A column, with its type if that is known. */
  public record Attribute(String name, @Nullable SqlType type) {}

  public static Relation open(String name) {
    return new Relation(name, List.of(), true);
  }

  /** A relation with just these columns, of unknown types. */
  public static Relation closed(String name, List<String> columns) {
    return new Relation(
        name, columns.stream().map(each -> new Attribute(each, null)).toList(), false);
  }
}
