package dev.grainline.iceberg.internal;

import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.Optional;
import java.util.function.Function;

/**
 * Iceberg has no JSON type: such values are stored as text, and a column's comment has its type.
 *
 * @param speller spells a type for the comment, and {@code parser} reads that
 */
public record JsonColumns(Function<SqlType, String> speller, Function<String, SqlType> parser) {
  private static final String PREFIX = "grainline type: ";

  /** The comment, as a literal, if the column needs one. */
  public Optional<String> comment(Column column) {
    return Wire.hasJson(column.type())
        ? Optional.of(Sql.text(PREFIX + speller.apply(column.type())))
        : Optional.empty();
  }

  /** A stored column, with the type that its comment gives if that fits. */
  public Column noted(Column stored, String comment) {
    SqlType noted =
        comment.startsWith(PREFIX)
            ? parser.apply(comment.substring(PREFIX.length()))
            : stored.type();
    return Wire.hasJson(noted) && Wire.withText(noted, Simple.JSON).equals(stored.type())
        ? new Column(stored.name(), noted)
        : stored;
  }
}
