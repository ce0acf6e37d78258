package dev.grainline.sql;

import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** A name with a type. Names are compared ignoring case, as both engines do. */
public record Column(String name, SqlType type) {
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

  /** The quoted name. */
  public String sql() {
    return Sql.quote(name);
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
