package dev.grainline.ledger;

import com.google.gson.JsonParser;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells a reader from outside what has changed in a target since it last looked. */
public final class Trail {
  /**
   * A place in a ledger.
   *
   * @param origin the run that began the ledger, which tells it from one that was begun again
   * @param rows how many rows it had, or -1 if that is not known. Runs that write side by side each
   *     count on from where they began, so only this shows that no row came in behind the place
   */
  public record Position(String origin, long sequence, long rows) {
    public Position(String origin, long sequence) {
      this(origin, sequence, -1);
    }
  }

  private Trail() {}

  public static boolean exists(Session session, Places places) {
    return session.columns(table(places)).isPresent();
  }

  public static Position end(Session session, Places places) {
    if (!exists(session, places)) {
      return new Position("", 0, 0);
    }
    Row row =
        session
            .query(
                "SELECT "
                    + session.dialect().minBy("run_id", "\"sequence\"")
                    + ", max(\"sequence\"), count(*) FROM "
                    + table(places).sql())
            .get(0);
    return new Position(row.text(0), row.number(1), row.number(2));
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
    List<Row> rows =
        from.equals(to)
            ? List.of()
            : session.query(
                """
                SELECT kind, node, CASE WHEN kind = 'state' THEN body END
                FROM %s WHERE "sequence" > %s AND "sequence" <= %s"""
                    .formatted(table(places).sql(), from.sequence(), to.sequence()));
    if (rows.size()
        != (from.rows() < 0 ? to.sequence() - from.sequence() : to.rows() - from.rows())) {
      return Optional.empty();
    }
    Map<Ref, IntervalSet> changes = new HashMap<>();
    for (Row row : rows) {
      if (!List.of(Entry.PUBLISH, Entry.TESTS, Entry.FAILURE, Entry.VERSION).contains(row.text(0))
          && !Entry.isNote(row.text(0))
          && !Notices.isNotice(row.text(0))) {
        IntervalSet times =
            row.isNull(2)
                ? IntervalSet.ALL
                : unsettled(StateJson.read(JsonParser.parseString(row.text(2)).getAsJsonObject()))
                    .union(IntervalSet.UNDATED);
        Ref.parse(row.text(1)).ifPresent(ref -> changes.merge(ref, times, IntervalSet::union));
      }
    }
    return Optional.of(changes);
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
