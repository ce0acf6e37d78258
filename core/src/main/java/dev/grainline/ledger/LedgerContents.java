package dev.grainline.ledger;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Notices.Notice;
import dev.grainline.model.Ref;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one query tells of a ledger: the last row of each kind for each source and model. */
final class LedgerContents {
  static final String FORMAT = "format";
  static final String STATE = "state";

  /** Its last row lists the tables that were found to be no other ledger's. */
  static final String TABLES = "tables";

  /** How many publishes and test results of each model outlast a rewrite. */
  static final int HISTORY_KEPT = 400;

  /** Every reader fetches each notice, so one weighs as much as many rows that are only grouped. */
  private static final int NOTICE_WEIGHT = 10;

  private final Map<Ref, NodeState> stored = new HashMap<>();
  private final Map<Ref, NodeState> states;
  private final List<Notice> notices = new ArrayList<>();
  private final List<Entry> notes = new ArrayList<>();
  private Set<String> confirmedTables = Set.of();
  private int format;
  private long sequence;
  private long outdated;

  private LedgerContents(TableName table, List<Row> rows) {
    rows.stream()
        .filter(row -> row.text(0).equals(FORMAT))
        .forEach(row -> format = checked(table, row.text(2)));
    Map<Ref, String> writers = new HashMap<>();
    for (Row row :
        rows.stream().sorted(Comparator.comparingLong(each -> each.number(3))).toList()) {
      String kind = row.text(0);
      sequence = Math.max(sequence, row.number(3));
      boolean keepsOne = kind.equals(STATE) || Entry.isNote(kind);
      outdated +=
          Notices.isNotice(kind)
              ? NOTICE_WEIGHT
              : Math.max(0, row.number(4) - (keepsOne ? 1 : HISTORY_KEPT));
      if (kind.equals(TABLES)) {
        confirmedTables =
            body(row).getAsJsonArray(TABLES).asList().stream()
                .map(JsonElement::getAsString)
                .collect(Collectors.toUnmodifiableSet());
      } else if (kind.equals(STATE)) {
        NodeState state = StateJson.read(body(row));
        if (!state.identity().isEmpty()) {
          stored.put(ref(row), state);
          writers.put(ref(row), row.text(5));
        }
      } else if (Entry.isNote(kind)) {
        notes.add(new Entry(kind, ref(row), body(row)));
      } else if (Notices.isNotice(kind) && !row.text(2).equals(Notices.TAKEN)) {
        notices.add(new Notice(kind, row.text(1), body(row)));
      }
    }
    this.states = notices.isEmpty() ? stored : Notices.applied(stored, writers, notices);
  }

  /** Reads a ledger, unless it is known to be missing. */
  static LedgerContents read(Session session, TableName table, boolean exists) {
    return new LedgerContents(table, exists ? session.query(select(session, table, 0)) : List.of());
  }

  /** Reads several ledgers in one query, which fails if any is missing. */
  static List<LedgerContents> readAll(Session session, List<TableName> tables) {
    List<Row> rows =
        session.query(
            Sql.unionAll(
                IntStream.range(0, tables.size())
                    .mapToObj(i -> select(session, tables.get(i), i))
                    .toList()));
    return IntStream.range(0, tables.size())
        .mapToObj(
            i ->
                new LedgerContents(
                    tables.get(i), rows.stream().filter(row -> row.number(6) == i).toList()))
        .toList();
  }

  private static String select(Session session, TableName table, int label) {
    return "SELECT kind, node, %s, max(\"sequence\"), count(*), %s, %s FROM %s GROUP BY kind, node"
        .formatted(
            session.dialect().maxBy("body", "\"sequence\""),
            session.dialect().maxBy("run_id", "\"sequence\""),
            label,
            table.sql());
  }

  /** The states, with the notices applied. */
  Map<Ref, NodeState> states() {
    return states;
  }

  /** Those whose states are not as they were written, or that have marks. */
  Set<Ref> noticed() {
    return notices.isEmpty()
        ? Set.of()
        : Stream.concat(
                marks().stream().map(Notice::ref),
                states.keySet().stream()
                    .filter(ref -> !Objects.equals(states.get(ref), stored.get(ref))))
            .collect(toSet());
  }

  List<Notice> marks() {
    return notices.stream().filter(notice -> notice.kind().equals(Notices.MARK)).toList();
  }

  List<Entry> notes() {
    return notes;
  }

  Set<String> confirmedTables() {
    return confirmedTables;
  }

  /** 0 for a ledger that has no rows. */
  int format() {
    return format;
  }

  long sequence() {
    return sequence;
  }

  long outdated() {
    return outdated;
  }

  private static Ref ref(Row row) {
    return Ref.parse(row.text(1)).orElseThrow();
  }

  private static JsonObject body(Row row) {
    return JsonParser.parseString(row.text(2)).getAsJsonObject();
  }

  private static int checked(TableName table, String format) {
    if (!format.matches("\\d{1,9}") || Integer.parseInt(format) > Ledger.FORMAT) {
      throw GrainlineException.invalid(
          "the ledger "
              + table
              + " has format "
              + format
              + ", and this release of Grainline reads up to format "
              + Ledger.FORMAT
              + "\n  upgrade Grainline; nothing was changed");
    }
    return Integer.parseInt(format);
  }
}
