package dev.grainline.spark.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Access;
import dev.grainline.engine.EngineException;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What an engine knows of its catalog's schemas, tables and columns. A run that holds the target
 * remembers what it has seen and done, since every look costs a statement; a reader always looks.
 */
final class SparkCatalog {
  /** The kinds of relation, as SQL names them. */
  enum Kind {
    TABLE,
    VIEW
  }

  private final Access.Mode mode;
  private final Set<String> schemas = new HashSet<>();
  private final Map<String, Map<String, Kind>> listings = new HashMap<>();
  private final Map<TableName, List<Column>> columns = new HashMap<>();
  private final Map<TableName, Object> locks = new ConcurrentHashMap<>();

  SparkCatalog(Access.Mode mode) {
    this.mode = mode;
  }

  /**
   * What a schema holds now. Tables are listed first, so a staged one is not seen without its run's
   * lease.
   */
  static Map<String, Kind> list(Link link, String schema) {
    Map<String, Kind> listing = new TreeMap<>();
    try {
      for (Kind kind : Kind.values()) {
        link.query("SHOW " + kind + "S IN " + quote(schema))
            .forEach(row -> listing.put(row.text(1), kind));
      }
    } catch (EngineException e) {
      if (!SparkDriver.isNotFound(e) && !SparkDriver.says(e, "does not support views")) {
        throw e;
      }
    }
    return listing;
  }

  static void createSchema(Link link, String schema) {
    try {
      link.execute("CREATE NAMESPACE IF NOT EXISTS " + quote(schema));
    } catch (EngineException e) {
      // Another run may just have made it; and one who may not make schemas may still use it.
      if (!link.tidy("DESCRIBE NAMESPACE " + quote(schema))) {
        throw e;
      }
    }
  }

  /**
   * What threads synchronize on to change a table in turn, since Iceberg commits would conflict.
   */
  Object lock(TableName table) {
    return locks.computeIfAbsent(table, unused -> new Object());
  }

  synchronized List<TableName> relations(Link link, String schema) {
    return listing(link, schema).keySet().stream()
        .map(name -> new TableName(schema, name))
        .toList();
  }

  /**
   * Some catalogs fold names to lower case, and some do not, so only Spark can tell those apart.
   */
  synchronized Optional<Kind> kind(Link link, TableName table) {
    Map<String, Kind> listing = listing(link, table.schema());
    return Optional.ofNullable(listing.get(table.name()))
        .or(
            () ->
                Optional.ofNullable(listing.get(table.name().toLowerCase(Locale.ROOT)))
                    .filter(unused -> read(link, table).isPresent()));
  }

  synchronized Optional<List<Column>> columns(Link link, TableName table) {
    if (mode == Access.Mode.READ) {
      return read(link, table);
    }
    if (!columns.containsKey(table) && kind(link, table).isPresent()) {
      read(link, table).ifPresent(found -> columns.put(table, found));
    }
    return Optional.ofNullable(columns.get(table));
  }

  /** A throw-away warehouse refuses a schema that exists, since it will drop what it made. */
  synchronized void needSchema(Link link, String schema) {
    if (schemas.contains(schema)) {
      return;
    }
    if (mode == Access.Mode.SCRATCH) {
      link.execute("CREATE NAMESPACE " + quote(schema));
      listings.put(schema, new TreeMap<>());
    } else if (listing(link, schema).isEmpty()) {
      createSchema(link, schema);
    }
    schemas.add(schema);
  }

  /** The schemas that were needed, and not dropped since. */
  synchronized List<String> usedSchemas() {
    return List.copyOf(schemas);
  }

  /** Takes a listing that was just read. */
  synchronized void listed(String schema, Map<String, Kind> listing) {
    listings.put(schema, new TreeMap<>(listing));
  }

  /** Notes a relation that was made or changed; with no columns, they are looked up when needed. */
  synchronized void made(TableName table, Kind kind, List<Column> its) {
    dropped(table);
    Optional.ofNullable(listings.get(table.schema()))
        .ifPresent(listing -> listing.put(table.name(), kind));
    if (!its.isEmpty()) {
      columns.put(table, its);
    }
  }

  synchronized void dropped(TableName table) {
    Optional.ofNullable(listings.get(table.schema()))
        .ifPresent(listing -> listing.remove(table.name()));
    columns.remove(table);
  }

  synchronized void droppedSchema(String schema) {
    schemas.remove(schema);
    forgetAll();
  }

  /** For when anything may have changed. */
  synchronized void forgetAll() {
    listings.clear();
    columns.clear();
  }

  private Map<String, Kind> listing(Link link, String schema) {
    Map<String, Kind> listing = listings.get(schema);
    if (listing == null || mode == Access.Mode.READ) {
      listing = list(link, schema);
      listings.put(schema, listing);
    }
    return listing;
  }

  private static Optional<List<Column>> read(Link link, TableName table) {
    try {
      return Optional.of(
          link.query("DESCRIBE TABLE " + table.sql()).stream()
              .takeWhile(row -> !row.text(1).isEmpty())
              .map(
                  row ->
                      SparkTypes.JSON_COLUMNS.noted(
                          SparkTypes.column(row.text(0), row.text(1)), row.text(2)))
              .toList());
    } catch (EngineException e) {
      if (!SparkDriver.isNotFound(e)) {
        throw e;
      }
      // It may be a view, one of whose inputs is what was not found.
      return list(link, table.schema()).containsKey(table.name())
          ? Optional.of(List.of())
          : Optional.empty();
    }
  }
}
