package dev.grainline.ledger;

import static dev.grainline.ledger.LedgerContents.HISTORY_KEPT;
import static dev.grainline.ledger.LedgerContents.STATE;
import static dev.grainline.ledger.LedgerContents.TABLES;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.config.Schemas;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.engine.internal.Claim;
import dev.grainline.engine.internal.Sharing;
import dev.grainline.internal.Internal;
import dev.grainline.ledger.internal.OtherLedgers;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The record of what is built, kept in the warehouse. It is appended to: each row of kind {@code
 * state} is all that is known of one source or model, and the last one counts.
 */
public final class Ledger {
  /** The format that this release writes, and the newest that it reads. */
  public static final int FORMAT = 2;

  private static final String NAME = "ledger";

  /** How many outdated rows it takes for the ledger to be rewritten without them. */
  private static final int MOST_OUTDATED = 20_000;

  private static final List<Column> COLUMNS =
      List.of(
          new Column("sequence", SqlType.Simple.BIGINT),
          new Column("run_id", SqlType.Simple.VARCHAR),
          new Column("recorded_at", SqlType.Simple.TIMESTAMP),
          new Column("kind", SqlType.Simple.VARCHAR),
          new Column("node", SqlType.Simple.VARCHAR),
          new Column("body", SqlType.Simple.VARCHAR));

  private final TableName table;
  private final String runId;
  private final Clock clock;
  private final States states;
  private final boolean exists;
  private long sequence;
  private long outdated;
  private final Places places;
  private final Object othersLock = new Object();
  private volatile Set<String> confirmedTables = Set.of();
  private @Nullable OtherLedgers others;

  private final Optional<Sharing> sharing;
  private final ZoneId zone;

  /** Every run that was seen to be going, since what it has recorded since is not known here. */
  private final Set<Sharing.Holder> concurrent = ConcurrentHashMap.newKeySet();

  private final Map<String, Map<Ref, JsonObject>> notes = new ConcurrentHashMap<>();

  /** Reads the ledger of a target; for a run that writes, it is created if it is missing. */
  public Ledger(Session session, Places places, String runId, Clock clock, boolean isWritten) {
    this(session, places, runId, clock, isWritten, Optional.empty(), ZoneOffset.UTC);
  }

  /** The same, for a run that may hold only some of the target. */
  @Internal
  public Ledger(
      Session session,
      Places places,
      String runId,
      Clock clock,
      boolean isWritten,
      Optional<Sharing> sharing,
      ZoneId zone) {
    this(session, places, runId, clock, isWritten, sharing, zone, Optional.empty());
  }

  private Ledger(
      Session session,
      Places places,
      String runId,
      Clock clock,
      boolean isWritten,
      Optional<Sharing> sharing,
      ZoneId zone,
      Optional<LedgerContents> read) {
    this.table = places.internal(NAME);
    this.places = places;
    this.runId = runId;
    this.clock = clock;
    this.sharing = sharing;
    this.zone = zone;
    boolean found = read.isPresent() || session.columns(table).isPresent();
    this.exists = found || isWritten;
    LedgerContents contents = read.orElseGet(() -> LedgerContents.read(session, table, found));
    this.states = new States(contents.states());
    this.sequence = contents.sequence();
    this.outdated = contents.outdated();
    this.confirmedTables = contents.confirmedTables();
    contents.notes().forEach(this::remember);
    sharing.ifPresent(shared -> concurrent.addAll(shared.others()));
    if (isWritten) {
      if (contents.format() == 0) {
        session.create(table, COLUMNS, Layout.PLAIN);
      }
      // Format 2 only adds kinds of rows, so this one row is all of the migration.
      if (contents.format() < FORMAT) {
        append(session, List.of(row(LedgerContents.FORMAT, "", Integer.toString(FORMAT))));
      }
      takeIn(session, contents, this::holds);
    }
  }

  /**
   * The ledgers of several targets, to read only. It takes one query, which fails if any is
   * missing.
   */
  @Internal
  public static List<Ledger> readAll(Session session, List<Places> targets, Clock clock) {
    List<LedgerContents> all =
        LedgerContents.readAll(
            session, targets.stream().map(places -> places.internal(NAME)).toList());
    return IntStream.range(0, targets.size())
        .mapToObj(
            i ->
                new Ledger(
                    session,
                    targets.get(i),
                    "",
                    clock,
                    false,
                    Optional.empty(),
                    ZoneOffset.UTC,
                    Optional.of(all.get(i))))
        .toList();
  }

  /** Whether this run alone may change a source or model, or its replacement. */
  @Internal
  public boolean holds(Ref ref) {
    return sharing.map(shared -> shared.claim().holds(States.ownerOf(ref).toString())).orElse(true);
  }

  /**
   * Takes hold of more than the run claimed at its start.
   *
   * @throws GrainlineException with {@code Outcome.LOCKED} if another run has one of them, or has
   *     changed it
   */
  @Internal
  public void hold(Supplier<Session> session, Collection<Ref> refs) {
    Set<Ref> added = refs.stream().filter(ref -> !holds(ref)).map(States::ownerOf).collect(toSet());
    if (added.isEmpty()) {
      return;
    }
    Sharing shared = sharing.orElseThrow();
    shared.widen(new Claim(names(added), Set.of(), names(inputsOf(added))));
    concurrent.addAll(shared.others());
    LedgerContents now = LedgerContents.read(session.get(), table, true);
    States theirs = new States(now.states());
    for (Ref ref : added) {
      if (!theirs.get(ref).equals(states.get(ref))
          || !theirs.get(States.rebuildOf(ref)).equals(states.get(States.rebuildOf(ref)))) {
        throw new GrainlineException(
            Outcome.LOCKED,
            "another run has changed " + ref.name() + " since this one began; run again");
      }
    }
    now.notes().stream().filter(note -> added.contains(note.node())).forEach(this::remember);
    takeIn(session.get(), now, ref -> added.contains(States.ownerOf(ref)));
  }

  /** What these were built from, also through views. */
  private Set<Ref> inputsOf(Set<Ref> refs) {
    Set<Ref> inputs = new HashSet<>();
    for (Deque<Ref> open = new ArrayDeque<>(refs); !open.isEmpty(); ) {
      Ref reader = open.pop();
      states
          .get(reader)
          .published()
          .filter(table -> refs.contains(reader) || table.form() == Timing.Form.VIEW)
          .ifPresent(
              table ->
                  table.edges().stream().map(Edge::input).filter(inputs::add).forEach(open::push));
    }
    return inputs;
  }

  private static Set<String> names(Set<Ref> refs) {
    return refs.stream().map(Ref::toString).collect(toSet());
  }

  /** Whether a run that was going when this one began builds from a source or model. */
  @Internal
  public boolean isReadByOthers(Ref ref) {
    return !Notices.readers(ref, concurrent).isEmpty();
  }

  /** What tells the runs that read a source or model, if any do, that these times of it change. */
  @Internal
  public List<Entry> announce(Ref ref, IntervalSet times) {
    return Notices.change(ref, times, concurrent, zone)
        .map(change -> new Entry(Notices.CHANGE, ref, change))
        .stream()
        .toList();
  }

  /** The last note of a kind, which starts with {@link Entry#NOTE}, for each that has one. */
  @Internal
  public Map<Ref, JsonObject> notes(String kind) {
    return Collections.unmodifiableMap(notes.getOrDefault(kind, Map.of()));
  }

  @Internal
  public Set<String> kindsOfNotes() {
    return new TreeSet<>(notes.keySet());
  }

  public States states() {
    return states;
  }

  /**
   * Records updates that are safe to believe early, such as marking something stale, or that stand
   * outside any publication.
   */
  public void record(Session session, List<Update> updates, List<Entry> entries) {
    append(session, believe(updates, entries));
  }

  /** Records updates that are true only once a publication commits, and then commits it. */
  public void commit(
      Session session, Publication publication, List<Update> updates, List<Entry> entries) {
    commit(session, publication, List.of(), updates, entries);
  }

  /**
   * The same, in one write with earlier updates that are safe to believe early. Only a publication
   * that is a transaction can put those off until now.
   */
  @Internal
  public void commit(
      Session session,
      Publication publication,
      List<Update> early,
      List<Update> updates,
      List<Entry> entries) {
    List<Row> rows = new ArrayList<>(believe(early, List.of()));
    List<Entry> all = withOwed(updates, entries);
    rows.addAll(rows(updates, all));
    append(session, rows);
    publication.commit();
    synchronized (this) {
      states.apply(updates);
    }
    all.forEach(this::remember);
  }

  /** Takes updates and entries for true, and gives the rows that record them. */
  private List<Row> believe(List<Update> updates, List<Entry> entries) {
    List<Entry> all = withOwed(updates, entries);
    List<Row> rows;
    synchronized (this) {
      rows = rows(updates, all);
      states.apply(updates);
    }
    all.forEach(this::remember);
    return rows;
  }

  /** The entries of one kind, oldest first, for one source or model or else for all. */
  public List<Entry.Recorded> entries(Session session, String kind, Optional<Ref> node) {
    if (!exists) {
      return List.of();
    }
    return select(
        session,
        "kind = "
            + Sql.text(kind)
            + node.map(ref -> " AND node = " + Sql.text(ref.toString())).orElse(""));
  }

  /** The last row that a run wrote, of any kind that has a source or model. */
  @Internal
  public Optional<Entry.Recorded> lastOfRun(Session session, String run) {
    String own =
        "run_id = %s AND kind NOT IN ('%s', '%s', '%s')"
            .formatted(Sql.text(run), LedgerContents.FORMAT, Notices.MARK, Notices.CHANGE);
    return exists
        ? select(
                session,
                "%s AND \"sequence\" = (SELECT max(\"sequence\") FROM %s WHERE %1$s)"
                    .formatted(own, table.sql()))
            .stream()
            .findFirst()
        : Optional.empty();
  }

  private List<Entry.Recorded> select(Session session, String condition) {
    return session
        .query("SELECT * FROM " + table.sql() + " WHERE " + condition + " ORDER BY 1")
        .stream()
        .map(
            row ->
                new Entry.Recorded(
                    row.number(0),
                    row.text(1),
                    row.time(2).toInstant(ZoneOffset.UTC),
                    new Entry(
                        row.text(3),
                        Ref.parse(row.text(4)).orElseThrow(),
                        JsonParser.parseString(row.text(5)).getAsJsonObject())))
        .toList();
  }

  /** The last state of a source or model that none of these runs recorded, if it is still kept. */
  public Optional<NodeState> stateApartFrom(Session session, Ref node, Set<String> runIds) {
    return entries(session, STATE, Optional.of(node)).stream()
        .filter(each -> !runIds.contains(each.runId()))
        .reduce((first, second) -> second)
        .map(each -> StateJson.read(each.entry().body()));
  }

  /** When a model's table last took another name, definition or columns. */
  @Internal
  public Instant lastRedefined(Session session, Ref node) {
    Instant last = Instant.MIN;
    Optional<Published> before = Optional.empty();
    for (Entry.Recorded recorded : entries(session, STATE, Optional.of(node))) {
      Optional<Published> now =
          StateJson.read(recorded.entry().body()).published().map(each -> each.with(Imprint.NONE));
      if (!now.equals(before) && now.filter(each -> !each.definition().isEmpty()).isPresent()) {
        last = recorded.at();
      }
      before = now;
    }
    return last;
  }

  /** The names that were last given to {@link #confirmTables}. */
  @Internal
  public Set<String> confirmedTables() {
    return confirmedTables;
  }

  /** Records that these tables are no other ledger's, which spares later runs the look. */
  @Internal
  public void confirmTables(Session session, Set<String> names) {
    JsonObject body = new JsonObject();
    body.add(TABLES, Schemas.strings(names.stream().sorted().toList()));
    record(session, List.of(), List.of(new Entry(TABLES, Ref.model("__tables"), body)));
    confirmedTables = Set.copyOf(names);
  }

  /** The warehouse's other ledgers: as they were last read, unless they must be fresh. */
  @Internal
  public OtherLedgers others(Supplier<Session> session, boolean mustBeFresh) {
    // A lock of its own, so that other threads go on recording meanwhile.
    synchronized (othersLock) {
      if (others == null || mustBeFresh) {
        others = OtherLedgers.read(session.get(), places, clock);
      }
      return others;
    }
  }

  /** Rewrites the ledger, atomically, without its outdated rows, if they have become many. */
  public void compactIfLarge(Supplier<Session> session) {
    if (outdated <= MOST_OUTDATED || !sharing.map(Sharing::keepOthersOut).orElse(true)) {
      return;
    }
    takeIn(session.get(), LedgerContents.read(session.get(), table, true), ref -> true);
    String kept =
        """
        SELECT %s
        FROM (SELECT *, row_number() OVER (PARTITION BY kind, node ORDER BY "sequence" DESC) AS age FROM %s) AS entries
        WHERE CASE WHEN kind IN ('%s', '%s') OR kind LIKE '%s%%' THEN age = 1 WHEN kind IN ('%s', '%s', '%s', '%s') THEN age <= %s
          ELSE kind NOT IN ('%s', '%s') END"""
            .formatted(
                Sql.quoteAll(Column.names(COLUMNS)),
                table.sql(),
                STATE,
                TABLES,
                Entry.NOTE,
                Entry.PUBLISH,
                Entry.TESTS,
                Entry.FAILURE,
                Entry.VERSION,
                HISTORY_KEPT,
                Notices.MARK,
                Notices.CHANGE);
    try (Publication publication = session.get().begin()) {
      publication.stage(new Write(table, COLUMNS, Layout.PLAIN, new Write.Whole(), List.of(kept)));
      publication.publish();
      publication.commit();
    }
    outdated = 0;
  }

  /** Writes the states that notices have changed, and only then that their marks are taken in. */
  private void takeIn(Session session, LedgerContents contents, Predicate<Ref> isHeld) {
    List<Row> rows = new ArrayList<>();
    synchronized (this) {
      sequence = Math.max(sequence, contents.sequence());
      contents.noticed().stream()
          .filter(isHeld)
          .forEach(
              ref ->
                  rows.add(
                      row(
                          STATE,
                          ref.toString(),
                          StateJson.write(
                                  contents.states().getOrDefault(ref, NodeState.unbuilt("")))
                              .toString())));
      contents.marks().stream()
          .filter(mark -> isHeld.test(mark.ref()))
          .forEach(mark -> rows.add(row(Notices.MARK, mark.key(), Notices.TAKEN)));
    }
    append(session, rows);
  }

  /** The entries, after those that say what the updates leave owed to subscribers. */
  private List<Entry> withOwed(List<Update> updates, List<Entry> entries) {
    Map<Ref, JsonObject> owed = notes(Owed.KIND);
    if (owed.isEmpty()) {
      return entries;
    }
    List<Entry> all = new ArrayList<>();
    states
        .after(updates)
        .forEach(
            (ref, state) -> {
              Ref identity = states.identity(ref);
              JsonObject note = owed.get(identity);
              if (note != null && holds(ref) && ref.equals(States.ownerOf(ref))) {
                IntervalSet changed =
                    entries.stream()
                        .filter(
                            entry -> entry.kind().equals(Entry.PUBLISH) && entry.node().equals(ref))
                        .map(entry -> StateJson.intervals(entry.body().get("ranges")))
                        .reduce(Owed.between(states.get(ref), state), IntervalSet::union);
                if (!Owed.times(note).covers(changed)) {
                  all.add(Owed.note(identity, Owed.times(note).union(changed)));
                }
              }
            });
    all.addAll(entries);
    return all;
  }

  /** A note with nothing in it takes the last one away. */
  private void remember(Entry entry) {
    if (Entry.isNote(entry.kind())) {
      Map<Ref, JsonObject> ofKind =
          notes.computeIfAbsent(entry.kind(), unused -> new ConcurrentHashMap<>());
      ofKind.compute(entry.node(), (unused, old) -> entry.body().isEmpty() ? null : entry.body());
    }
  }

  private Row notice(String kind, Ref ref, JsonObject body) {
    return row(kind, Notices.key(ref, runId, sequence), body.toString());
  }

  private synchronized List<Row> rows(List<Update> updates, List<Entry> entries) {
    List<Row> rows = new ArrayList<>();
    Map<Ref, NodeState> after = states.after(updates);
    after.forEach(
        (ref, state) -> {
          NodeState before = states.get(ref);
          Notices.change(ref, Notices.changing(before, state), concurrent, zone)
              .ifPresent(change -> rows.add(notice(Notices.CHANGE, ref, change)));
          if (holds(ref)) {
            rows.add(row(STATE, ref.toString(), StateJson.write(state).toString()));
          } else {
            Notices.mark(
                    before,
                    state,
                    updates.stream().filter(update -> update.ref().equals(ref)).toList())
                .ifPresent(mark -> rows.add(notice(Notices.MARK, ref, mark)));
          }
        });
    for (Entry entry : entries) {
      JsonObject body = entry.body().deepCopy();
      NodeState state = after.get(entry.node());
      if (state != null && List.of(Entry.PUBLISH, Entry.VERSION).contains(entry.kind())) {
        body.add(Entry.STATE, StateJson.write(state));
      }
      rows.add(
          Notices.isNotice(entry.kind())
              ? notice(entry.kind(), entry.node(), body)
              : row(entry.kind(), entry.node().toString(), body.toString()));
    }
    return rows;
  }

  private void append(Session session, List<Row> rows) {
    if (!rows.isEmpty()) {
      session.load(table, COLUMNS, rows.iterator());
    }
  }

  private Row row(String kind, String node, String body) {
    LocalDateTime now =
        LocalDateTime.ofInstant(clock.instant(), ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS);
    return Row.of(++sequence, runId, now, kind, node, body);
  }
}
