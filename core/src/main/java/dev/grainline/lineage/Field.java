package dev.grainline.lineage;

import dev.grainline.sql.SqlType;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A column, and the columns of its model's inputs that its values are computed from.
 *
 * @param isExact false if it was read out of a hand-written query, and so may be incomplete
 */
public record Field(String name, Optional<SqlType> type, List<Origin> origins, boolean isExact) {
  static final String STATE = "__state";

  /** A column computed from some others. */
  static Field from(String name, Collection<Field> parts) {
    return new Field(
        name,
        Optional.empty(),
        parts.stream().flatMap(part -> part.origins().stream()).distinct().toList(),
        parts.stream().allMatch(Field::isExact));
  }

  static Optional<Field> find(Collection<Field> fields, String name) {
    return fields.stream().filter(field -> field.isNamed(name)).findFirst();
  }

  /** The field of that name, or the measure whose state it is; else a guess with no origin. */
  static Field traced(List<Field> fields, String name) {
    String measure = name.replaceFirst(STATE + "$", "");
    return find(fields, name)
        .or(() -> find(fields, measure))
        .orElse(from(name, List.of()).guessed())
        .named(name);
  }

  static List<Field> pick(List<Field> fields, List<String> names) {
    return names.stream().flatMap(name -> find(fields, name).stream()).toList();
  }

  static List<Field> without(List<Field> fields, List<String> names) {
    return fields.stream().filter(field -> !field.isAmong(names)).toList();
  }

  /** Adds a field, in place of any of its name. */
  static void put(List<Field> fields, Field field) {
    find(fields, field.name())
        .ifPresentOrElse(old -> fields.set(fields.indexOf(old), field), () -> fields.add(field));
  }

  boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }

  boolean isAmong(Collection<String> names) {
    return names.stream().anyMatch(this::isNamed);
  }

  Field named(String other) {
    return new Field(other, type, origins, isExact);
  }

  Field typed(SqlType known) {
    return new Field(name, Optional.of(known), origins, isExact);
  }

  Field guessed() {
    return new Field(name, type, origins, false);
  }
}
