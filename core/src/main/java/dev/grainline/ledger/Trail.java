package dev.grainline.ledger;

import static java.util.stream.Collectors.groupingBy;

import com.google.gson.JsonParser;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ledger.internal.RowsEnd;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Tells a reader from outside what has changed in a target since it last looked. */
public final class Trail {
  /**
   * A place in a ledger.
   *
   * @param origin the run that began the ledger, which tells it from one that was begun again
   * @param nodes where each source's and model's own rows end. Runs that write side by side each
   *     count on from where they began, so only the rows of one source or model are in order
   */
  public record Position(String origin, long sequence, Map<Ref, RowsEnd> nodes) {
    public Position(String origin, long sequence) {
      this(origin, sequence, Map.of());
    }
  }

  /** The rows that may tell of a change. */
  private static final String TELLING =
      "kind NOT IN ('%s', '%s', '%s', '%s', '%s', '%s') AND kind NOT LIKE '%s%%'"
          .formatted(
              Entry.PUBLISH,
              Entry.TESTS,
              Entry.FAILURE,
              Entry.VERSION,
              Notices.MARK,
              Notices.CHANGE,
              Entry.NOTE);

  private Trail() {}

  public static boolean exists(Session session, Places places) {
    return session.columns(table(places)).isPresent();
  }

  public static Position end(Session session, Places places) {
    if (!exists(session, places)) {
      return new Position("", 0);
    }
    List<Row> rows =
        session.query(
            """
            SELECT CASE WHEN %s THEN node END, max("sequence"), count(*), min("sequence"), %s
            FROM %s GROUP BY 1"""
                .formatted(
                    TELLING,
                    session.dialect().minBy("run_id", "\"sequence\""),
                    table(places).sql()));
    Map<Ref, RowsEnd> nodes = new HashMap<>();
    rows.forEach(
        row ->
            Ref.parse(row.text(0))
                .ifPresent(ref -> nodes.put(ref, new RowsEnd(row.number(1), row.number(2)))));
    return new Position(
        rows.stream()
            .min(
                Comparator.comparingLong((Row row) -> row.number(3))
                    .thenComparing(row -> row.text(4)))
            .map(row -> row.text(4))
            .orElse(""),
        rows.stream().mapToLong(row -> row.number(1)).max().orElse(0),
        nodes);
  }

  /**
   * The times at which each source and model may have changed between two positions; nothing if the
   * ledger no longer tells. Rows are marked stale before they change, so the marks say where.
   */
  public static Optional<Map<Ref, IntervalSet>> changes(
      Session session, Places places, Position from, Position to) {
    if (!from.origin().equals(to.origin()) || from.sequence() > to.sequence()) {
      return Optional.empty();
    }
    if (from.nodes().isEmpty() || to.nodes().isEmpty()) {
      return inOneSequence(session, places, from.sequence(), to.sequence());
    }
    Map<Ref, RowsEnd> moved = new HashMap<>(to.nodes());
    moved
        .entrySet()
        .removeIf(
            end ->
                end.getValue().sequence()
                    == from.nodes().getOrDefault(end.getKey(), new RowsEnd(0, 0)).sequence());
    Map<String, List<Row>> since =
        moved.keySet().stream()
            .map(from.nodes()::get)
            .filter(Objects::nonNull)
            .map(RowsEnd::sequence)
            .min(Long::compare)
            .map(first -> between(session, places, first, to.sequence()))
            .orElse(List.of())
            .stream()
            .filter(row -> !row.isNull(0))
            .collect(groupingBy(row -> row.text(0)));
    Map<Ref, IntervalSet> changes = new HashMap<>();
    moved.forEach(
        (ref, end) -> {
          RowsEnd start = from.nodes().getOrDefault(ref, end);
          List<Row> rows =
              since.getOrDefault(ref.toString(), List.of()).stream()
                  .filter(
                      row -> row.number(1) > start.sequence() && row.number(1) <= end.sequence())
                  .toList();
          // It is new, or a rewrite of the ledger has taken some of its rows.
          boolean isUntold = rows.isEmpty() || rows.size() != end.rows() - start.rows();
          changes.put(
              ref,
              isUntold
                  ? IntervalSet.ALL
                  : rows.stream().map(Trail::times).reduce(IntervalSet.EMPTY, IntervalSet::union));
        });
    return Optional.of(changes);
  }

  /** For a position of format 1, which holds only while no number is missing or given twice. */
  private static Optional<Map<Ref, IntervalSet>> inOneSequence(
      Session session, Places places, long from, long to) {
    List<Row> rows = from == to ? List.of() : between(session, places, from, to);
    if (rows.size() != to - from) {
      return Optional.empty();
    }
    Map<Ref, IntervalSet> changes = new HashMap<>();
    rows.forEach(
        row ->
            Ref.parse(row.text(0))
                .ifPresent(ref -> changes.merge(ref, times(row), IntervalSet::union)));
    return Optional.of(changes);
  }

  /** For each row: its source or model if it may tell of a change, its number, and any state. */
  private static List<Row> between(Session session, Places places, long after, long last) {
    return session.query(
        """
        SELECT CASE WHEN %s THEN node END, "sequence", CASE WHEN kind = 'state' THEN body END
        FROM %s WHERE "sequence" > %s AND "sequence" <= %s"""
            .formatted(TELLING, table(places).sql(), after, last));
  }

  private static IntervalSet times(Row row) {
    return row.isNull(2)
        ? IntervalSet.ALL
        : unsettled(StateJson.read(JsonParser.parseString(row.text(2)).getAsJsonObject()))
            .union(IntervalSet.UNDATED);
  }

  /** The times whose rows are about to change. */
  public static IntervalSet unsettled(NodeState state) {
    return state.published().filter(published -> published.definition().isEmpty()).isPresent()
        ? IntervalSet.ALL
        : state.stale().minus(state.expired());
  }

  private static TableName table(Places places) {
    return places.internal("ledger");
  }
}
