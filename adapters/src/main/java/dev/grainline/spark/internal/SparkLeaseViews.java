package dev.grainline.spark.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Row;
import dev.grainline.iceberg.internal.LeaseOwner;
import dev.grainline.iceberg.internal.LeaseViews;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A lease's note is a property of its view, which takes no job to change, and so never waits behind
 * one. A holder is evicted by dropping its branches and staged tables, without which it can publish
 * nothing.
 */
record SparkLeaseViews(Link link, SparkCatalog catalog) implements LeaseViews {
  private static final String NOTE = "'grainline.note'";
  private static final int TABLES_A_QUERY = 50;

  @Override
  public void putUp(TableName marker, String note) {
    create(marker, "CREATE VIEW", note);
  }

  @Override
  public boolean renew(TableName marker, String note) {
    return ifFound(
            "ALTER VIEW %s SET TBLPROPERTIES (%s = %s)"
                .formatted(marker.sql(), NOTE, Sql.text(note)))
        .isPresent();
  }

  @Override
  public Optional<String> note(TableName marker) {
    return ifFound("SHOW TBLPROPERTIES %s (%s)".formatted(marker.sql(), NOTE))
        .map(rows -> rows.stream().map(row -> row.text(1)).collect(joining()));
  }

  @Override
  public void write(TableName view, String text) {
    create(view, "CREATE OR REPLACE VIEW", text);
  }

  @Override
  public Optional<String> read(TableName view) {
    return note(view);
  }

  @Override
  public void takeDown(TableName view) {
    ifFound("DROP VIEW IF EXISTS " + view.sql());
  }

  @Override
  public List<TableName> beside(TableName marker, boolean isUp) {
    Map<String, SparkCatalog.Kind> listing = SparkCatalog.list(link, marker.schema());
    if (isUp && !listing.containsKey(marker.name())) {
      throw new EngineException(
          Fault.SYSTEM,
          "Spark's catalog does not list "
              + marker
              + ", which exists: check the catalog, and this user's privileges",
          "",
          null);
    }
    catalog.forgetAll();
    if (isUp) {
      catalog.listed(marker.schema(), listing);
    }
    return listing.keySet().stream().map(name -> new TableName(marker.schema(), name)).toList();
  }

  @Override
  public void discard(TableName table) {
    if (link.tidy("DROP TABLE IF EXISTS " + table.sql() + " PURGE")) {
      catalog.dropped(table);
    }
  }

  @Override
  public boolean evict(LeaseOwner owner, Set<String> schemas, Duration patience) {
    List<TableName> tables = new ArrayList<>();
    for (String schema : schemas) {
      SparkCatalog.list(link, schema)
          .forEach(
              (name, kind) -> {
                if (name.endsWith(SparkPublication.stagedSuffix(owner))) {
                  discard(new TableName(schema, name));
                } else if (kind == SparkCatalog.Kind.TABLE) {
                  tables.add(new TableName(schema, name));
                }
              });
    }
    for (int from = 0; from < tables.size(); from += TABLES_A_QUERY) {
      dropBranches(
          tables.subList(from, Math.min(tables.size(), from + TABLES_A_QUERY)),
          SparkPublication.branchPrefix(owner));
    }
    return true;
  }

  private void dropBranches(List<TableName> tables, String prefix) {
    List<String> selects =
        IntStream.range(0, tables.size())
            .mapToObj(
                i ->
                    "SELECT %s, name FROM %s.refs WHERE startswith(name, %s)"
                        .formatted(i, tables.get(i).sql(), Sql.text(prefix)))
            .toList();
    List<Row> branches;
    try {
      branches = link.query(Sql.unionAll(selects));
    } catch (EngineException e) {
      if (e.fault() != Fault.STATEMENT) {
        throw e;
      }
      // One of them has gone meanwhile, or is no Iceberg table.
      tables.stream()
          .filter(unused -> tables.size() > 1)
          .forEach(table -> dropBranches(List.of(table), prefix));
      return;
    }
    branches.forEach(
        row ->
            link.execute(
                SparkPublication.dropBranch(tables.get((int) row.number(0)), row.text(1))));
  }

  private void create(TableName view, String verb, String note) {
    String statement =
        "%s %s TBLPROPERTIES (%s = %s) AS SELECT 1 AS held"
            .formatted(verb, view.sql(), NOTE, Sql.text(note));
    // Not every catalog refuses a view in a schema that was never made, and then the schema goes
    // with it.
    SparkCatalog.createSchema(link, view.schema());
    link.execute(statement);
  }

  private Optional<List<Row>> ifFound(String statement) {
    try {
      return Optional.of(link.query(statement));
    } catch (EngineException e) {
      if (!SparkDriver.isNotFound(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
