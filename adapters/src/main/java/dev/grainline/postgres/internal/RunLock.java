package dev.grainline.postgres.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.jdbc.Cancellation;
import dev.grainline.jdbc.Link;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;

/**
 * Holds a target against other runs, by two advisory locks. The run's first connection has one
 * alone. Each of its sessions shares the other, which the next run waits to see free: so no
 * statement of a run that was killed or cut off can commit after its successor has read the ledger.
 */
record RunLock(Link control, Access access) {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration DYING = Duration.ofSeconds(5);

  void acquire(Cancellation cancellation) {
    await("run", access.patience(), cancellation);
    await("sessions", access.patience().plus(DYING), cancellation);
    control.execute("SELECT pg_advisory_unlock(" + key("sessions") + ")");
  }

  /** Lets a session write, if the run still has the target. */
  void join(Link session) {
    session.execute("SELECT pg_advisory_lock_shared(" + key("sessions") + ")");
    synchronized (control) {
      control.execute("SELECT 1");
    }
  }

  /** The server lets go of a closed connection's locks only a moment later. */
  void release(Link link) {
    link.tidy("SELECT pg_advisory_unlock_all()");
  }

  /** The number of an advisory lock of this target's. */
  String key(String purpose) {
    return Long.toString(
        HexFormat.fromHexDigitsToLong(
                CompositeTypes.digest(purpose + " " + access.places().internalSchema()))
            >>> 1);
  }

  private void await(String purpose, Duration patience, Cancellation cancellation) {
    long start = System.nanoTime();
    while (!Objects.equals(
        control.query("SELECT pg_try_advisory_lock(" + key(purpose) + ")").get(0).get(0), true)) {
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience.plus(POLL)) >= 0) {
        throw taken(purpose);
      }
      cancellation.pause(POLL);
    }
  }

  private GrainlineException taken(String purpose) {
    String holder =
        control
            .query(
                """
        SELECT min(concat(application_name, ', server process ', pid)) FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND granted AND (CAST(classid AS bigint) << 32) + CAST(objid AS bigint) = %s
          AND datname = current_database()"""
                    .formatted(key(purpose)))
            .get(0)
            .text(0);
    return new GrainlineException(
        Outcome.LOCKED,
        "another run holds the lock on the target: schema %s is held by %s\nLet it finish, or queue behind it with --wait 10m. The lock ends with the connection that has it."
            .formatted(
                access.places().schema(), holder.isEmpty() ? "a run that is just ending" : holder));
  }
}
