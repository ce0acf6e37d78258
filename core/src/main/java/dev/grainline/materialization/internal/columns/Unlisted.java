package dev.grainline.materialization.internal.columns;

import dev.grainline.engine.TimeSql;
import dev.grainline.model.Ref;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The columns of a relation whose names are not known.
 *
 * @param namesakes the inputs from whose column of the same name each of them may come
 * @param fixed what each of them may come from, whatever its name
 * @param isOnlyDs whether there is at most one, {@code ds}, which {@code select} carries over
 */
public record Unlisted(Set<Ref> namesakes, Set<ColumnRef> fixed, boolean isOnlyDs) {

  public static Unlisted from(Set<ColumnRef> fixed) {
    return new Unlisted(Set.of(), fixed, false);
  }

  /** All that any of them may come from. */
  public Set<ColumnRef> from() {
    Set<ColumnRef> all = new LinkedHashSet<>(fixed);
    namesakes.forEach(relation -> all.add(ColumnRef.any(relation)));
    return all;
  }

  /** The columns of either. */
  public static Optional<Unlisted> either(Optional<Unlisted> a, Optional<Unlisted> b) {
    if (a.isEmpty() || b.isEmpty()) {
      return a.or(() -> b);
    }
    return Optional.of(
        new Unlisted(
            Flow.union(a.get().namesakes, b.get().namesakes),
            Flow.union(a.get().fixed, b.get().fixed),
            a.get().isOnlyDs && b.get().isOnlyDs));
  }

  Optional<TracedColumn> column(String name) {
    if (isOnlyDs && !name.equalsIgnoreCase(TimeSql.DS)) {
      return Optional.empty();
    }
    Set<ColumnRef> all = new LinkedHashSet<>(fixed);
    namesakes.forEach(relation -> all.add(new ColumnRef(relation, name)));
    return Optional.of(
        fixed.isEmpty() && all.size() == 1
            ? TracedColumn.stored(all.iterator().next(), Optional.empty())
            : TracedColumn.from(name, all));
  }
}
