package dev.grainline.run.internal.export;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.engine.Write;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.Versions;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Body;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Makes a body of work of how published tables differ from the copies that their subscribers have.
 * It looks only at the tables, so it cannot matter what changed them. The changes are stored, then
 * the ledger queues them, and then the copy takes them in; after a kill, that last step is
 * repeated.
 */
final class Capture {
  /** A difference whose changes are staged. */
  private record Found(Difference difference, long rows) {
    /** A new shape is news even with no rows, since the copy has to take it. */
    boolean isNews() {
      return rows > 0 || !difference.sql().isSameShape();
    }
  }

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
   * @param isDoubtful whether rows or columns may have changed with no record, as after a kill
   */
  void run(List<ExportedModel> models, boolean isDoubtful) {
    if (models.stream().anyMatch(model -> model.store().isBeingErased())) {
      return;
    }
    models.forEach(this::finish);
    bench.record(
        List.of(),
        models.stream()
            .flatMap(model -> model.store().note(old -> old.onlyFor(model.places())).stream())
            .toList());
    List<Difference> changes =
        models.stream()
            .flatMap(model -> Difference.ofTable(bench, model, isDoubtful).stream())
            .toList();
    queue(changes, false);
    changes.forEach(each -> apply(each.model(), each.within()));
    queue(
        models.stream().flatMap(model -> Difference.ofNewPlaces(session, model).stream()).toList(),
        true);
  }

  /** Has the copy take in what a killed run queued. */
  void finish(ExportedModel model) {
    apply(model, "TRUE");
  }

  private void queue(List<Difference> differences, boolean isOfCopies) {
    if (differences.isEmpty()) {
      return;
    }
    List<Entry> entries;
    try (Publication publication = session.begin()) {
      List<Found> found = differences.stream().map(each -> stage(publication, each)).toList();
      entries = entries(found, isOfCopies);
      if (found.stream().anyMatch(Found::isNews)) {
        publication.publish();
        bench.commit(publication, List.of(), entries);
        return;
      }
    }
    bench.record(List.of(), entries);
  }

  private Found stage(Publication publication, Difference difference) {
    ChangeSql sql = difference.sql();
    Publication.Staged staged =
        publication.stage(
            new Write(
                difference.model().store().table(difference.outbox().slot()),
                sql.columns(),
                Layout.PLAIN,
                new Write.Whole(),
                difference.selects()));
    // The grain's test has seen each row, but perhaps under another key.
    if (sql.isUnpaired() && session.query(sql.repeatedKeys(staged.rows())).get(0).number(0) > 0) {
      throw GrainlineException.failed(
          "several of its rows have the same key %s\n  build it again: grainline run --full-refresh -s %s"
              .formatted(sql.after().key(), sql.after().model()));
    }
    return new Found(difference, staged.count());
  }

  private List<Entry> entries(List<Found> found, boolean isOfCopies) {
    List<Difference> news = found.stream().filter(Found::isNews).map(Found::difference).toList();
    long number =
        news.stream()
            .mapToLong(each -> each.outbox().last() + 1)
            .reduce(warehouse.clock().millis(), Math::max);
    List<Entry> entries = new ArrayList<>();
    for (Found each : found) {
      Difference difference = each.difference();
      ExportStore store = difference.model().store();
      Outbox outbox = difference.outbox();
      if (each.isNews()) {
        Body body =
            new Body(
                number + "-" + news.get(0).outbox().stream(),
                number,
                warehouse.runId(),
                news.stream().map(member -> member.model().store().identity()).toList());
        Part part =
            new Part(
                body,
                outbox.slot(),
                each.rows(),
                difference.sql().before().names(),
                difference.sql().after().names(),
                isOfCopies,
                difference.to());
        entries.add(store.note(outbox.plus(part)));
      } else {
        entries.addAll(store.note(unused -> outbox));
      }
      if (!isOfCopies && !store.owed().isEmpty()) {
        entries.add(Owed.note(store.identity(), IntervalSet.EMPTY));
      }
    }
    return entries;
  }

  private void apply(ExportedModel model, String within) {
    ExportStore store = model.store();
    for (Part part : store.parts().stream().filter(each -> !each.isApplied()).toList()) {
      TableName changes = store.table(part.slot());
      ChangeSql sql = store.sql(session, part);
      try (Publication publication = session.begin()) {
        if (sql.isSameShape()) {
          sql.applying(changes, store.copy(), within).forEach(session::execute);
        } else {
          List<Column> columns = sql.after().columns();
          publication.stageUnread(
              new Write(
                  store.copy(),
                  columns,
                  layout(model, columns),
                  new Write.Whole(),
                  List.of(sql.remaining(changes))));
        }
        publication.publish();
        bench.commit(
            publication,
            List.of(),
            store.note(old -> old.changing(each -> each.equals(part) ? each.applied() : each)));
      }
    }
  }

  /** By the time that a comparison is cut by. */
  private static Layout layout(ExportedModel model, List<Column> columns) {
    Optional<String> time =
        Stream.of(TimeSql.DS, Versions.VALID_TO)
            .filter(
                name ->
                    Column.find(columns, name).filter(own -> own.type().isTemporal()).isPresent())
            .findFirst();
    return new Layout(
        time, model.model().timing().size().orElse(PartitionSize.DAY), List.of(), true);
  }
}
