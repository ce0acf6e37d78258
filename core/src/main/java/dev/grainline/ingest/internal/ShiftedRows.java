package dev.grainline.ingest.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.internal.Offsets;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Finds the rows that hold an instant which two sets of a zone's rules read differently. */
public record ShiftedRows(List<Offsets.Shift> shifts, Dialect dialect) {
  /** Whether values of a type are, or hold, instants. */
  public static boolean isZoned(SqlType type) {
    return type == SqlType.Simple.TIMESTAMPTZ
        || (type instanceof SqlType.ArrayOf array && isZoned(array.element()))
        || (type instanceof SqlType.MapOf map && (isZoned(map.key()) || isZoned(map.value())))
        || (type instanceof SqlType.RowOf row
            && row.fields().stream().anyMatch(field -> isZoned(field.type())));
  }

  /** The wall-clock times that the shifts move. */
  public IntervalSet wall() {
    return shifts.stream().map(Offsets.Shift::wall).reduce(IntervalSet.EMPTY, IntervalSet::union);
  }

  /**
   * A condition: a value in one of the columns may be shifted, or was put in its place by the other
   * rules. Any nested value may be.
   */
  public String condition(List<Column> columns) {
    return columns.isEmpty() || shifts.isEmpty()
        ? "FALSE"
        : columns.stream().map(this::condition).collect(joining(" OR ", "(", ")"));
  }

  /** The times, by either set of rules, of the rows that meet {@link #condition}. */
  public IntervalSet times(
      Session session, String relation, List<Column> columns, Optional<TimeBuckets> hours) {
    if (columns.isEmpty() || shifts.isEmpty()) {
      return IntervalSet.EMPTY;
    }
    String rows = "SELECT * FROM " + relation + " AS t" + Sql.where(condition(columns));
    if (hours.isEmpty()) {
      return session.query(rows + "\nLIMIT 1").isEmpty() ? IntervalSet.EMPTY : IntervalSet.ALL;
    }
    IntervalSet found =
        IntervalSet.of(hours.get().counts(session, Sql.subquery(rows), Interval.ALL).keySet());
    if (hours.get().time().type() != SqlType.Simple.TIMESTAMPTZ) {
      return found;
    }
    IntervalSet moved = IntervalSet.EMPTY;
    for (Offsets.Shift shift : shifts) {
      moved =
          moved.union(
              found
                  .intersect(shift.wall())
                  .map(each -> widened(each, shift.seconds()))
                  .intersect(shift.wall()));
    }
    return columns.size() == 1 && columns.contains(hours.get().time()) ? moved : moved.union(found);
  }

  private String condition(Column column) {
    if (!column.type().isTemporal()) {
      return column.sql() + " IS NOT NULL";
    }
    boolean isInstant = column.type() == SqlType.Simple.TIMESTAMPTZ;
    List<Interval> ranges =
        shifts.stream()
            .map(shift -> widened(shift.utc(), isInstant ? shift.seconds() : 2 * 86_400))
            .toList();
    return IntervalSet.of(ranges).intervals().stream()
        .map(
            range ->
                "%s BETWEEN %s AND %s"
                    .formatted(
                        column.sql(),
                        literal(range.start(), isInstant),
                        literal(range.end(), isInstant)))
        .collect(joining(" OR "));
  }

  private String literal(LocalDateTime utc, boolean isInstant) {
    return isInstant ? dialect.instant(utc.toInstant(ZoneOffset.UTC)) : Sql.timestamp(utc);
  }

  private static Interval widened(Interval times, long seconds) {
    return new Interval(
        Interval.clamp(times.start().minusSeconds(seconds)),
        Interval.clamp(times.end().plusSeconds(seconds)));
  }
}
