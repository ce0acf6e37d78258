package dev.grainline.run.internal.export;

import dev.grainline.engine.Session;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.model.Ref;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The share of exports in one erasure. The entity is taken out of the backlog before any row goes;
 * nothing is sent while models are restated; and then one body has all that the erasure changed,
 * with nothing of an old row but its key.
 */
public final class ErasedChanges {
  /**
   * The columns of a model that hold the entity's key.
   *
   * @param owners those of them that say whose a row is
   */
  public record KeyHolders(Set<String> all, Set<String> owners) {}

  private final Warehouse warehouse;
  private final List<ExportedModel> models;

  /** Takes the models that the erasure may change. */
  public ErasedChanges(Warehouse warehouse, Set<Ref> affected) {
    this.warehouse = warehouse;
    this.models =
        ExportedModel.among(warehouse, warehouse.project().models()).stream()
            .filter(model -> affected.contains(model.model().ref()))
            .toList();
  }

  /** Whether a table is one that an erasure leaves to this class. */
  public static boolean keeps(TableName table) {
    return ExportStore.isExportTable(table);
  }

  /** Ends a model's erasure, unless it or something that it reads has yet to be restated. */
  static void settle(Bench bench, ExportedModel model) {
    ExportStore store = model.store();
    if (store.outbox().flatMap(Outbox::erasure).isEmpty() || store.isBehind()) {
      return;
    }
    Ref ref = model.model().ref();
    Warehouse warehouse = store.warehouse();
    if (Stream.concat(Stream.of(ref), warehouse.project().graph().ancestors(List.of(ref)).stream())
        .filter(each -> !each.isSource())
        .map(warehouse.states()::get)
        .allMatch(ErasedChanges::isRestated)) {
      bench.record(List.of(), store.note(old -> old.withErasure(Optional.empty())));
    }
  }

  /** Says what has been delivered, which no erasure can reach. */
  public void tellUnreached(
      HashedKeys keys, Function<Ref, KeyHolders> holders, Consumer<String> notes) {
    for (ExportedModel model : models) {
      Set<String> columns = holders.apply(model.model().ref()).all();
      DeliveredRows delivered = new DeliveredRows(model, keys, columns);
      model.targets().forEach(target -> notes.accept(delivered.describe(target)));
    }
    for (ExportStore store : ExportStore.all(warehouse)) {
      store
          .outbox()
          .filter(outbox -> !outbox.subscribers().isEmpty() && !store.isExported())
          .ifPresent(
              outbox ->
                  notes.accept(
                      "%s, to which %s was exported: no deletions are sent; if it is exported again, it starts with the whole table"
                          .formatted(
                              String.join(", ", outbox.subscribers().stream().sorted().toList()),
                              store.owner().orElse(store.identity()).name())));
    }
  }

  /** To be called before any row goes. */
  public void begin(
      Bench bench, HashedKeys keys, Function<Ref, KeyHolders> holders, Consumer<String> notes) {
    forgetTheRest(bench);
    for (ExportedModel model : models) {
      ExportStore store = model.store();
      if (store.outbox().isPresent() || model.state().published().isPresent()) {
        new Capture(warehouse, bench).finish(model);
        Outbox outbox = store.outbox().orElseGet(Outbox::fresh);
        bench.record(
            List.of(),
            List.of(
                store.note(outbox.withErasure(Optional.of(warehouse.runId()))),
                Owed.note(store.identity(), IntervalSet.ALL)));
        new BacklogScrub(bench.session(), model, keys, holders.apply(model.model().ref())).run();
      }
    }
    DeliveredRows.deleteDrafts(warehouse.project(), models, notes);
  }

  /**
   * To be called when everything has been restated. It sends the deletions.
   *
   * @return the models whose deletions could not be sent
   */
  public List<Ref> end(Exports exports) {
    try (Bench bench = warehouse.bench("erase")) {
      bench.record(
          List.of(),
          models.stream()
              .flatMap(
                  model -> model.store().note(old -> old.withErasure(Optional.of(""))).stream())
              .toList());
    }
    exports.flush(ref -> true);
    return models.stream()
        .filter(model -> model.store().isBehind() || !model.store().parts().isEmpty())
        .map(model -> model.model().ref())
        .toList();
  }

  /**
   * With no file to say where a model is sent, or which columns hold the key, nothing is kept of
   * it. A killed run may have left a table that no note lists.
   */
  private void forgetTheRest(Bench bench) {
    List<ExportStore> stores = ExportStore.all(warehouse);
    stores.stream().filter(store -> !store.isExported()).forEach(store -> store.forget(bench));
    Session session = bench.session();
    List<TableName> listed = session.tables(warehouse.project().places().internalSchema());
    stores.forEach(store -> store.tidy(session, listed));
    listed.stream()
        .filter(
            table -> keeps(table) && stores.stream().noneMatch(store -> store.owns(session, table)))
        .forEach(session::drop);
  }

  private static boolean isRestated(NodeState state) {
    return state.stale().intersect(state.built()).minus(state.expired()).isEmpty();
  }
}
