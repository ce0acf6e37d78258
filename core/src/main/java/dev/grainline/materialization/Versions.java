package dev.grainline.materialization;

import dev.grainline.aggregate.Output;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.internal.history.EntityHistory;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A table of versions: each is valid from its start up to, not including, its end. */
public final class Versions {
  public static final String VALID_FROM = "valid_from";
  public static final String VALID_TO = "valid_to";
  public static final String IS_CURRENT = "is_current";

  @Internal public static final List<String> VALIDITY = List.of(VALID_FROM, VALID_TO, IS_CURRENT);
  private static final LocalDateTime OPEN = LocalDateTime.of(9999, 12, 31, 0, 0);

  private Versions() {}

  /** The versions that a build from {@code start} on replaces: those open then, and later ones. */
  public static String endsFrom(TimeSql time, List<Column> columns, LocalDateTime start) {
    return VALID_TO + " >= " + time.boundary(start, type(columns));
  }

  /** The table as it was known at a time. */
  public static String knownAt(
      Context context, String table, List<Column> columns, LocalDateTime end) {
    String bound = context.time().boundary(end, type(columns));
    return Sql.select(
            known(context.time(), columns, VALID_TO + " >= " + bound), table + " AS versions")
        + Sql.where(VALID_FROM + " < " + bound);
  }

  /** The columns of a version as they were known while {@code isOpen} held. */
  public static List<String> known(TimeSql time, List<Column> columns, String isOpen) {
    return columns.stream()
        .map(
            column ->
                switch (column.name()) {
                  case VALID_TO ->
                      "CASE WHEN "
                          + isOpen
                          + " THEN "
                          + open(time, column.type())
                          + " ELSE valid_to END AS valid_to";
                  case IS_CURRENT -> isOpen + " AS is_current";
                  default -> column.sql();
                })
        .toList();
  }

  /** The columns that are the entity's own. */
  public static List<Column> withoutValidity(List<Column> columns) {
    return columns.stream().filter(column -> !column.isAmong(VALIDITY)).toList();
  }

  /** The current versions, as plain rows. */
  public static String current(String table, List<Column> columns) {
    return Sql.select(
            withoutValidity(columns).stream().map(Column::sql).toList(), table + " AS versions")
        + Sql.where(IS_CURRENT);
  }

  public static SqlType type(List<Column> columns) {
    return Column.find(columns, VALID_FROM).map(Column::type).orElse(SqlType.Simple.DATE);
  }

  /** The versions that are open when a range starts, as the seed of its log. */
  @Internal
  public static Optional<String> seed(
      Context context, EntityHistory history, Timing timing, Interval range) {
    String start = context.time().boundary(range.start(), history.timeType());
    return context
        .self()
        .filter(unused -> range.start().isAfter(timing.span().start()))
        .map(
            table ->
                "(SELECT *, valid_from AS %s FROM %s AS versions WHERE valid_from < %s AND valid_to >= %3$s)"
                    .formatted(EntityHistory.AT, table, start));
  }

  /** Adds the step {@code __versions} to a log: each change that is no deletion, until the next. */
  @Internal
  public static With of(EntityHistory history, With log, TimeSql time) {
    String next = "lead(" + EntityHistory.AT + ") OVER " + history.byKey(EntityHistory.AT);
    List<String> items =
        List.of(
            "*",
            EntityHistory.AT + " AS __from",
            "coalesce(" + next + ", " + open(time, history.timeType()) + ") AS __to",
            next + " IS NULL AS __is_open");
    return log.step(
        "__versions",
        "SELECT * FROM "
            + Sql.subquery(Sql.select(items, EntityHistory.LOG))
            + " AS changes"
            + Sql.where("NOT " + EntityHistory.DELETED));
  }

  /** The stored rows of {@code __versions}, with further columns of the caller's. */
  @Internal
  public static Rows rows(EntityHistory history, With versions, List<Output> further, String from) {
    List<Output> outputs = new ArrayList<>();
    Stream.concat(history.keys().stream(), history.values().stream())
        .forEach(column -> outputs.add(new Output(column, "__versions." + column.sql())));
    outputs.addAll(further);
    outputs.add(new Output(new Column(VALID_FROM, history.timeType()), "__from"));
    outputs.add(new Output(new Column(VALID_TO, history.timeType()), "__to"));
    outputs.add(new Output(new Column(IS_CURRENT, SqlType.Simple.BOOLEAN), "__is_open"));
    Rows rows = Rows.of(outputs, from);
    return new Rows(versions.then(rows.select()), rows.columns());
  }

  static String open(TimeSql time, SqlType type) {
    return type == SqlType.Simple.DATE ? Sql.date(OPEN.toLocalDate()) : time.boundary(OPEN, type);
  }
}
