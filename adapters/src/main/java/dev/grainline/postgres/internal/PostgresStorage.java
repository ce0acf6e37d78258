package dev.grainline.postgres.internal;

import dev.grainline.jdbc.internal.UnversionedStorage;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** PostgreSQL keeps one version of each table, and deleted rows until it is vacuumed. */
record PostgresStorage(Transactions connection) implements UnversionedStorage {
  @Override
  public String engineName() {
    return "PostgreSQL";
  }

  @Override
  public Optional<Sizes> reclaim() {
    return Optional.empty();
  }

  /** A plain {@code VACUUM}, since a full one would lock readers out. */
  @Override
  public Optional<Sizes> reclaim(Supplier<List<TableName>> tables) {
    List<Relations.Relation> found =
        tables.get().stream()
            .flatMap(table -> connection.relations().find(table).stream())
            .filter(Relations.Relation::isTable)
            .toList();
    long before = size(found);
    found.forEach(table -> connection.execute("VACUUM (ANALYZE) " + table.name().sql()));
    return Optional.of(new Sizes(before, size(found)));
  }

  @Override
  public Optional<String> remains() {
    return Optional.of(
        "PostgreSQL's write-ahead log and replicas, its column statistics, and free space in its files until VACUUM FULL");
  }

  private long size(List<Relations.Relation> tables) {
    return connection
        .link()
        .query(
            "SELECT sum(pg_total_relation_size(unnest)) FROM unnest(CAST(ARRAY%s AS oid[]))"
                .formatted(tables.stream().map(Relations.Relation::oid).toList()))
        .get(0)
        .number(0);
  }
}
