package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.engine.Write;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.project.Definitions;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.run.internal.export.Outbox.Shape;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes a body of work of how published tables differ from the copies that their subscribers have.
 * It looks only at the tables, so it cannot matter what changed them. The changes are stored, then
 * the ledger queues them, and then the copy takes them in; after a kill, that last step is
 * repeated.
 */
final class Capture {
  /** One model's share of the body that is being made. */
  private record Draft(
      ExportedModel model,
      Outbox outbox,
      ChangeSql sql,
      List<String> selects,
      String within,
      Set<String> to,
      boolean isFirst) {}

  private final Warehouse warehouse;
  private final Bench bench;
  private final Session session;

  Capture(Warehouse warehouse, Bench bench) {
    this.warehouse = warehouse;
    this.bench = bench;
    this.session = bench.session();
  }

  /**
   * Queues what is owed of models that are published together, and the whole table for a new place.
   *
   * @param doubtsStale whether stale rows may have changed with no record, as after a kill
   */
  void run(List<ExportedModel> models, boolean doubtsStale) {
    models.forEach(model -> apply(model, "TRUE"));
    List<Draft> changes =
        models.stream().flatMap(model -> changes(model, doubtsStale).stream()).toList();
    queue(changes, false);
    changes.forEach(draft -> apply(draft.model(), draft.within()));
    queue(models.stream().flatMap(model -> snapshot(model).stream()).toList(), true);
  }

  private Optional<Draft> changes(ExportedModel model, boolean doubtsStale) {
    NodeState state = warehouse.states().get(model.model().ref());
    Outbox outbox = model.stored().orElseGet(Outbox::fresh).onlyFor(model.places());
    IntervalSet owed =
        model
            .owed()
            .union(doubtsStale ? state.stale().intersect(state.built()) : IntervalSet.EMPTY);
    // A table is named by the grain that it was built with, so an edit waits until it is built.
    boolean isKeyed =
        state
            .published()
            .filter(
                table ->
                    !table.definition().isEmpty()
                        && table.structure().equals(Definitions.structure(model.model())))
            .isPresent();
    if (!isKeyed
        || (owed.isEmpty() && outbox.key().isPresent())
        || (outbox.key().isEmpty() && state.built().isEmpty())) {
      return Optional.empty();
    }
    TableName table = state.published().orElseThrow().table();
    return session
        .columns(table)
        .map(own -> stored(model, own))
        .map(
            columns -> {
              List<Column> old =
                  outbox.key().isEmpty()
                      ? List.of()
                      : session.columns(model.copy()).orElse(List.of());
              ChangeSql sql =
                  new ChangeSql(
                      session.dialect(),
                      old,
                      old.isEmpty() ? List.of() : outbox.key().orElseThrow(),
                      columns,
                      model.key(columns));
              if (old.isEmpty()) {
                return new Draft(
                    model,
                    outbox,
                    sql,
                    List.of(sql.created(table.sql())),
                    "TRUE",
                    model.places(),
                    true);
              }
              String within = sql.isSameShape() ? within(model.model(), columns, owed) : "TRUE";

              Function<TableName, String> cut =
                  name ->
                      within.equals("TRUE")
                          ? name.sql()
                          : "(SELECT * FROM " + name.sql() + " WHERE " + within + ")";
              return new Draft(
                  model,
                  outbox,
                  sql,
                  sql.between(cut.apply(model.copy()), cut.apply(table)),
                  within,
                  outbox.subscribers(),
                  false);
            });
  }

  /**
   * A view of current rows does not tell which of its texts are JSON on every engine; its table
   * does.
   */
  private List<Column> stored(ExportedModel model, List<Column> columns) {
    List<Column> versions =
        session
            .columns(
                warehouse.states().get(model.model().ref()).published().orElseThrow().storage())
            .orElse(columns);
    return columns.stream()
        .map(column -> Column.find(versions, column.name()).orElse(column))
        .toList();
  }

  private Optional<Draft> snapshot(ExportedModel model) {
    return model
        .stored()
        .map(outbox -> outbox.onlyFor(model.places()))
        .filter(
            outbox -> outbox.key().isPresent() && !outbox.subscribers().containsAll(model.places()))
        .flatMap(
            outbox ->
                session
                    .columns(model.copy())
                    .map(
                        columns -> {
                          ChangeSql sql =
                              new ChangeSql(
                                  session.dialect(),
                                  List.of(),
                                  List.of(),
                                  columns,
                                  outbox.key().orElseThrow());
                          return new Draft(
                              model,
                              outbox,
                              sql,
                              List.of(sql.created(model.copy().sql())),
                              "TRUE",
                              model.places().stream()
                                  .filter(place -> !outbox.subscribers().contains(place))
                                  .collect(toSet()),
                              true);
                        }));
  }

  /** The rows that can differ. A build replaces every version that ends at or after its start. */
  private String within(ModelNode model, List<Column> columns, IntervalSet owed) {
    TimeSql time = bench.context().time();
    IntervalSet dated = owed.minus(Interval.UNDATED);
    if (model.calendar().isEmpty()
        || model.timing().form() == Timing.Form.CURRENT
        || dated.isEmpty()
        || owed.covers(IntervalSet.ALL)) {
      return "TRUE";
    }
    IntervalSet partitions = model.calendar().get().cover(dated);
    if (model.timing().form() == Timing.Form.VERSIONS) {
      return partitions.intervals().get(0).hasStart()
          ? Versions.endsFrom(time, columns, partitions.start())
          : "TRUE";
    }
    Column ds = TimeSql.dsColumn(model.timing().size().orElseThrow());
    return partitions.intervals().stream()
        .map(range -> "(" + time.within(ds, range) + ")")
        .collect(joining(" OR ", "(", ")"));
  }

  private void queue(List<Draft> drafts, boolean isApplied) {
    if (drafts.isEmpty()) {
      return;
    }
    long number =
        drafts.stream()
            .mapToLong(draft -> draft.outbox().last() + 1)
            .reduce(warehouse.clock().millis(), Math::max);
    String id = number + "-" + drafts.get(0).model().model().name();
    List<Entry> entries = new ArrayList<>();
    boolean hasRows = false;
    try (Publication publication = session.begin()) {
      for (Draft draft : drafts) {
        ChangeSql sql = draft.sql();
        Outbox outbox = draft.outbox();
        long rows =
            publication
                .stage(
                    new Write(
                        draft.model().table(outbox.slot()),
                        sql.columns(),
                        Layout.PLAIN,
                        new Write.Whole(),
                        draft.selects()))
                .count();
        if (rows > 0 || !sql.isSameShape()) {
          hasRows = true;
          entries.add(
              draft
                  .model()
                  .note(
                      outbox.plus(
                          new Part(
                              id,
                              number,
                              warehouse.runId(),
                              outbox.slot(),
                              rows,
                              new Shape(Column.names(sql.before()), sql.beforeKey()),
                              new Shape(Column.names(sql.after()), sql.afterKey()),
                              draft.isFirst(),
                              isApplied,
                              outbox.isErasing(),
                              draft.to()))));
        }
        if (!isApplied) {
          entries.add(Owed.note(draft.model().identity(), IntervalSet.EMPTY));
        }
      }
      if (hasRows) {
        publication.publish();
        bench.commit(publication, List.of(), entries);
        return;
      }
    }
    bench.record(List.of(), entries);
  }

  private void apply(ExportedModel model, String within) {
    for (Part part :
        model.stored().stream()
            .flatMap(outbox -> outbox.parts().stream())
            .filter(each -> !each.isApplied())
            .toList()) {
      TableName changes = model.table(part.slot());
      ChangeSql sql = Delivery.sql(session, changes, part);
      Entry done =
          model.note(
              model
                  .stored()
                  .orElseThrow()
                  .changing(each -> each.equals(part) ? each.applied() : each));
      try (Publication publication = session.begin()) {
        if (sql.isSameShape()) {
          sql.applying(changes, model.copy(), within).forEach(session::execute);
        } else {
          Optional<String> time =
              Stream.of(TimeSql.DS, Versions.VALID_TO)
                  .filter(name -> Column.find(sql.after(), name).isPresent())
                  .findFirst();
          publication.stageUnread(
              new Write(
                  model.copy(),
                  sql.after(),
                  new Layout(
                      time,
                      model.model().timing().size().orElse(PartitionSize.DAY),
                      List.of(),
                      true),
                  new Write.Whole(),
                  List.of(sql.remaining(changes))));
        }
        publication.publish();
        bench.commit(publication, List.of(), List.of(done));
      }
    }
  }
}
