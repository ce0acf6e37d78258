package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Range;
import org.jspecify.annotations.Nullable;

/**
 * A column as a query may name it, or an item of a SELECT.
 *
 * @param relation the name that qualifies it, or empty
 * @param omissions as in {@link Slot#omissions}: not null if it stands for many columns
 */
record Entry(
    @Nullable String name,
    Scalar value,
    String relation,
    @Nullable String omissions,
    boolean isAliased,
    Range range) {
  static Entry of(Slot slot, String relation) {
    return new Entry(slot.name(), slot.ref(), relation, slot.omissions(), false, slot.range());
  }

  static Entry item(@Nullable String name, Scalar value, boolean isAliased, Range range) {
    return new Entry(name, value, "", null, isAliased, range);
  }

  static Entry rest(Scalar value, Range range) {
    return new Entry(null, value, "", "", false, range);
  }

  boolean isRest() {
    return omissions != null;
  }

  Entry with(Scalar other) {
    return new Entry(name, other, relation, omissions, isAliased, range);
  }

  Entry at(Range other) {
    return new Entry(name, value, relation, omissions, isAliased, other);
  }
}
