package dev.grainline.postgres.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.postgres.internal.Relations.Relation;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The indexes that Grainline keeps on a table. Their names tell them from a user's. */
record Indexes(Transactions connection, Relation table) {
  static final String PREFIX = "grainline_index_";
  private static final String OWN = PREFIX + "own_";
  private static final String DECLARED = PREFIX + "declared_";

  /** Indexes the columns that reads and replacements are cut by. */
  void need(List<String> columns) {
    if (!columns.isEmpty()) {
      Collection<List<String>> present = present(OWN).values();
      columns.stream()
          .distinct()
          .map(column -> List.of(LongNames.shorten(column)))
          .filter(index -> !present.contains(index))
          .forEach(index -> create(OWN, index));
    }
  }

  /** Makes these the model's {@code indexes}. */
  void declare(List<List<String>> indexes) {
    List<List<String>> wanted =
        indexes.stream()
            .map(index -> index.stream().map(this::column).toList())
            .distinct()
            .toList();
    Map<String, List<String>> present = present(DECLARED);
    present.forEach(
        (name, columns) -> {
          if (!wanted.contains(columns)) {
            connection.exclusively(
                () ->
                    connection.execute(
                        "DROP INDEX " + new TableName(table.name().schema(), name).sql()));
          }
        });
    wanted.stream()
        .filter(index -> !present.containsValue(index))
        .forEach(index -> create(DECLARED, index));
  }

  /** The table's own spelling of a column that a model names. */
  private String column(String name) {
    List<Column> columns = connection.relations().columns(table.name()).orElse(List.of());
    return LongNames.shorten(
        Column.find(columns, name)
            .orElseThrow(
                () ->
                    GrainlineException.failed(
                        "indexes names "
                            + quote(name)
                            + ", which "
                            + table.name()
                            + " does not have: its columns are "
                            + String.join(", ", Column.names(columns))))
            .name());
  }

  /** A name is unique in its schema, and must stay so when the table is renamed or moved. */
  private void create(String prefix, List<String> columns) {
    connection.execute(
        "CREATE INDEX %s ON %s (%s)"
            .formatted(
                prefix + PostgresSession.unique(), table.name().sql(), Sql.quoteAll(columns)));
  }

  private Map<String, List<String>> present(String prefix) {
    Map<String, List<String>> indexes = new HashMap<>();
    connection
        .link()
        .query(
            """
        SELECT relname, attname FROM pg_index JOIN pg_class c ON c.oid = indexrelid, unnest(indkey) WITH ORDINALITY AS k (attnum, place)
        JOIN pg_attribute a ON a.attrelid = %1$s AND a.attnum = k.attnum
        WHERE indrelid = %1$s AND starts_with(relname, '%2$s') ORDER BY place"""
                .formatted(table.oid(), prefix))
        .forEach(
            row ->
                indexes.computeIfAbsent(row.text(0), unused -> new ArrayList<>()).add(row.text(1)));
    return indexes;
  }
}
