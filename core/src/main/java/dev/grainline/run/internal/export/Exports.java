package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.model.internal.ExportKeys;
import dev.grainline.project.Unit;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.Attempts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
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

  private final Warehouse warehouse;
  private final Consumer<String> notes;
  private final Map<String, String> failures = new ConcurrentHashMap<>();

  public Exports(Warehouse warehouse, Consumer<String> notes) {
    this.warehouse = warehouse;
    this.notes = notes;
  }

  /** Queues, as one body of work, what has changed in models that are published together. */
  public static void capture(Warehouse warehouse, Bench bench, List<ModelNode> models) {
    List<ExportedModel> exported = exported(warehouse, models);
    if (!exported.isEmpty()) {
      new Capture(warehouse, bench).run(exported, false);
    }
  }

  /** What is queued and not yet sent. */
  public static List<Backlog> backlog(Warehouse warehouse, Set<Ref> selected) {
    List<Backlog> backlog = new ArrayList<>();
    for (ExportedModel model :
        exported(
            warehouse,
            warehouse.project().models().stream()
                .filter(each -> selected.contains(each.ref()))
                .toList())) {
      for (ExportTarget target : model.targets()) {
        List<Outbox.Part> parts =
            model.stored().stream()
                .flatMap(outbox -> outbox.parts().stream())
                .filter(part -> part.owedTo().contains(target.name()))
                .toList();
        if (!parts.isEmpty()) {
          backlog.add(
              new Backlog(
                  model.model().ref(),
                  target.name(),
                  parts.size(),
                  parts.stream().mapToLong(Outbox.Part::rows).sum()));
        }
      }
    }
    return backlog;
  }

  /** Sends what is queued of a model, and has the next flush send its whole table again. */
  public void resend(ModelNode model) {
    ExportedModel exported = new ExportedModel(warehouse, model);
    if (exported.targets().isEmpty()) {
      throw GrainlineException.invalid(
          model.name() + " has no exports\n  add exports: to " + model.declared().path());
    }
    if (warehouse.states().get(model.ref()).built().isEmpty()) {
      throw GrainlineException.invalid(
          model.name() + " has not been built\n  its first run sends the whole table");
    }
    try (Bench bench = warehouse.bench(model.name())) {
      // Subscribers that go on need what is queued, unless someone has dropped it.
      if (exported.stored().stream()
          .flatMap(outbox -> outbox.parts().stream())
          .allMatch(part -> bench.session().exists(exported.table(part.slot())))) {
        flush(bench, List.of(model), true);
        requireSent("nothing was sent again");
      }
      bench.record(
          List.of(),
          exported.stored().map(outbox -> exported.note(outbox.anew())).stream().toList());
    }
  }

  /**
   * Queues and sends what some models that are published together owe.
   *
   * @param doubtsStale whether stale rows may have changed with no record, as after a kill
   */
  public void flush(Bench bench, List<ModelNode> models, boolean doubtsStale) {
    List<ExportedModel> exported = exported(warehouse, models);
    models.stream()
        .map(model -> new ExportedModel(warehouse, model))
        .filter(model -> model.stored().isPresent() && model.targets().isEmpty())
        .forEach(model -> forget(bench, model));
    if (exported.isEmpty()) {
      return;
    }
    new Capture(warehouse, bench).run(exported, doubtsStale);
    boolean hadParts =
        exported.stream()
            .anyMatch(
                model -> model.stored().filter(outbox -> !outbox.parts().isEmpty()).isPresent());
    bench.record(
        List.of(),
        exported.stream()
            .flatMap(
                model ->
                    model
                        .stored()
                        .filter(outbox -> !model.places().containsAll(outbox.subscribers()))
                        .map(outbox -> model.note(outbox.onlyFor(model.places())))
                        .stream())
            .toList());
    Map<String, ExportTarget> targets = new LinkedHashMap<>();
    exported.forEach(
        model -> model.targets().forEach(target -> targets.putIfAbsent(target.name(), target)));
    targets.values().stream()
        .filter(target -> !failures.containsKey(target.name()))
        .forEach(target -> send(bench, exported, target));
    if (hadParts) {
      exported.forEach(model -> dropSent(bench.session(), model));
    }
  }

  /** Does that for each of these models that the command holds. */
  public void flush(Predicate<Ref> among) {
    try (Bench bench = warehouse.bench("export")) {
      for (Unit unit : warehouse.project().units()) {
        if (unit.members().stream()
            .allMatch(model -> among.test(model.ref()) && warehouse.ledger().holds(model.ref()))) {
          flush(bench, unit.members(), true);
        }
      }
    }
  }

  /** Why some places did not get what they are owed, a line for each. */
  public List<String> failures() {
    return failures.values().stream().sorted().toList();
  }

  /** For a command that has done its own work by now. */
  public void requireSent(String done) {
    if (!failures.isEmpty()) {
      throw GrainlineException.failed(done + "\n" + String.join("\n", failures()));
    }
  }

  private void send(Bench bench, List<ExportedModel> models, ExportTarget target) {
    try {
      long events = new Delivery(warehouse, bench).send(models, target);
      if (events > 0) {
        notes.accept(
            String.format(
                Locale.ROOT,
                "%s: sent %,d event%s to %s",
                models.stream().map(model -> model.model().name()).collect(joining(", ")),
                events,
                events == 1 ? "" : "s",
                target.name()));
      }
    } catch (GrainlineException error) {
      if (Attempts.endsTheRun(error)) {
        throw error;
      }
      failures.put(
          target.name(),
          error.getMessage()
              + "\n  the table is published, and its changes are queued; the next run, or grainline export, sends them");
    }
  }

  private static void dropSent(Session session, ExportedModel model) {
    Set<String> needed =
        Stream.concat(
                Stream.of(model.copy()),
                model.stored().stream()
                    .flatMap(outbox -> outbox.parts().stream())
                    .map(part -> model.table(part.slot())))
            .map(table -> table.name().toLowerCase(Locale.ROOT))
            .collect(toSet());
    model.tables(session).stream()
        .filter(table -> !needed.contains(table.name().toLowerCase(Locale.ROOT)))
        .forEach(session::drop);
  }

  /**
   * A model that is no longer exported keeps no copy; if it is again, it starts with the whole
   * table.
   */
  private static void forget(Bench bench, ExportedModel model) {
    model.tables(bench.session()).forEach(bench.session()::drop);
    bench.record(
        List.of(),
        Stream.of(Outbox.KIND, Owed.KIND)
            .map(kind -> new Entry(kind, model.identity(), new JsonObject()))
            .toList());
  }

  private static List<ExportedModel> exported(Warehouse warehouse, List<ModelNode> models) {
    return models.stream()
        .filter(model -> model.declared().settings().has(ExportKeys.EXPORTS))
        .map(model -> new ExportedModel(warehouse, model))
        .filter(model -> !model.targets().isEmpty())
        .toList();
  }
}
