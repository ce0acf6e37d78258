package dev.grainline.trino;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Row;
import dev.grainline.iceberg.internal.LeaseOwner;
import dev.grainline.iceberg.internal.LeaseViews;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A lease's note is its view's comment, and a holder is evicted by killing its statements. */
record TrinoLeaseViews(RetryingClient client, CatalogCache catalog) implements LeaseViews {
  /** A killed statement is reported as failed at once, while its commit may be under way. */
  private static final Duration COMMIT_GRACE = Duration.ofSeconds(2);

  @Override
  public void putUp(TableName marker, String note) {
    create(
        marker,
        "CREATE VIEW " + marker.sql() + " COMMENT " + Sql.text(note) + " AS SELECT 1 AS held");
  }

  @Override
  public boolean renew(TableName marker, String note) {
    return ifFound(
            () -> client.execute("COMMENT ON VIEW " + marker.sql() + " IS " + Sql.text(note)))
        .isPresent();
  }

  @Override
  public Optional<String> note(TableName marker) {
    return ifFound(
        () -> {
          String comment =
              text(
                  "SELECT comment FROM system.metadata.table_comments WHERE catalog_name = current_catalog AND schema_name = %s AND table_name = %s"
                      .formatted(
                          Sql.text(CatalogCache.fold(marker.schema())), Sql.text(marker.name())));
          return comment.isEmpty() ? text("SHOW CREATE VIEW " + marker.sql()) : comment;
        });
  }

  @Override
  public void write(TableName view, String text) {
    create(
        view,
        "CREATE OR REPLACE VIEW "
            + view.sql()
            + " AS SELECT CAST("
            + Sql.text(text)
            + " AS varchar) AS claim");
  }

  @Override
  public Optional<String> read(TableName view) {
    return ifFound(() -> text("SELECT claim FROM " + view.sql()));
  }

  @Override
  public void takeDown(TableName view) {
    client.execute("DROP VIEW IF EXISTS " + view.sql());
  }

  @Override
  public List<TableName> beside(TableName marker, boolean isUp) {
    catalog.forgetAll();
    if (isUp) {
      catalog.kind(client, marker);
    }
    return catalog.relations(client, marker.schema());
  }

  @Override
  public void discard(TableName table) {
    if (client.tidy("DROP TABLE IF EXISTS " + table.sql())) {
      catalog.dropped(table);
    }
  }

  /** Kills the holder's statements, or else waits for them. */
  @Override
  public boolean evict(LeaseOwner owner, Set<String> schemas, Duration patience) {
    Instant end = Instant.now().plus(patience);
    String running =
        "SELECT query_id FROM system.runtime.queries WHERE source = %s AND state NOT IN ('FINISHED', 'FAILED') AND strpos(query, 'system.runtime.queries') = 0"
            .formatted(Sql.text(owner.source()));
    for (List<Row> rows = client.query(running); !rows.isEmpty(); rows = client.query(running)) {
      if (Instant.now().isAfter(end)) {
        return false;
      }
      for (Row row : rows) {
        client.tidy(
            "CALL system.runtime.kill_query(%s, 'its run no longer holds the target')"
                .formatted(Sql.text(row.text(0))));
      }
      new Cancellation().pause(COMMIT_GRACE);
    }
    return true;
  }

  private void create(TableName view, String statement) {
    try {
      client.execute(statement);
    } catch (EngineException e) {
      if (e.fault() == Fault.SYSTEM && ErrorCode.of(e) != ErrorCode.OTHER) {
        throw e;
      }
      catalog.needSchema(client, view.schema());
      client.execute(statement);
    }
  }

  private String text(String query) {
    return client.query(query).stream().map(row -> row.text(0)).collect(joining());
  }

  private static <T> Optional<T> ifFound(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (EngineException e) {
      if (!ErrorCode.of(e).isNotFound()) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
