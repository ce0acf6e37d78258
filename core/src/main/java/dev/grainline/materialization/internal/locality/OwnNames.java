package dev.grainline.materialization.internal.locality;

import dev.grainline.sql.internal.bind.Slot;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the items of a SELECT that their names are sure to stand for. Of two columns with one name,
 * DuckDB leaves it to the first, and a star may hold any name that it does not take out.
 */
final class OwnNames {
  private OwnNames() {}

  static Set<Slot> of(Set<Slot> some, List<Slot> items) {
    return some.stream()
        .filter(item -> items.stream().noneMatch(other -> mayHide(other, item)))
        .collect(Collectors.toSet());
  }

  private static boolean mayHide(Slot other, Slot item) {
    String name = item.name();
    if (name == null || other == item) {
      return false;
    }
    boolean mayHaveName = other.isRest() ? !other.omits(name) : name.equalsIgnoreCase(other.name());
    return mayHaveName && (other.id() < item.id() || isRenamedIn(other, item));
  }

  /** What a star renames stays in its place, which may be anywhere among the star's columns. */
  private static boolean isRenamedIn(Slot other, Slot item) {
    return (other.isRest() && item.isAliased() && other.range().touches(item.range().from()))
        || (other.isAliased() && item.range().touches(other.range().from()));
  }
}
