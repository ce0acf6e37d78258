package dev.grainline.trino;

import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.Optional;

/**
 * Iceberg has no JSON type: such values are stored as text, and a column's comment has its type.
 */
final class JsonColumns {
  private static final String PREFIX = "grainline type: ";

  private JsonColumns() {}

  /** The comment, as a literal, if the column needs one. */
  static Optional<String> comment(Column column) {
    return Wire.hasJson(column.type())
        ? Optional.of(Sql.text(PREFIX + TrinoDialect.spell(column.type(), "json")))
        : Optional.empty();
  }

  static Column column(String name, String spelling, String comment) {
    SqlType type = type(TrinoResults.parse(spelling), comment);
    return Wire.hasJson(type)
        ? new Column(name, type)
        : new Column(name, type, TrinoResults.stored(spelling));
  }

  static SqlType type(SqlType stored, String comment) {
    SqlType noted =
        comment.startsWith(PREFIX)
            ? TrinoResults.parse(comment.substring(PREFIX.length()))
            : stored;
    return Wire.withText(noted, SqlType.Simple.JSON).equals(stored) ? noted : stored;
  }
}
