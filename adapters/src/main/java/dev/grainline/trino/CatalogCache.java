package dev.grainline.trino;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Access;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.Comparator;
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
 *
 * <p>A name is free only if its schema's listing lacks it and a {@link RelationProbe} agrees.
 */
final class CatalogCache {
  /** The kinds of relation, as SQL names them. */
  enum Kind {
    TABLE,
    VIEW
  }

  private final Access.Mode mode;
  private final Set<String> schemas = new HashSet<>();
  private final Map<String, Map<String, Kind>> listings = new HashMap<>();
  private final Map<TableName, List<Column>> knownColumns = new HashMap<>();
  private final Set<TableName> knownAbsent = new HashSet<>();
  private final Map<TableName, Object> locks = new ConcurrentHashMap<>();

  CatalogCache(Access.Mode mode) {
    this.mode = mode;
  }

  /** A name as Trino keeps it, quoted or not. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ENGLISH);
  }

  /**
   * What threads synchronize on to change a table in turn, since Iceberg commits would conflict.
   */
  Object lock(TableName table) {
    return locks.computeIfAbsent(key(table), unused -> new Object());
  }

  synchronized List<TableName> relations(RetryingClient client, String schema) {
    return listing(client, schema).keySet().stream()
        .map(name -> new TableName(schema, name))
        .toList();
  }

  synchronized Optional<Kind> kind(RetryingClient client, TableName table) {
    Optional<Kind> listed = listed(client, table);
    if (listed.isPresent() || isKnownAbsent(table)) {
      return listed;
    }
    if (!RelationProbe.finds(client, table)) {
      knownAbsent.add(key(table));
      return Optional.empty();
    }
    // It may have been made since the listing was read. If not, the listing cannot be trusted.
    listings.remove(fold(table.schema()));
    listed = listed(client, table);
    if (listed.isEmpty() && RelationProbe.finds(client, table)) {
      throw RelationProbe.withheld("entry", table);
    }
    return listed;
  }

  synchronized Optional<List<Column>> columns(RetryingClient client, TableName table) {
    if (mode != Access.Mode.READ) {
      Optional<Kind> kind = kind(client, table);
      if (kind.isEmpty() || knownColumns.containsKey(key(table))) {
        return kind.map(unused -> knownColumns.get(key(table)));
      }
    }
    List<Column> columns = readColumns(client, table);
    if (columns.isEmpty()) {
      // It may have been dropped since it was listed, or made since its columns were asked for.
      listings.remove(fold(table.schema()));
      if (kind(client, table).isEmpty()) {
        return Optional.empty();
      }
      columns = readColumns(client, table);
    }
    if (columns.isEmpty()) {
      RelationProbe.finds(client, table); // Throws the metastore's own error, if that lasts.
      throw RelationProbe.withheld("columns", table);
    }
    knownColumns.put(key(table), columns);
    return Optional.of(columns);
  }

  private static List<Column> readColumns(RetryingClient client, TableName table) {
    return client
        .query(
            "SELECT column_name, data_type, comment, ordinal_position FROM information_schema.columns WHERE table_schema = %s AND table_name = %s"
                .formatted(Sql.text(fold(table.schema())), Sql.text(fold(table.name()))))
        .stream()
        .sorted(Comparator.comparingLong(row -> row.number(3)))
        .map(
            row ->
                TrinoDialect.JSON_COLUMNS.noted(
                    new Column(
                        row.text(0),
                        TrinoResults.parse(row.text(1)),
                        TrinoResults.stored(row.text(1))),
                    row.text(2)))
        .toList();
  }

  private Optional<Kind> listed(RetryingClient client, TableName table) {
    return Optional.ofNullable(listing(client, table.schema()).get(fold(table.name())));
  }

  /** A throw-away warehouse has only what it made itself. */
  private boolean isKnownAbsent(TableName table) {
    return mode == Access.Mode.SCRATCH
        || (mode == Access.Mode.WRITE && knownAbsent.contains(key(table)));
  }

  /** A throw-away warehouse refuses a schema that exists, since it will drop what it made. */
  synchronized void needSchema(RetryingClient client, String schema) {
    if (schemas.contains(fold(schema))) {
      return;
    }
    if (mode == Access.Mode.SCRATCH) {
      client.execute("CREATE SCHEMA " + quote(schema));
      listings.put(fold(schema), new TreeMap<>());
    } else if (listing(client, schema).isEmpty()) {
      try {
        client.execute("CREATE SCHEMA IF NOT EXISTS " + quote(schema));
      } catch (EngineException e) {
        // Another run may just have made it; and one who may not make schemas may still use it.
        if (client
            .query(
                "SELECT 1 FROM information_schema.schemata WHERE schema_name = "
                    + Sql.text(fold(schema)))
            .isEmpty()) {
          throw e;
        }
      }
    }
    schemas.add(fold(schema));
  }

  /** The schemas that were needed, and not dropped since. */
  synchronized List<String> usedSchemas() {
    return List.copyOf(schemas);
  }

  /** Notes a relation that was made or changed; with no columns, they are looked up when needed. */
  synchronized void made(TableName table, Kind kind, List<Column> columns) {
    dropped(table);
    knownAbsent.remove(key(table));
    Optional.ofNullable(listings.get(fold(table.schema())))
        .ifPresent(listing -> listing.put(fold(table.name()), kind));
    if (!columns.isEmpty()) {
      knownColumns.put(
          key(table), columns.stream().map(column -> column.named(fold(column.name()))).toList());
    }
  }

  synchronized void dropped(TableName table) {
    Optional.ofNullable(listings.get(fold(table.schema())))
        .ifPresent(listing -> listing.remove(fold(table.name())));
    knownColumns.remove(key(table));
    knownAbsent.add(key(table));
  }

  synchronized void droppedSchema(String schema) {
    schemas.remove(fold(schema));
    forgetAll();
  }

  /** For when anything may have changed. */
  synchronized void forgetAll() {
    listings.clear();
    knownColumns.clear();
    knownAbsent.clear();
  }

  private Map<String, Kind> listing(RetryingClient client, String schema) {
    Map<String, Kind> listing = listings.get(fold(schema));
    if (listing == null || mode == Access.Mode.READ) {
      listing = new TreeMap<>();
      for (Row row :
          client.query(
              "SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = "
                  + Sql.text(fold(schema)))) {
        listing.put(row.text(0), row.text(1).equals("VIEW") ? Kind.VIEW : Kind.TABLE);
      }
      listings.put(fold(schema), listing);
    }
    return listing;
  }

  private static TableName key(TableName table) {
    return new TableName(fold(table.schema()), fold(table.name()));
  }
}
