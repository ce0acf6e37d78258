package dev.grainline.postgres.internal;

import dev.grainline.engine.Access;
import dev.grainline.engine.Row;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing.Holder;
import dev.grainline.jdbc.Link;
import dev.grainline.jdbc.internal.SharedClaim;
import dev.grainline.sql.Sql;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The claims of a target's runs: a row for each, which counts for as long as one of two advisory
 * locks is held. The run's first connection has one. Each of its sessions shares the other, which
 * the next run waits to see free: so no statement of a run that was killed or cut off can commit
 * after its successor has read the ledger.
 */
final class RunLock implements SharedClaim.Board {
  private final Link control;
  private final Access access;
  private final String claims;

  /** The number of the first lock; the second has the next. */
  private final long key = ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2) * 2;

  private boolean isOpen;

  RunLock(Link control, Access access) {
    this.control = control;
    this.access = access;
    this.claims = access.places().internal("claims").sql();
  }

  /** Makes the table of claims, in a schema that exists, and shows that this run is alive. */
  void open() {
    control.execute(
        """
        SELECT pg_advisory_xact_lock(%s);
        CREATE TABLE IF NOT EXISTS %s (lock bigint PRIMARY KEY, run_id text, claim text);
        SELECT pg_advisory_lock(%s)"""
            .formatted(key("claims"), claims, key));
    isOpen = true;
  }

  @Override
  public void post(Claim claim) {
    synchronized (control) {
      control.execute(
          "INSERT INTO %s VALUES (%s, %s, %s) ON CONFLICT (lock) DO UPDATE SET claim = excluded.claim"
              .formatted(claims, key, Sql.text(access.runId()), Sql.text(claim.text())));
    }
  }

  @Override
  public void amend(Claim claim) {
    post(claim);
  }

  @Override
  public void withdraw() {
    synchronized (control) {
      control.tidy("DELETE FROM %s WHERE lock = %s".formatted(claims, key));
    }
  }

  @Override
  public List<Holder> others() {
    synchronized (control) {
      List<Holder> alive = new ArrayList<>();
      for (Row row :
          control.query(
              """
          WITH held AS (SELECT (CAST(classid AS bigint) << 32) + CAST(objid AS bigint) AS lock FROM pg_locks WHERE locktype = 'advisory')
          SELECT run_id, claim, lock, (SELECT min(held.lock) FROM held WHERE held.lock - claims.lock IN (0, 1))
          FROM %s AS claims WHERE lock <> %s"""
                  .formatted(claims, key))) {
        Claim claim = Claim.parse(row.text(1));
        if (row.isNull(3)) {
          control.execute("DELETE FROM %s WHERE lock = %s".formatted(claims, row.number(2)));
        } else {
          alive.add(
              new Holder(row.text(0), row.number(3) == row.number(2) ? claim : claim.ending()));
        }
      }
      return alive;
    }
  }

  @Override
  public String expiry() {
    return "The lock ends with the connection that has it.";
  }

  /** Lets a session write, if the run still has its claim. */
  void join(Link session) {
    session.execute("SELECT pg_advisory_lock_shared(" + (key + 1) + ")");
    synchronized (control) {
      control.execute("SELECT 1");
    }
  }

  /** The server lets go of a closed connection's locks only a moment later. */
  void release() {
    if (isOpen) {
      control.tidy("SELECT pg_advisory_unlock_all()");
    }
  }

  /** The number of an advisory lock by which this target's sessions take turns. */
  String key(String purpose) {
    return Long.toString(
        HexFormat.fromHexDigitsToLong(
                CompositeTypes.digest(purpose + " " + access.places().internalSchema()))
            >>> 1);
  }
}
