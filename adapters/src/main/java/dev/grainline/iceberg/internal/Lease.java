package dev.grainline.iceberg.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.grainline.config.Key;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing;
import dev.grainline.engine.internal.Sharing.Holder;
import dev.grainline.jdbc.internal.SharedClaim;
import dev.grainline.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps other runs off what one writes, in a catalog that has no locks.
 *
 * <p>A run puts up a marker, a view whose note says when it expires. One that needs only some of
 * the target first writes its claim in a second view; a marker alone claims everything.
 *
 * <p>Taking over from a run that died drops its staging tables, evicts it, and only then drops its
 * marker, so that a take-over which dies midway is done again. It can start no publish after that,
 * and one begun meanwhile is ended.
 */
public final class Lease implements SharedClaim.Board {
  public static final String STAGED = "staged";
  public static final String SCRATCH = "scratch";
  public static final String MARKER = "lease";

  /** The key of a target that says how long its leases last. */
  public static final Key<Long> SECONDS =
      Key.of(
              "lease_seconds",
              Shapes.COUNT,
              "How long a run that has gone silent still holds the target.")
          .orElse(120L);

  private static final String CLAIM = "claim";
  private static final Pattern NOTE =
      Pattern.compile("run (\\w+) until (\\d{1,18})((?: in [0-9a-f]+)*)");
  private static final Duration SHORTEST_TERM = Duration.ofSeconds(2);
  private static final Duration WINDING_UP = Duration.ofSeconds(2);

  /** Longer than an engine keeps a statement whose client has gone. */
  private static final Duration LONGEST_TAKE_OVER = Duration.ofMinutes(6);

  private final LeaseViews views;
  private final Access access;
  private final LeaseOwner holder;
  private final Duration term;
  private final TableName marker;
  private final SharedClaim hold;
  private final Set<String> schemas = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService renewer =
      Executors.newSingleThreadScheduledExecutor(
          work -> {
            Thread thread = new Thread(work, "grainline-lease");
            thread.setDaemon(true);
            return thread;
          });

  /** What the last look found: the schema's relations, and the schemas of each dead run. */
  private List<TableName> relations = List.of();

  private final Map<LeaseOwner, Set<String>> dead = new HashMap<>();
  private boolean isUp;
  private boolean isHeld;
  private boolean hasClaimView;
  private volatile Instant renewed = Instant.EPOCH;
  private volatile boolean isLost;

  public Lease(LeaseViews views, Access access, LeaseOwner holder, Duration term, Claim claim) {
    this.views = views;
    this.access = access;
    this.holder = holder;
    this.term = term;
    this.marker = access.places().internal(holder.name(MARKER));
    this.hold = new SharedClaim(this, access, claim);
  }

  public static Duration term(Settings target) {
    return Collections.max(List.of(SHORTEST_TERM, Duration.ofSeconds(target.get(SECONDS))));
  }

  /** Whether a relation is one of the views by which runs hold a target. */
  public static boolean isView(TableName relation) {
    return LeaseOwner.of(MARKER, relation).or(() -> LeaseOwner.of(CLAIM, relation)).isPresent();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A renewal that fails is found by check().
  public void acquire() {
    hold.acquire();
    clearLeftovers();
    long period = term.dividedBy(4).toMillis();
    renewer.scheduleWithFixedDelay(this::renewIfPossible, period, period, TimeUnit.MILLISECONDS);
  }

  public Sharing sharing() {
    return hold;
  }

  public TableName marker() {
    return marker;
  }

  /** Throws unless the claim is still this run's. While renewals succeed, this sends nothing. */
  public void check(String statement) {
    if (!isLost && Instant.now().isAfter(renewed.plus(term.dividedBy(2)))) {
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

  /** Notes that rows are about to be staged in a schema, for whoever has to clear them up. */
  public synchronized void stageIn(String schema) {
    if (!usualSchemas().contains(schema) && schemas.add(schema)) {
      renew();
    }
  }

  /**
   * Lets go of the target.
   *
   * @param mayBeWriting whether one of this run's statements may still be running; if it cannot be
   *     ended, the marker stays, so that the next run ends it
   */
  public void release(boolean mayBeWriting) {
    renewer.shutdown();
    synchronized (this) {
      isLost = true;
      try {
        if (!mayBeWriting || views.evict(holder, withUsual(schemas), WINDING_UP)) {
          withdraw();
        }
      } catch (EngineException unreachable) {
        return; // The marker expires by itself.
      }
    }
  }

  @Override
  public synchronized void post(Claim claim) {
    if (!claim.isEverything()) {
      amend(claim);
    }
    Instant now = Instant.now();
    isUp = true;
    views.putUp(marker, note(now));
    renewed = now;
  }

  @Override
  public synchronized void amend(Claim claim) {
    hasClaimView = true;
    views.write(view(CLAIM, holder), claim.text());
  }

  @Override
  public synchronized void withdraw() {
    if (isUp) {
      views.takeDown(marker);
      isUp = false;
    }
    if (hasClaimView) {
      views.takeDown(view(CLAIM, holder));
      hasClaimView = false;
    }
  }

  /** A marker is live until it is shown to have expired, or to be gone. */
  @Override
  public synchronized List<Holder> others() {
    relations = views.beside(marker, isUp);
    dead.clear();
    List<Holder> alive = new ArrayList<>();
    for (LeaseOwner other : rivals(relations)) {
      views
          .note(view(MARKER, other))
          .ifPresent(
              text -> {
                Matcher note = NOTE.matcher(text);
                boolean isRead = note.find();
                if (other.isKnownDead()
                    || (isRead && Long.parseLong(note.group(2)) <= Instant.now().toEpochMilli())) {
                  dead.put(other, isRead ? schemasIn(note.group(3)) : Set.of());
                } else {
                  alive.add(
                      new Holder(
                          isRead
                              ? note.group(1)
                              : "of unknown expiry (if it is dead, drop the view "
                                  + view(MARKER, other)
                                  + ")",
                          Optional.of(view(CLAIM, other))
                              .filter(relations::contains)
                              .flatMap(views::read)
                              .map(Claim::parse)
                              .orElse(Claim.EVERYTHING)));
                }
              });
    }
    // What a dead run held is free only once that run can write no more.
    if (isHeld && !dead.isEmpty()) {
      clearLeftovers();
    }
    return alive;
  }

  @Override
  public String expiry() {
    return "The lease of a run that died expires by itself.";
  }

  private synchronized void clearLeftovers() {
    isHeld = true;
    dropStaged();
    dead.forEach(
        (other, staged) -> {
          evict(other, staged);
          views.takeDown(view(MARKER, other));
          evict(other, staged);
          views.takeDown(view(CLAIM, other));
        });
    if (!dead.isEmpty()) {
      relations = views.beside(marker, true);
      dead.clear();
      dropStaged();
    }
  }

  private void evict(LeaseOwner other, Set<String> staged) {
    if (!views.evict(other, withUsual(staged), LONGEST_TAKE_OVER)) {
      throw new GrainlineException(
          Outcome.LOCKED,
          "a statement of a dead run, which this user may not kill, holds the lock on schema %s\nLet it finish, or queue behind it with --wait 10m."
              .formatted(access.places().schema()));
    }
  }

  /** Drops what was staged by runs that have no live marker. */
  private void dropStaged() {
    for (TableName table : relations) {
      if (LeaseOwner.of(STAGED, table)
              .filter(
                  other ->
                      !other.equals(holder)
                          && (dead.containsKey(other) || !rivals(relations).contains(other)))
              .isPresent()
          || LeaseOwner.of(SCRATCH, table).filter(LeaseOwner::isKnownDead).isPresent()) {
        views.discard(table);
      }
    }
  }

  private List<LeaseOwner> rivals(List<TableName> listed) {
    return listed.stream()
        .flatMap(each -> LeaseOwner.of(MARKER, each).stream())
        .filter(other -> !other.equals(holder))
        .toList();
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
    if (!views.renew(marker, note(now))) {
      isLost = true;
      return;
    }
    if (Instant.now().isAfter(renewed.plus(term).minus(term.dividedBy(4)))) {
      List<TableName> listed = views.beside(marker, false);
      isLost = !listed.contains(marker) || !rivals(relations).containsAll(rivals(listed));
    }
    renewed = now;
  }

  private String note(Instant now) {
    return "run "
        + access.runId()
        + " until "
        + now.plus(term).toEpochMilli()
        + schemas.stream()
            .map(schema -> " in " + HexFormat.of().formatHex(schema.getBytes(UTF_8)))
            .collect(joining());
  }

  private static Set<String> schemasIn(String note) {
    return Stream.of(note.split(" in ", -1))
        .skip(1)
        .map(hex -> new String(HexFormat.of().parseHex(hex), UTF_8))
        .collect(toSet());
  }

  private List<String> usualSchemas() {
    return List.of(access.places().schema(), access.places().internalSchema());
  }

  private Set<String> withUsual(Set<String> others) {
    return Stream.concat(usualSchemas().stream(), others.stream()).collect(toSet());
  }

  private TableName view(String purpose, LeaseOwner owner) {
    return access.places().internal(owner.name(purpose));
  }
}
