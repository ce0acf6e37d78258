package dev.grainline.run.internal.export;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The exports of one command. Changes are queued in the warehouse after each publish, and sent when
 * a model is finished. A place that fails is not tried again by the same command.
 */
public final class Exports {
  /**
   * What one place has yet to get of one model.
   *
   * @param rows how many rows those bodies of work change, at most
   */
  public record Backlog(Ref model, String place, int bodies, long rows) {}

  private static final String QUEUED =
      "\n  the table is published, and its changes are queued; the next run, or grainline export, sends them";

  private final Warehouse warehouse;
  private final Consumer<String> notes;
  private final Map<String, String> failuresByPlace = new ConcurrentHashMap<>();
  private final Set<String> otherFailures = ConcurrentHashMap.newKeySet();

  public Exports(Warehouse warehouse, Consumer<String> notes) {
    this.warehouse = warehouse;
    this.notes = notes;
  }

  /**
   * Queues, as one body of work, what has changed in models that are published together. If that
   * fails, the changes stay owed, and {@link #flush} tries again and reports it.
   */
  public static void capture(Warehouse warehouse, Bench bench, List<ModelNode> models) {
    List<ExportedModel> exported = ExportedModel.among(warehouse, models);
    if (!exported.isEmpty()) {
      attempt(() -> new Capture(warehouse, bench).run(exported, false));
    }
  }

  /** To be called before a user's own statement, which may change any of a model's rows. */
  public static void doubt(Warehouse warehouse, Bench bench, ModelNode model) {
    bench.record(
        List.of(),
        ExportedModel.among(warehouse, List.of(model)).stream()
            .map(ExportedModel::store)
            .filter(store -> !store.owed().covers(IntervalSet.ALL))
            .map(store -> Owed.note(store.identity(), IntervalSet.ALL))
            .toList());
  }

  /** What is queued and not yet sent. */
  public static List<Backlog> backlog(Warehouse warehouse, Set<Ref> selected) {
    List<Backlog> backlog = new ArrayList<>();
    for (ExportedModel model : ExportedModel.among(warehouse, warehouse.project().models())) {
      Ref ref = model.model().ref();
      for (ExportTarget target :
          selected.contains(ref) ? model.targets() : List.<ExportTarget>of()) {
        List<Part> parts =
            model.store().outbox().map(outbox -> outbox.owedTo(target.name())).orElse(List.of());
        if (!parts.isEmpty()) {
          long rows = parts.stream().mapToLong(Part::rows).sum();
          backlog.add(new Backlog(ref, target.name(), parts.size(), rows));
        }
      }
    }
    return backlog;
  }

  /**
   * Sends every backlog, and before that has one model's whole table queued again, if it is named.
   */
  public void export(Optional<ModelNode> resent) {
    try (Bench bench = warehouse.bench("export")) {
      bench.record(Edit.renames(warehouse.project(), warehouse.states()), List.of());
      resent.ifPresent(model -> resend(bench, model));
    }
    flush(ref -> true);
  }

  /**
   * Queues and sends what models owe that were just built together. Other threads may be at work,
   * so a body that these share with any other model is left to {@link #flush}.
   */
  public void send(Bench bench, List<ModelNode> models) {
    capture(warehouse, bench, models);
    List<ExportedModel> exported = ExportedModel.among(warehouse, models);
    List<ExportStore> own = exported.stream().map(ExportedModel::store).toList();
    deliveries(exported)
        .forEach(
            (target, delivery) -> {
              if (own.containsAll(delivery.senders())
                  && delivery.senders().stream().noneMatch(Exports::awaitsDeletions)) {
                send(bench, target, delivery);
              }
            });
  }

  /**
   * Queues and sends all that these models owe, whatever changed them, and drops what is no longer
   * needed. Nothing else of the command may be at work.
   */
  public void flush(Predicate<Ref> among) {
    Project project = warehouse.project();
    Predicate<Ref> isHeld = ref -> among.test(ref) && warehouse.ledger().holds(ref);
    List<List<ExportedModel>> units =
        project.units().stream()
            .filter(unit -> unit.members().stream().map(ModelNode::ref).anyMatch(isHeld))
            .map(unit -> ExportedModel.among(warehouse, unit.members()))
            .filter(unit -> !unit.isEmpty())
            .filter(unit -> unit.stream().allMatch(model -> model.store().isHeld()))
            .toList();
    List<ExportStore> abandoned =
        ExportStore.all(warehouse).stream().filter(store -> isAbandoned(store, among)).toList();
    if (units.isEmpty() && abandoned.isEmpty()) {
      return;
    }
    try (Bench bench = warehouse.bench("export")) {
      abandoned.forEach(store -> store.forget(bench));
      units.forEach(unit -> queue(bench, unit));
      units.forEach(unit -> sendAll(bench, unit));
      List<TableName> listed = bench.session().tables(project.places().internalSchema());
      units.stream()
          .flatMap(List::stream)
          .forEach(model -> model.store().tidy(bench.session(), listed));
    }
  }

  /** Why some places did not get what they are owed, a line for each. */
  public List<String> failures() {
    return Stream.concat(failuresByPlace.values().stream(), otherFailures.stream())
        .sorted()
        .toList();
  }

  /** For a command that has done its own work by now. */
  public void requireSent(String done) {
    if (!failures().isEmpty()) {
      throw GrainlineException.failed(done + "\n" + String.join("\n", failures()));
    }
  }

  /** Subscribers that go on get what they lack first, even what was changed behind our back. */
  private void resend(Bench bench, ModelNode model) {
    if (warehouse.project().exports(model).isEmpty()) {
      throw GrainlineException.invalid(
          "%s has no exports on this target\n  add exports: to %s"
              .formatted(model.name(), model.declared().path()));
    }
    if (warehouse.states().get(model.ref()).built().isEmpty()) {
      throw GrainlineException.invalid(
          model.name() + " has not been built\n  its first run sends the whole table");
    }
    ExportStore store = ExportedModel.among(warehouse, List.of(model)).get(0).store();
    boolean isWhole =
        Stream.concat(
                Stream.of(store.copy()),
                store.parts().stream().map(part -> store.table(part.slot())))
            .allMatch(bench.session()::exists);
    if (!isWhole || store.outbox().flatMap(Outbox::basis).isEmpty()) {
      bench.record(List.of(), store.note(Outbox::anew));
      return;
    }
    doubt(warehouse, bench, model);
    warehouse.project().units().stream()
        .filter(unit -> unit.contains(model.ref()))
        .forEach(unit -> queue(bench, ExportedModel.among(warehouse, unit.members())));
    requireSent("Nothing was sent again:");
    bench.record(List.of(), store.note(old -> old.withSubscribers(Set.of())));
  }

  /** Whether its model is no longer exported, or was pruned. One that is only disabled goes on. */
  private boolean isAbandoned(ExportStore store, Predicate<Ref> among) {
    Project project = warehouse.project();
    Ref owner = store.owner().orElse(store.identity());
    return store.isHeld()
        && (project.has(owner)
            ? among.test(owner) && !store.isExported()
            : store.owner().isEmpty());
  }

  private void queue(Bench bench, List<ExportedModel> unit) {
    if (unit.stream().anyMatch(model -> model.store().isBeingErased())) {
      return;
    }
    Optional<String> error = attempt(() -> new Capture(warehouse, bench).run(unit, true));
    for (ExportedModel model : unit) {
      boolean waits = !model.state().built().isEmpty() && !model.store().owed().isEmpty();
      error
          .or(
              () ->
                  Optional.of(
                          "its table waits to be built again\n  run it, and its changes are sent")
                      .filter(unused -> waits))
          .ifPresentOrElse(
              why -> otherFailures.add("cannot export " + model.model().name() + ": " + why),
              () -> ErasedChanges.settle(bench, model));
    }
  }

  private void sendAll(Bench bench, List<ExportedModel> unit) {
    deliveries(unit)
        .forEach(
            (target, delivery) -> {
              if (!delivery.senders().stream().allMatch(ExportStore::isHeld)) {
                otherFailures.add(
                    "cannot export to %s: a body of work has rows of a model that this run does not write\n  send it with: grainline export"
                        .formatted(target.name()));
              } else if (delivery.senders().stream().noneMatch(Exports::awaitsDeletions)) {
                send(bench, target, delivery);
              }
            });
  }

  /** What an erasure has withdrawn from a backlog must be made up for before that is sent. */
  private static boolean awaitsDeletions(ExportStore store) {
    return store.outbox().flatMap(Outbox::erasure).isPresent() && store.isBehind();
  }

  private Map<ExportTarget, Delivery> deliveries(List<ExportedModel> models) {
    Map<String, ExportTarget> targets = new LinkedHashMap<>();
    models.forEach(
        model -> model.targets().forEach(target -> targets.putIfAbsent(target.name(), target)));
    List<ExportStore> stores = models.stream().map(ExportedModel::store).toList();
    Map<ExportTarget, Delivery> deliveries = new LinkedHashMap<>();
    targets.values().stream()
        .filter(target -> !failuresByPlace.containsKey(target.name()))
        .forEach(target -> deliveries.put(target, new Delivery(warehouse, target, stores)));
    return deliveries;
  }

  private void send(Bench bench, ExportTarget target, Delivery delivery) {
    attempt(() -> delivery.send(bench).forEach((model, events) -> tell(model, events, target)))
        .ifPresent(error -> failuresByPlace.put(target.name(), error + QUEUED));
  }

  private void tell(String model, long events, ExportTarget target) {
    notes.accept(
        String.format(
            Locale.ROOT,
            "%s: sent %,d event%s to %s",
            model,
            events,
            events == 1 ? "" : "s",
            target.name()));
  }

  /** Gives the failure, unless it is one after which nothing more should be tried. */
  private static Optional<String> attempt(Runnable work) {
    try {
      work.run();
      return Optional.empty();
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      return Optional.of(error.getMessage());
    }
  }
}
