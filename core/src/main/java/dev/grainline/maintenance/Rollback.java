package dev.grainline.maintenance;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonObject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.engine.Storage;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.Update;
import dev.grainline.maintenance.internal.Erasures;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.ChainedRecipe;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Brings back a model's table as an earlier run left it. Whatever differs is marked stale first, in
 * the model and in its readers, so that a kill at any point can only cause rework.
 */
public final class Rollback {
  /**
   * What the next run has to do.
   *
   * @param missing the partitions that were first built after that run
   * @param stale the times that hold their earlier rows again
   * @param readers the models that were built from either
   * @param isEdited whether the model's files differ from what the restored table was made from
   */
  public record Report(
      IntervalSet missing, IntervalSet stale, List<Ref> readers, boolean isEdited) {}

  private final Warehouse warehouse;
  private final Bench bench;
  private final ModelNode model;
  private final String runId;

  private Rollback(Warehouse warehouse, Bench bench, ModelNode model, String runId) {
    this.warehouse = warehouse;
    this.bench = bench;
    this.model = model;
    this.runId = runId;
  }

  /**
   * Restores the last version that a run published.
   *
   * @throws GrainlineException if it cannot be done; nothing has then changed
   */
  public static Report to(Warehouse warehouse, ModelNode model, String runId) {
    Report report;
    try (Bench bench = warehouse.bench(model.name())) {
      report = new Rollback(warehouse, bench, model, runId).run();
    }
    Exports exports = new Exports(warehouse, sent -> {});
    exports.flush(model.ref()::equals);
    exports.requireSent(model.name() + " is as run " + runId + " left it, but:");
    return report;
  }

  private Report run() {
    Storage storage = bench.session().storage();
    if (!storage.keepsVersions()) {
      throw refusal(
          "the target "
              + warehouse.project().targetName()
              + " keeps no earlier versions of a table",
          "put the model's files and its input back as they were, and run: what differs is rebuilt");
    }
    List<String> disputes = new ArrayList<>();
    if (TableOwnership.confirm(warehouse, bench, disputes::add).contains(model.ref())) {
      throw GrainlineException.invalid(
          "cannot roll back " + model.name() + ": " + String.join("\n", disputes));
    }
    NodeState now = warehouse.states().get(model.ref());
    Published present =
        now.published().orElseThrow(() -> refusal("it has not been built", "run it first"));
    if (present.form() == Timing.Form.VIEW) {
      throw refusal("a view holds no rows", "roll back what it reads, or undo the edit and run");
    }
    List<Entry.Recorded> publishes = History.entries(warehouse, bench.session(), model);
    Entry.Recorded target = lastOfRun(publishes);
    NodeState then = target.state().orElseThrow(this::expired);
    Published earlier = asRestored(then.published().orElseThrow(), present);
    String version =
        History.text(target, History.VERSION)
            .filter(each -> storage.hasVersion(present.storage(), each))
            .orElseThrow(this::expired);
    refuseToUndoErasure(target);

    IntervalSet changed = changedSince(target, publishes, then, now);
    boolean isRedefined =
        !earlier.definition().equals(present.definition())
            || (!earlier.imprint().exact().isEmpty()
                && !earlier.imprint().exact().equals(present.imprint().exact()))
            || !earlier.shape().equals(present.shape());
    List<Update> readers =
        warehouse
            .states()
            .changing(
                model.ref(),
                isRedefined && !Edit.goesForward(model) ? IntervalSet.ALL : changed,
                warehouse.project().zone());
    // Until the restore is known to be done, the table may be of either definition.
    Published doubted =
        isRedefined && !Edit.goesForward(model) ? present.withDefinition("") : earlier;
    List<Update> before = new ArrayList<>(readers);
    // Rows that have expired since come back too, and stale is what has them dropped again.
    IntervalSet unexpired = now.expired().minus(then.expired());
    before.add(
        new Update(model.ref(), state -> state.touched(changed).staleAt(unexpired).with(doubted)));
    bench.record(before, List.of());

    storage.restore(present.storage(), version);
    IntervalSet missing = now.built().minus(then.built());
    tidyBeside(present, missing, isRedefined);

    IntervalSet marked = changed.union(then.stale()).union(now.stale());
    IntervalSet stale =
        marked
            .intersect(then.built().union(now.stale().intersect(Interval.UNDATED)))
            .union(
                model.recipe() instanceof ChainedRecipe
                    ? Edge.noted(marked, then.built())
                    : IntervalSet.EMPTY);
    NodeState restored =
        new NodeState(
            now.identity(),
            Optional.of(earlier),
            then.built(),
            stale,
            IntervalSet.EMPTY,
            then.expired(),
            then.open(),
            then.tests());
    bench.record(
        List.of(new Update(model.ref(), unused -> restored)),
        List.of(entry(target, changed, storage.version(present.storage()))));
    return new Report(
        missing,
        stale.intersect(then.built()),
        readers.stream().map(Update::ref).filter(warehouse.project()::has).sorted().toList(),
        Edit.of(model, warehouse.states()) != Edit.NONE);
  }

  private Entry.Recorded lastOfRun(List<Entry.Recorded> publishes) {
    return publishes.stream()
        .filter(publish -> publish.runId().equals(runId))
        .reduce((first, second) -> second)
        .orElseThrow(
            () ->
                refusal(
                    "no run \"" + runId + "\" published it",
                    "take a run from: grainline history " + model.name()));
  }

  /** The record of the earlier table, in the place and with the grants of the present one. */
  private Published asRestored(Published earlier, Published present) {
    if (!earlier.structure().equals(present.structure())) {
      throw refusal(
          "it was " + earlier.structure() + " then, and is now " + present.structure(),
          "undo that edit, and run");
    }
    if (!earlier.shape().equals(present.shape()) && hasRejects(present)) {
      throw refusal(
          "it had other columns then, which its table of rejects no longer has",
          "undo the edit that changed them, and run");
    }
    Published restored = earlier.at(present.table()).withGrants(present.grants());
    // Its inputs may have been renamed since.
    Published declared = Edit.published(model, present.table(), "", warehouse.states());
    return Edit.isMadeFrom(earlier, model, warehouse.states())
        ? restored.withEdges(declared.edges())
        : restored;
  }

  private void refuseToUndoErasure(Entry.Recorded target) {
    Erasures.since(warehouse, bench.session(), model.ref(), target.sequence())
        .ifPresent(
            erasure -> {
              throw refusal(
                  "that version may hold what run " + erasure + " erased",
                  "choose that run or a later one");
            });
  }

  /** The times at which the table may differ from what it was after a publish. */
  private IntervalSet changedSince(
      Entry.Recorded target, List<Entry.Recorded> publishes, NodeState then, NodeState now) {
    IntervalSet changed = now.stale().intersect(now.built());
    for (Entry.Recorded publish : publishes) {
      if (publish.sequence() > target.sequence()) {
        changed = changed.union(History.ranges(publish));
      }
    }
    if (model.calendar().isEmpty()) {
      // New data in a table restates none of its latest-state readers, and nor does old data.
      return changed.isEmpty() || !model.timing().isFromTimedData()
          ? changed
          : IntervalSet.of(Interval.from(model.timing().extent().start()));
    }
    changed = changed.union(now.built().minus(then.built())).union(then.built().minus(now.built()));
    return (model.recipe().isSequential() ? changed.onward() : changed)
        .intersect(now.built().union(then.built()));
  }

  /** Rejects are not versioned with their table; those of stale partitions go with the next run. */
  private void tidyBeside(Published table, IntervalSet missing, boolean isRedefined) {
    Session session = bench.session();
    if (!missing.isEmpty() && hasRejects(table)) {
      Column ds = TimeSql.dsColumn(model.timing().size().orElseThrow());
      session.execute(
          "DELETE FROM "
              + rejects(table).sql()
              + Sql.where(
                  missing.intervals().stream()
                      .map(range -> "(" + bench.context().time().within(ds, range) + ")")
                      .collect(joining(" OR "))));
    }
    // Of a table that goes forward, an attempt that was killed has recorded the old definition.
    if ((isRedefined || Edit.goesForward(model)) && table.form() == Timing.Form.CURRENT) {
      String versions = table.storage().sql();
      session.createView(
          table.table(), Versions.current(versions, session.describe("SELECT * FROM " + versions)));
    }
  }

  private Entry entry(Entry.Recorded target, IntervalSet changed, Optional<String> version) {
    JsonObject body = target.entry().body().deepCopy();
    body.add(History.RANGES, StateJson.write(changed));
    body.addProperty(
        History.PARTITIONS, model.calendar().map(calendar -> calendar.count(changed)).orElse(1L));
    body.addProperty(History.ROWS, 0);
    body.remove(History.PROMOTED);
    body.addProperty(History.RESTORED, runId);
    version.ifPresent(each -> body.addProperty(History.VERSION, each));
    return new Entry(Entry.PUBLISH, model.ref(), body);
  }

  private boolean hasRejects(Published table) {
    return RejectsNode.beside(table.table(), bench.session()).isPresent();
  }

  private static TableName rejects(Published table) {
    return table.table().withSuffix(RejectsNode.SUFFIX);
  }

  private GrainlineException expired() {
    return refusal(
        "the version of run " + runId + " is no longer kept",
        "choose a later run; maintain --keep says how long versions stay");
  }

  private GrainlineException refusal(String reason, String fix) {
    return GrainlineException.invalid(
        "cannot roll back " + model.name() + ": " + reason + "\n  nothing was changed; " + fix);
  }
}
