package dev.grainline.materialization.internal.columns;

import dev.grainline.model.Ref;

/** A column of a source or a model; or with the name {@code *}, each of its columns. */
public record ColumnRef(Ref relation, String name) {
  private static final String ANY = "*";

  public static ColumnRef any(Ref relation) {
    return new ColumnRef(relation, ANY);
  }

  public boolean isAny() {
    return name.equals(ANY);
  }

  /** Whether it is, or stands for, that column. */
  public boolean covers(Ref other, String column) {
    return relation.equals(other) && (isAny() || name.equalsIgnoreCase(column));
  }

  /** As users write it: {@code source.events.amount}. */
  @Override
  public String toString() {
    return relation + "." + name;
  }
}
