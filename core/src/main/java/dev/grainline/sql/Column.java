package dev.grainline.sql;

import dev.grainline.internal.Internal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A name with a type. Names are compared ignoring case, as most engines do.
 *
 * @param stored the type in the engine's tables: {@code type}, or one of the engine's own that is
 *     near it, as a {@code float} is near a {@code double}. Columns are equal whatever it is
 */
public record Column(String name, SqlType type, SqlType stored) {
  public Column(String name, SqlType type) {
    this(name, type, type);
  }

  public static Optional<Column> find(List<Column> columns, String name) {
    return columns.stream().filter(column -> column.isNamed(name)).findFirst();
  }

  public static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  public boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }

  public boolean isAmong(Collection<String> names) {
    return names.stream().anyMatch(this::isNamed);
  }

  /** The same column under another name. */
  @Internal
  public Column named(String other) {
    return new Column(other, type, stored);
  }

  /** Whether it is stored as its type says. */
  @Internal
  public boolean isPlain() {
    return stored.equals(type);
  }

  /** The column with its stored type as its type, which makes a field of a stored row. */
  @Internal
  public Column asStored() {
    return new Column(name, stored);
  }

  /** The quoted name. */
  public String sql() {
    return Sql.quote(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column && name.equals(column.name) && type.equals(column.type);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + type.hashCode();
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
