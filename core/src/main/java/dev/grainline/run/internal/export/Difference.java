package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.project.Definitions;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.export.Outbox.Basis;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * How some of a model's subscribers differ from it, as queries that have yet to run.
 *
 * @param outbox the model's, with the basis that it has once the changes are queued
 * @param within a condition that every row which differs meets
 * @param to the places that are owed the changes
 */
record Difference(
    ExportedModel model,
    Outbox outbox,
    ChangeSql sql,
    List<String> selects,
    String within,
    Set<String> to) {
  private static final String ALL = "TRUE";

  /**
   * Between the published table and the copy. There is none if nothing is owed, or while the table
   * may be either of two, as after a kill in the middle of replacing it.
   *
   * @param isDoubtful whether rows or columns may have changed with no record, as after a kill
   */
  static Optional<Difference> ofTable(Bench bench, ExportedModel model, boolean isDoubtful) {
    NodeState state = model.state();
    Outbox outbox = model.store().outbox().orElseGet(Outbox::fresh).onlyFor(model.places());
    IntervalSet owed =
        model
            .store()
            .owed()
            .union(isDoubtful ? state.stale().intersect(state.built()) : IntervalSet.EMPTY);
    if (outbox.basis().isEmpty() ? state.built().isEmpty() : owed.isEmpty() && !isDoubtful) {
      return Optional.empty();
    }
    return state
        .published()
        .filter(table -> !table.definition().isEmpty())
        .flatMap(table -> columns(bench.session(), table))
        .flatMap(
            columns ->
                model
                    .basis(columns, outbox.basis())
                    .flatMap(basis -> of(bench, model, outbox, basis, columns, owed)));
  }

  /** The whole copy, for the places that have had nothing. */
  static Optional<Difference> ofNewPlaces(Session session, ExportedModel model) {
    ExportStore store = model.store();
    Outbox outbox = store.outbox().orElseGet(Outbox::fresh);
    Set<String> added =
        model.places().stream()
            .filter(place -> !outbox.subscribers().contains(place))
            .collect(toSet());
    if (added.isEmpty() || outbox.basis().isEmpty() || store.isBehind()) {
      return Optional.empty();
    }
    Basis basis = outbox.basis().get();
    return session
        .columns(store.copy())
        .map(columns -> new RowShape(basis.model(), columns, basis.key()))
        .map(shape -> whole(session, model, outbox, shape, store.copy(), added));
  }

  private static Optional<Difference> of(
      Bench bench,
      ExportedModel model,
      Outbox outbox,
      Basis basis,
      List<Column> columns,
      IntervalSet owed) {
    Session session = bench.session();
    ExportStore store = model.store();
    TableName table = model.state().published().orElseThrow().table();
    RowShape after = new RowShape(basis.model(), columns, basis.key());
    // In another zone, times are spelt as no subscriber has them.
    Optional<RowShape> before =
        outbox
            .basis()
            .flatMap(
                old ->
                    session
                        .columns(store.copy())
                        .filter(own -> old.zone().equals(basis.zone()) || !isZoned(own))
                        .map(own -> new RowShape(old.model(), own, old.key())));
    Outbox next = outbox.withBasis(basis);
    if (before.isEmpty()) {
      return Optional.of(whole(session, model, next, after, table, model.places()));
    }
    ChangeSql sql = new ChangeSql(session.dialect(), before.get(), after);
    if (owed.isEmpty() && sql.isSameShape()) {
      return Optional.empty();
    }
    boolean isAsDeclared = basis.structure().equals(Definitions.structure(model.model()));
    String within =
        sql.isSameShape() && isAsDeclared
            ? within(bench.context().time(), model.model(), columns, owed)
            : ALL;
    String old = cut(store.copy(), within);
    String fresh = cut(table, within);
    List<String> selects =
        outbox.erasure().isEmpty()
            ? sql.between(old, fresh)
            : sql.erasing(old, fresh, withdrawn(session, store, after));
    return Optional.of(new Difference(model, next, sql, selects, within, outbox.subscribers()));
  }

  private static Difference whole(
      Session session,
      ExportedModel model,
      Outbox outbox,
      RowShape shape,
      TableName table,
      Set<String> to) {
    ChangeSql sql = new ChangeSql(session.dialect(), RowShape.NONE, shape);
    return new Difference(model, outbox, sql, List.of(sql.created(table.sql())), ALL, to);
  }

  /**
   * Rows under an earlier key need nothing more: the body that changed the key deletes them all.
   */
  private static List<String> withdrawn(Session session, ExportStore store, RowShape now) {
    return store.parts().stream()
        .flatMap(
            part ->
                Optional.of(store.sql(session, part))
                    .filter(sql -> sql.after().pairsWith(now))
                    .map(sql -> sql.withdrawn(store.table(part.slot())))
                    .stream())
        .toList();
  }

  /**
   * A view of current rows does not tell which of its texts are JSON on every engine; its table
   * does.
   */
  private static Optional<List<Column>> columns(Session session, Published table) {
    Optional<List<Column>> shown = session.columns(table.table());
    if (table.storage().equals(table.table())) {
      return shown;
    }
    List<Column> stored = session.columns(table.storage()).orElse(List.of());
    return shown.map(
        columns ->
            columns.stream()
                .map(column -> Column.find(stored, column.name()).orElse(column))
                .toList());
  }

  private static boolean isZoned(List<Column> columns) {
    return columns.stream().anyMatch(column -> isZoned(column.type()));
  }

  private static boolean isZoned(SqlType type) {
    return type == SqlType.Simple.TIMESTAMPTZ
        || (type instanceof SqlType.ArrayOf array && isZoned(array.element()))
        || (type instanceof SqlType.MapOf map && (isZoned(map.key()) || isZoned(map.value())))
        || (type instanceof SqlType.RowOf row && isZoned(row.fields()));
  }

  private static String cut(TableName table, String within) {
    return within.equals(ALL)
        ? table.sql()
        : Sql.subquery("SELECT * FROM " + table.sql() + Sql.where(within));
  }

  /** The rows that can differ. A build replaces every version that ends at or after its start. */
  private static String within(
      TimeSql time, ModelNode model, List<Column> columns, IntervalSet owed) {
    IntervalSet dated = owed.minus(Interval.UNDATED);
    if (model.calendar().isEmpty()
        || model.timing().form() == Timing.Form.CURRENT
        || dated.isEmpty()
        || owed.covers(IntervalSet.ALL)) {
      return ALL;
    }
    IntervalSet partitions = model.calendar().get().cover(dated);
    if (model.timing().form() == Timing.Form.VERSIONS) {
      return partitions.intervals().get(0).hasStart()
          ? Versions.endsFrom(time, columns, partitions.start())
          : ALL;
    }
    Column ds = TimeSql.dsColumn(model.timing().size().orElseThrow());
    return partitions.intervals().stream()
        .map(range -> "(" + time.within(ds, range) + ")")
        .collect(joining(" OR ", "(", ")"));
  }
}
