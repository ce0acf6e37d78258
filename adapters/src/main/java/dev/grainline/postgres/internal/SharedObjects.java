package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.EngineException;
import dev.grainline.jdbc.Link;
import dev.grainline.model.Places;
import dev.grainline.sql.Sql;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Creates what several sessions may need at once: schemas, composite types, and the list of long
 * names. It commits each on a connection of its own, since two transactions that made the same
 * thing would conflict.
 */
final class SharedObjects {
  private static final String NAMES = "long_names";

  private final Link control;
  private final Places places;
  private final LongNames names;
  private final Set<String> schemas = new HashSet<>();
  private final Set<String> types = new HashSet<>();

  SharedObjects(Link control, Places places, LongNames names) {
    this.control = control;
    this.places = places;
    this.names = names;
  }

  /**
   * It asks first: even with IF NOT EXISTS, creating a schema takes a privilege on the database.
   */
  void needSchema(String schema) {
    synchronized (control) {
      if (!schemas.contains(schema) && !new Relations(control, names).hasSchema(schema)) {
        create(
            "CREATE SCHEMA IF NOT EXISTS " + quote(schema),
            () -> new Relations(control, names).hasSchema(schema));
      }
      schemas.add(schema);
    }
  }

  void forgetSchema(String schema) {
    synchronized (control) {
      schemas.remove(schema);
      types.clear();
    }
  }

  List<String> schemas() {
    synchronized (control) {
      return List.copyOf(schemas);
    }
  }

  /** Whether the target or its production has this type. */
  boolean hasType(String name) {
    synchronized (control) {
      if (!types.contains(name)
          && !control
              .query(
                  "SELECT FROM pg_type WHERE typname = %s AND typnamespace IN (%s, %s)"
                      .formatted(
                          Sql.text(name),
                          Relations.namespace(places.internalSchema()),
                          Relations.namespace(places.production().internalSchema())))
              .isEmpty()) {
        types.add(name);
      }
      return types.contains(name);
    }
  }

  void needType(String name) {
    synchronized (control) {
      if (!hasType(name)) {
        needSchema(places.internalSchema());
        create(CompositeTypes.create(places.internalSchema(), name), () -> hasType(name));
        types.add(name);
      }
    }
  }

  /** Keeps the long names that have been sent, so that later runs know them in the catalog. */
  void saveNames() {
    synchronized (control) {
      List<String> unsaved = names.takeUnsaved();
      if (!unsaved.isEmpty()) {
        String table = places.internal(NAMES).sql();
        needSchema(places.internalSchema());
        create(
            "CREATE TABLE IF NOT EXISTS " + table + " (name text)",
            () -> new Relations(control, names).find(places.internal(NAMES)).isPresent());
        control.execute(
            "INSERT INTO %1$s VALUES %2$s EXCEPT TABLE %1$s"
                .formatted(
                    table,
                    unsaved.stream()
                        .map(name -> "(" + Sql.text(name) + ")")
                        .collect(joining(", "))));
      }
    }
  }

  /** Those of this target and its production. */
  List<String> savedNames() {
    synchronized (control) {
      return Stream.of(places, places.production())
          .distinct()
          .map(each -> each.internal(NAMES))
          .filter(table -> new Relations(control, names).find(table).isPresent())
          .flatMap(table -> control.query("TABLE " + table.sql()).stream())
          .map(row -> row.text(0))
          .toList();
    }
  }

  /** Another run may make the same thing at the same moment, and then the statement fails. */
  private void create(String statement, BooleanSupplier exists) {
    try {
      control.execute(statement);
    } catch (EngineException e) {
      if (!exists.getAsBoolean()) {
        throw e;
      }
    }
  }
}
