package dev.grainline.jdbc.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing;
import dev.grainline.jdbc.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * Takes a run's claim on a target. The run posts its claim, and then reads those of the others; if
 * one is in its way, it withdraws its own and waits. Of two runs that do this at once, at least one
 * sees the other. Nobody waits while holding anything, so there is no deadlock.
 */
public final class SharedClaim implements Sharing {
  /** Where the runs on one target post their claims. */
  public interface Board {
    void post(Claim claim);

    /** Changes the claim that is posted. */
    void amend(Claim claim);

    void withdraw();

    /** The other runs that are alive. */
    List<Holder> others();

    /** Says how the claim of a run that died ends. */
    String expiry();
  }

  private static final Duration POLL = Duration.ofMillis(300);

  /** How long another run's reading of a source is waited for, beyond what the user asked. */
  private static final Duration LONGEST_DELAY = Duration.ofMinutes(10);

  private final Board board;
  private final Access access;
  private final Cancellation pauses = new Cancellation();
  private volatile Claim claim;
  private volatile List<Holder> others = List.of();

  public SharedClaim(Board board, Access access, Claim claim) {
    this.board = board;
    this.access = access;
    this.claim = claim;
  }

  /** Takes the claim, as patiently as the access says. */
  public void acquire() {
    Instant end = Instant.now().plus(access.patience());
    for (board.post(claim); obstacle(claim).isPresent(); board.post(claim)) {
      board.withdraw();
      Optional<Holder> rival;
      do {
        pauses.pause(Duration.ofMillis(ThreadLocalRandom.current().nextLong(POLL.toMillis())));
        rival = obstacle(claim);
        if (rival.isPresent()) {
          boolean isBrief = claim.blockedBy(rival.get().claim()).isEmpty();
          if (!Instant.now().isBefore(isBrief ? end.plus(LONGEST_DELAY) : end)) {
            throw locked(claim, rival.get());
          }
          pauses.pause(POLL);
        }
      } while (rival.isPresent());
    }
  }

  @Override
  public Claim claim() {
    return claim;
  }

  @Override
  public List<Holder> others() {
    return others;
  }

  @Override
  public synchronized void releaseBrief() {
    if (!claim.brief().isEmpty()) {
      claim = claim.withoutBrief();
      board.amend(claim);
    }
  }

  @Override
  public synchronized void widen(Claim more) {
    board.amend(claim.and(more));
    // What is held already stays, even if a later run has begun to write what it reads.
    Optional<Holder> rival = obstacle(more);
    if (rival.isPresent()) {
      board.amend(claim);
      throw locked(more, rival.get());
    }
    claim = claim.and(more);
  }

  @Override
  public synchronized boolean keepOthersOut() {
    if (claim.isEverything()) {
      return true;
    }
    board.amend(claim.brieflyAlone());
    boolean isAlone = board.others().isEmpty();
    if (!isAlone) {
      board.amend(claim);
    }
    return isAlone;
  }

  /** A run that writes what is needed comes before one that only delays it. */
  private Optional<Holder> obstacle(Claim wanted) {
    others = board.others();
    return Stream.concat(
            others.stream().filter(other -> wanted.blockedBy(other.claim()).isPresent()),
            others.stream().filter(other -> wanted.isDelayedBy(other.claim())))
        .findFirst();
  }

  private GrainlineException locked(Claim wanted, Holder rival) {
    String what =
        wanted
            .blockedBy(rival.claim())
            .orElse("a source or view that this run reads")
            .replaceFirst("^ref\\.", "");
    return new GrainlineException(
        Outcome.LOCKED,
        "another run holds the lock on the target: run %s is writing %s, in schema %s\nLet it finish, or queue behind it with --wait 10m. %s"
            .formatted(rival.runId(), what, access.places().schema(), board.expiry()));
  }
}
