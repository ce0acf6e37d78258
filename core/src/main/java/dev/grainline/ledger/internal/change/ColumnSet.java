package dev.grainline.ledger.internal.change;

import java.util.Collection;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * Some columns of a relation, or all that it has or will have. With none, it still stands for how
 * many rows there are.
 *
 * @param names in lower case
 */
public record ColumnSet(boolean isAll, Set<String> names) {
  public static final ColumnSet ALL = new ColumnSet(true, Set.of());
  public static final ColumnSet NONE = new ColumnSet(false, Set.of());

  public static ColumnSet of(Collection<String> names) {
    Set<String> folded = new TreeSet<>();
    names.forEach(name -> folded.add(name.toLowerCase(Locale.ROOT)));
    return new ColumnSet(false, Collections.unmodifiableSet(folded));
  }

  public boolean contains(String name) {
    return isAll || names.contains(name.toLowerCase(Locale.ROOT));
  }

  public ColumnSet union(ColumnSet other) {
    if (isAll || other.isAll) {
      return ALL;
    }
    Set<String> both = new TreeSet<>(names);
    both.addAll(other.names);
    return of(both);
  }

  /** Whether a reader of other columns notices a change of these. All of them count as the rows. */
  public boolean reaches(ColumnSet read) {
    return isAll || names.stream().anyMatch(read::contains);
  }
}
