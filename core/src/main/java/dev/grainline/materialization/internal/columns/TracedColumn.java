package dev.grainline.materialization.internal.columns;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A column, and the columns of its model's inputs that its values are computed from.
 *
 * @param type if it is sure
 * @param copyOf the input column whose values it has unchanged
 * @param fingerprint equal for two definitions that give it the same value in each row; absent
 *     where that cannot be told, or was not asked for
 */
public record TracedColumn(
    String name,
    Optional<SqlType> type,
    Set<ColumnRef> from,
    Optional<ColumnRef> copyOf,
    Optional<String> fingerprint) {

  /** A column of an unknown type that is computed from others. */
  public static TracedColumn of(String name, Collection<TracedColumn> parts) {
    Set<ColumnRef> from = new LinkedHashSet<>();
    parts.forEach(part -> from.addAll(part.from()));
    return from(name, from);
  }

  public static TracedColumn of(Column column, Collection<TracedColumn> parts) {
    return of(column.name(), parts).typed(Optional.of(column.type()));
  }

  static TracedColumn from(String name, Set<ColumnRef> from) {
    return new TracedColumn(name, Optional.empty(), from, Optional.empty(), Optional.empty());
  }

  /** A column of a relation, as its readers see it. */
  static TracedColumn stored(ColumnRef column, Optional<SqlType> type) {
    return new TracedColumn(
        column.name(), type, Set.of(column), Optional.of(column), Optional.of(column.toString()));
  }

  public boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }

  public boolean isAmong(Collection<String> names) {
    return names.stream().anyMatch(this::isNamed);
  }

  public TracedColumn named(String other) {
    return new TracedColumn(other, type, from, copyOf, fingerprint);
  }

  public TracedColumn typed(Optional<SqlType> other) {
    return new TracedColumn(name, other, from, copyOf, fingerprint);
  }

  TracedColumn marked(Optional<String> other) {
    return new TracedColumn(name, type, from, copyOf, other);
  }
}
