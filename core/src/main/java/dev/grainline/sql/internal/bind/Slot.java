package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Range;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column of a {@link Rel}. Slots are equal only to themselves: each mention of a relation in FROM
 * has its own.
 */
public final class Slot {
  private final int id;
  private final @Nullable String name;
  private final Scalar value;
  private final Range range;
  private final int depth;
  private @Nullable SqlType type;
  private boolean isAliased;
  private @Nullable String label;

  /** For the rest of a relation's columns, what was taken out of them; for one column, null. */
  private @Nullable String omissions;

  Slot(
      int id, @Nullable String name, Scalar value, @Nullable SqlType type, Range range, int depth) {
    this.id = id;
    this.name = name;
    this.value = value;
    this.type = type;
    this.range = range;
    this.depth = depth;
  }

  /** From 0. Its value mentions only slots with lower numbers. */
  public int id() {
    return id;
  }

  public @Nullable String name() {
    return name;
  }

  /** A text that stands for it, which is made by the first caller and then kept. */
  public String label(Function<Slot, String> maker) {
    if (label == null) {
      label = maker.apply(this);
    }
    return label;
  }

  /** How it is made, from the slots of its node's inputs or of an enclosing query. */
  public Scalar value() {
    return value;
  }

  public @Nullable SqlType type() {
    return type;
  }

  /** The item, the aggregate or the relation that makes it. */
  public Range range() {
    return range;
  }

  /** Whether it stands for any number of columns whose names are not known. */
  public boolean isRest() {
    return omissions != null;
  }

  /** Whether it stands for many columns, from which one of this name was taken out. */
  public boolean omits(String column) {
    return omissions != null
        && Entries.key(omissions + " ").contains(" " + Entries.key(column) + " ");
  }

  /** Whether the query gives it its name. */
  public boolean isAliased() {
    return isAliased;
  }

  /** How many SELECTs enclose it. */
  int depth() {
    return depth;
  }

  @Nullable String omissions() {
    return omissions;
  }

  Slot rest(@Nullable String without) {
    omissions = without;
    return this;
  }

  Slot aliased(boolean isNamedHere) {
    isAliased = isNamedHere;
    return this;
  }

  void forgetType() {
    type = null;
  }

  Scalar ref() {
    return new Scalar.Ref(this);
  }

  @Override
  public String toString() {
    return (isRest() ? "*" : name == null ? "" : name) + "#" + id;
  }
}
