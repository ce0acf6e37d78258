package dev.grainline.duckdb;

import dev.grainline.engine.EngineException;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Finds tables by statements that are only prepared, since listing the catalog takes longer with
 * each table in it. It uses no session's connection, and so sees what is committed. Only this
 * engine can write the file, so an answer is kept until a session says that it may no longer hold.
 */
final class TableLookups {
  private final Link link;
  private final Supplier<String> catalog;
  private final Map<TableName, List<Column>> columns = new HashMap<>();
  private final Set<TableName> tables = new HashSet<>();
  private final Set<TableName> missing = new HashSet<>();

  TableLookups(Link link, Supplier<String> catalog) {
    this.catalog = catalog;
    this.link = link;
    // Or each refusal would search all schemas for a name to suggest.
    link.execute("SET SESSION catalog_error_max_schemas = 0");
  }

  /** The columns of a table, or of a view that can be read; none otherwise. */
  synchronized Optional<List<Column>> columns(TableName table) {
    try {
      return Optional.of(
          columns.computeIfAbsent(
              table, unused -> new DuckDbQueries(link).describe("SELECT * FROM " + name(table))));
    } catch (EngineException e) {
      // DuckDB takes a missing table whose name is an extension, such as csv, for a file.
      if (e.fault() != EngineException.Fault.STATEMENT && !isMissing(table)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  synchronized boolean isTable(TableName table) {
    if (!tables.contains(table)
        && !missing.contains(table)
        && refusal("DELETE FROM " + name(table)).isEmpty()) {
      tables.add(table);
    }
    return tables.contains(table);
  }

  /** Whether the name is surely free. No view is read, whose own inputs may be what is missing. */
  synchronized boolean isMissing(TableName table) {
    if (!missing.contains(table)
        && refusal("FROM pragma_storage_info(" + Sql.text(name(table)) + ")")
            .filter(message -> message.startsWith("Catalog Error: Table with name "))
            .isPresent()) {
      missing.add(table);
    }
    return missing.contains(table);
  }

  /** Takes note that a table which was missing is now committed. */
  synchronized void created(TableName table) {
    missing.removeIf(each -> each.name().equalsIgnoreCase(table.name()));
    tables.add(table);
  }

  synchronized void forget() {
    columns.clear();
    tables.clear();
    missing.clear();
  }

  private Optional<String> refusal(String statement) {
    try {
      return link.prepared(statement, accepted -> Optional.empty());
    } catch (EngineException e) {
      return Optional.of(e.getMessage());
    }
  }

  private String name(TableName table) {
    return catalog.get() + "." + table.sql();
  }
}
