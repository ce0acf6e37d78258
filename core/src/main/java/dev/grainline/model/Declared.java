package dev.grainline.model;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.Optional;

/** What a YAML file declares: a source or a model. */
public interface Declared {
  Ref ref();

  /** The file that declares it, relative to the project. */
  String path();

  Settings settings();

  /** The entries of {@code columns}, in the order written. */
  List<Named<Settings>> columns();

  default String name() {
    return ref().name();
  }

  default Optional<Settings> column(String name) {
    return columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .map(Named::value)
        .findFirst();
  }

  /** The columns that have a declared type. */
  default List<Column> typedColumns() {
    return columns().stream()
        .flatMap(c -> c.value().find(Keys.TYPE).map(type -> new Column(c.name(), type)).stream())
        .toList();
  }
}
