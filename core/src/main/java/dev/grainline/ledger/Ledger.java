package dev.grainline.ledger;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.config.Schemas;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.internal.Internal;
import dev.grainline.ledger.internal.OtherLedgers;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The record of what is built, kept in the warehouse. It is appended to: each row of kind {@code
 * state} is all that is known of one source or model, and the last one counts.
 */
public final class Ledger {
  /** The format that this release writes, and the newest that it reads. */
  public static final int FORMAT = 1;

  private static final String FORMAT_KIND = "format";
  private static final String STATE = "state";

  /** Its last row lists the tables that were found to be no other ledger's. */
  private static final String TABLES = "tables";

  /** How many outdated rows it takes for the ledger to be rewritten without them. */
  private static final int MOST_OUTDATED = 20_000;

  /** How many publishes and test results of each model outlast a rewrite. */
  private static final int HISTORY_KEPT = 400;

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

  /** Reads the ledger of a target; for a run that writes, it is created if it is missing. */
  public Ledger(Session session, Places places, String runId, Clock clock, boolean isWritten) {
    this.table = places.internal("ledger");
    this.places = places;
    this.runId = runId;
    this.clock = clock;
    boolean found = session.columns(table).isPresent();
    this.exists = found || isWritten;
    Map<Ref, NodeState> stored = new HashMap<>();
    List<Row> rows =
        found
            ? session.query(
                "SELECT kind, node, "
                    + session.dialect().maxBy("body", "\"sequence\"")
                    + ", max(\"sequence\"), count(*) FROM "
                    + table.sql()
                    + " GROUP BY kind, node")
            : List.of();
    rows.stream()
        .filter(row -> row.text(0).equals(FORMAT_KIND))
        .forEach(row -> checkFormat(row.text(2)));
    for (Row row : rows) {
      sequence = Math.max(sequence, row.number(3));
      outdated += Math.max(0, row.number(4) - (row.text(0).equals(STATE) ? 1 : HISTORY_KEPT));
      if (row.text(0).equals(TABLES)) {
        confirmedTables =
            JsonParser.parseString(row.text(2))
                .getAsJsonObject()
                .getAsJsonArray(TABLES)
                .asList()
                .stream()
                .map(JsonElement::getAsString)
                .collect(Collectors.toUnmodifiableSet());
      } else if (row.text(0).equals(STATE)) {
        NodeState state = StateJson.read(JsonParser.parseString(row.text(2)).getAsJsonObject());
        if (!state.identity().isEmpty()) {
          stored.put(Ref.parse(row.text(1)).orElseThrow(), state);
        }
      }
    }
    this.states = new States(stored);
    if (rows.isEmpty() && isWritten) {
      session.create(table, COLUMNS, Layout.PLAIN);
      session.load(
          table, COLUMNS, List.of(row(FORMAT_KIND, "", Integer.toString(FORMAT))).iterator());
    }
  }

  public States states() {
    return states;
  }

  /**
   * Records updates that are safe to believe early, such as marking something stale, or that stand
   * outside any publication.
   */
  public void record(Session session, List<Update> updates, List<Entry> entries) {
    List<Row> rows;
    synchronized (this) {
      rows = rows(updates, entries);
      states.apply(updates);
    }
    append(session, rows);
  }

  /** Records updates that are true only once a publication commits, and then commits it. */
  public void commit(
      Session session, Publication publication, List<Update> updates, List<Entry> entries) {
    append(session, rows(updates, entries));
    publication.commit();
    synchronized (this) {
      states.apply(updates);
    }
  }

  /** The entries of one kind, oldest first, for one source or model or else for all. */
  public List<Entry.Recorded> entries(Session session, String kind, Optional<Ref> node) {
    if (!exists) {
      return List.of();
    }
    String condition =
        "kind = "
            + Sql.text(kind)
            + node.map(ref -> " AND node = " + Sql.text(ref.toString())).orElse("");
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
                        kind,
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
    if (outdated <= MOST_OUTDATED) {
      return;
    }
    String kept =
        """
        SELECT %s
        FROM (SELECT *, row_number() OVER (PARTITION BY kind, node ORDER BY "sequence" DESC) AS age FROM %s) AS entries
        WHERE CASE WHEN kind IN ('%s', '%s') THEN age = 1 WHEN kind IN ('%s', '%s') THEN age <= %s ELSE TRUE END"""
            .formatted(
                Sql.quoteAll(Column.names(COLUMNS)),
                table.sql(),
                STATE,
                TABLES,
                Entry.PUBLISH,
                Entry.TESTS,
                HISTORY_KEPT);
    try (Publication publication = session.get().begin()) {
      publication.stage(new Write(table, COLUMNS, Layout.PLAIN, new Write.Whole(), List.of(kept)));
      publication.publish();
      publication.commit();
    }
    outdated = 0;
  }

  private synchronized List<Row> rows(List<Update> updates, List<Entry> entries) {
    List<Row> rows = new ArrayList<>();
    Map<Ref, NodeState> after = states.after(updates);
    after.forEach(
        (ref, state) -> rows.add(row(STATE, ref.toString(), StateJson.write(state).toString())));
    for (Entry entry : entries) {
      JsonObject body = entry.body().deepCopy();
      NodeState state = after.get(entry.node());
      if (state != null && entry.kind().equals(Entry.PUBLISH)) {
        body.add(Entry.STATE, StateJson.write(state));
      }
      rows.add(row(entry.kind(), entry.node().toString(), body.toString()));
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

  private void checkFormat(String format) {
    if (!format.matches("\\d{1,9}") || Integer.parseInt(format) > FORMAT) {
      throw GrainlineException.invalid(
          "the ledger "
              + table
              + " has format "
              + format
              + ", and this release of Grainline reads up to format "
              + FORMAT
              + "\n  upgrade Grainline; nothing was changed");
    }
  }
}
