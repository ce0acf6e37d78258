package dev.grainline.trino;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Row;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Keeps other runs off a target.
 *
 * <p>A run puts up a marker, a view whose comment says when it expires, and then lists the markers.
 * It holds the target if no other is live; otherwise it takes its own down and waits. Of two runs
 * that do this at once, at least one sees the other.
 *
 * <p>A publish reads a staging table, or else names the marker. Taking over drops the old holder's
 * staging tables, ends its statements, and only then drops its marker, so that a take-over which
 * dies midway is done again. It can start no publish after that, and one begun meanwhile is ended.
 */
final class Lease {
  static final String STAGED = "staged";
  static final String SCRATCH = "scratch";
  static final String MARKER = "lease";
  private static final Pattern NOTE = Pattern.compile("run (\\w+) until (\\d{1,18})");
  private static final Duration POLL = Duration.ofMillis(500);

  /** A killed statement is reported as failed at once, while its commit may be under way. */
  private static final Duration COMMIT_GRACE = Duration.ofSeconds(2);

  /** Longer than Trino keeps a statement whose client has gone. */
  private static final Duration LONGEST_TAKE_OVER = Duration.ofMinutes(6);

  private final RetryingClient client;
  private final CatalogCache catalog;
  private final Access access;
  private final LeaseOwner holder;
  private final Duration term;
  private final TableName marker;
  private final Cancellation pauses = new Cancellation();
  private final java.util.concurrent.ScheduledExecutorService renewer =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "grainline-lease");
            thread.setDaemon(true);
            return thread;
          });
  private volatile Instant renewed = Instant.EPOCH;
  private volatile boolean isLost;

  Lease(
      RetryingClient client,
      CatalogCache catalog,
      Access access,
      LeaseOwner holder,
      Duration term) {
    this.client = client;
    this.catalog = catalog;
    this.access = access;
    this.holder = holder;
    this.term = term;
    this.marker = access.places().internal(holder.name(MARKER));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A renewal that fails is found by check().
  void acquire() {
    Instant end = Instant.now().plus(access.patience());
    for (putUp(); liveRivalOfMarker().isPresent(); putUp()) {
      takeDown(marker);
      do {
        pauses.pause(
            Duration.ofMillis(
                java.util.concurrent.ThreadLocalRandom.current().nextLong(POLL.toMillis())));
      } while (mustWait(end));
    }
    clearLeftovers();
    long period = term.dividedBy(4).toMillis();
    renewer.scheduleWithFixedDelay(this::renewIfPossible, period, period, TimeUnit.MILLISECONDS);
  }

  TableName marker() {
    return marker;
  }

  /** Throws unless the target is still this run's. While renewals succeed, this sends nothing. */
  void check(String statement) {
    if (!isLost && isLapsing()) {
      renew();
    }
    if (isLost) {
      throw new EngineException(
          Fault.SYSTEM,
          "this run's lease on the target expired and was taken over, so it publishes nothing more; run again",
          statement,
          null);
    }
  }

  /**
   * Lets go of the target.
   *
   * @param mayBeWriting whether one of this run's statements may still be running; if it cannot be
   *     ended, the marker stays, so that the next run ends it
   */
  void release(boolean mayBeWriting) {
    renewer.shutdown();
    synchronized (this) {
      isLost = true;
      try {
        if (!mayBeWriting || endStatements(holder, COMMIT_GRACE)) {
          takeDown(marker);
        }
      } catch (EngineException unreachable) {
        return; // The marker expires by itself.
      }
    }
  }

  private void putUp() {
    Instant now = Instant.now();
    String create =
        "CREATE VIEW " + marker.sql() + " COMMENT " + note(now) + " AS SELECT 1 AS held";
    try {
      client.execute(create);
    } catch (EngineException e) {
      if (e.fault() == Fault.SYSTEM && ErrorCode.of(e) != ErrorCode.OTHER) {
        throw e;
      }
      catalog.needSchema(client, marker.schema());
      client.execute(create);
    }
    renewed = now;
    catalog.forgetAll();
  }

  private boolean mustWait(Instant end) {
    catalog.forgetAll();
    Optional<String> rival = liveRival(catalog.relations(client, marker.schema()));
    if (rival.isPresent() && !Instant.now().isBefore(end)) {
      throw locked(rival.get());
    }
    rival.ifPresent(unused -> pauses.pause(POLL));
    return rival.isPresent();
  }

  /** A listing that lacks this run's own marker shows nothing about the others. */
  private Optional<String> liveRivalOfMarker() {
    catalog.kind(client, marker);
    return liveRival(catalog.relations(client, marker.schema()));
  }

  private Optional<String> liveRival(List<TableName> relations) {
    return rivalMarkers(relations).stream()
        .filter(other -> !LeaseOwner.of(MARKER, other).orElseThrow().isKnownDead())
        .flatMap(other -> liveHolder(other).stream())
        .findFirst();
  }

  /** A marker is live until it is shown to have expired, or to be gone. */
  private Optional<String> liveHolder(TableName other) {
    Optional<MatchResult> note;
    try {
      note =
          readNote(
                  "SELECT comment FROM system.metadata.table_comments WHERE catalog_name = current_catalog AND schema_name = %s AND table_name = %s"
                      .formatted(
                          Sql.text(CatalogCache.fold(other.schema())), Sql.text(other.name())))
              .or(() -> readNote("SHOW CREATE VIEW " + other.sql()));
    } catch (EngineException e) {
      if (!ErrorCode.of(e).isNotFound()) {
        throw e;
      }
      return Optional.empty();
    }
    if (note.isEmpty()) {
      return Optional.of(
          "a run whose expiry cannot be read (if it is dead, drop the view " + other + ")");
    }
    return note.filter(each -> Long.parseLong(each.group(2)) > Instant.now().toEpochMilli())
        .map(each -> "run " + each.group(1));
  }

  private Optional<MatchResult> readNote(String query) {
    return client.query(query).stream()
        .flatMap(row -> NOTE.matcher(row.text(0)).results())
        .findFirst();
  }

  private List<TableName> rivalMarkers(List<TableName> relations) {
    return relations.stream()
        .filter(
            each -> LeaseOwner.of(MARKER, each).filter(other -> !other.equals(holder)).isPresent())
        .toList();
  }

  private void clearLeftovers() {
    List<TableName> expired = rivalMarkers(dropStaged());
    for (TableName other : expired) {
      evict(other);
      takeDown(other);
      evict(other);
    }
    if (!expired.isEmpty()) {
      catalog.forgetAll();
      dropStaged();
    }
  }

  private void evict(TableName rival) {
    if (!endStatements(LeaseOwner.of(MARKER, rival).orElseThrow(), LONGEST_TAKE_OVER)) {
      throw locked("a statement of a dead run, which this user may not kill,");
    }
  }

  /** Drops what other runs staged, and gives what the internal schema held. */
  private List<TableName> dropStaged() {
    List<TableName> relations = catalog.relations(client, marker.schema());
    for (TableName table : relations) {
      if (LeaseOwner.of(STAGED, table).isPresent()
          || LeaseOwner.of(SCRATCH, table).filter(LeaseOwner::isKnownDead).isPresent()) {
        // One that cannot be dropped is in nobody's way, and the next run tries again.
        if (client.tidy("DROP TABLE IF EXISTS " + table.sql())) {
          catalog.dropped(table);
        }
      }
    }
    return relations;
  }

  /** Kills a holder's statements, or else waits for them; false if some still run. */
  private boolean endStatements(LeaseOwner owner, Duration patience) {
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
      pauses.pause(COMMIT_GRACE);
    }
    return true;
  }

  private void renewIfPossible() {
    try {
      renew();
    } catch (EngineException unreachable) {
      return; // There are more renewals before the lease expires, and check() tries too.
    }
  }

  /** A renewal that came late counts only if no other run has put up a marker meanwhile. */
  private synchronized void renew() {
    if (isLost) {
      return;
    }
    Instant now = Instant.now();
    try {
      client.execute("COMMENT ON VIEW " + marker.sql() + " IS " + note(now));
    } catch (EngineException e) {
      if (ErrorCode.of(e) != ErrorCode.TABLE_NOT_FOUND) {
        throw e;
      }
      isLost = true;
      return;
    }
    if (Instant.now().isAfter(renewed.plus(term).minus(term.dividedBy(4)))) {
      List<TableName> relations =
          new CatalogCache(Access.Mode.READ).relations(client, marker.schema());
      isLost = !relations.contains(marker) || !rivalMarkers(relations).isEmpty();
    }
    renewed = now;
  }

  private boolean isLapsing() {
    return Instant.now().isAfter(renewed.plus(term.dividedBy(2)));
  }

  private void takeDown(TableName view) {
    client.execute("DROP VIEW IF EXISTS " + view.sql());
  }

  private String note(Instant now) {
    return Sql.text("run " + access.runId() + " until " + now.plus(term).toEpochMilli());
  }

  private GrainlineException locked(String rival) {
    return new GrainlineException(
        Outcome.LOCKED,
        "another run holds the lock on the target: %s has the lease on schema %s\nLet it finish, or queue behind it with --wait 10m. The lease of a run that died expires by itself."
            .formatted(rival, access.places().schema()));
  }
}
