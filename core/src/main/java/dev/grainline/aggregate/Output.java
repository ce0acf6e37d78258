package dev.grainline.aggregate;

import dev.grainline.sql.Column;

/** A column of a model, and the SQL that gives it. */
public record Output(Column column, String sql) {
  /** As an item of a SELECT. */
  public String item() {
    return sql + " AS " + column.sql();
  }
}
