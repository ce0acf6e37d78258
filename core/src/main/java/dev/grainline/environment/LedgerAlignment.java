package dev.grainline.environment;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Trail;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Brings an environment's ledger in line with the project and with production, before a run. What
 * is marked or forgotten is recorded before the new {@link EnvironmentRecord}, so a kill only
 * repeats the work.
 */
final class LedgerAlignment {
  private final Warehouse warehouse;
  private final Project project;
  private final Bench bench;
  private final Optional<EnvironmentRecord> before;
  private final EnvironmentRecord now;
  private final boolean isWritten;

  /** With {@code isWritten} false, only the ledger's copy in memory changes. */
  LedgerAlignment(
      Warehouse warehouse,
      Bench bench,
      Optional<EnvironmentRecord> before,
      EnvironmentRecord now,
      boolean isWritten) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.bench = bench;
    this.before = before;
    this.now = now;
    this.isWritten = isWritten;
  }

  void run(States production) {
    before.ifPresent(this::markChanges);
    if (isResampled()) {
      // Their tests have seen only the other sample.
      apply(
          now.own().stream()
              .filter(Ref::isSource)
              .map(ref -> new Update(ref, state -> state.withTests("")))
              .toList());
    }
    warehouse.states().all().forEach(this::discardIfUnwanted);
    if (isWritten && !before.equals(Optional.of(now))) {
      now.own().stream()
          .filter(
              ref ->
                  before.filter(memo -> memo.own().contains(ref)).isEmpty()
                      || (isResampled() && !ref.isSource()))
          .forEach(ref -> copyCaptures(project.node(ref), production));
      bench.record(List.of(), List.of(now.entry()));
    }
  }

  private boolean isResampled() {
    return before.filter(memo -> !memo.sample().equals(now.sample())).isPresent();
  }

  /** Marks what production has changed since, and gives those times of each source and model. */
  Map<Ref, IntervalSet> markChanges(EnvironmentRecord last) {
    Map<Ref, IntervalSet> all = new HashMap<>();
    Optional<Map<Ref, IntervalSet>> trail =
        Trail.changes(
            bench.session(), project.places().production(), last.position(), now.position());
    List<Update> updates = new ArrayList<>();
    for (Ref ref : project.graph().order()) {
      IntervalSet changed =
          trail
              .map(changes -> changes.getOrDefault(ref, IntervalSet.EMPTY))
              .orElse(IntervalSet.ALL);
      if (!changed.isEmpty()) {
        changed = changed.union(last.unsettled().getOrDefault(ref, IntervalSet.EMPTY));
      }
      all.put(ref, changed);
      Node node = project.node(ref);
      boolean isOwn = now.own().contains(ref);
      LocalDateTime floor = now.floors().get(ref);
      if (isOwn != last.own().contains(ref) || !Objects.equals(floor, last.floors().get(ref))) {
        updates.addAll(warehouse.states().changing(ref, IntervalSet.ALL, project.zone()));
      } else if (!isOwn && !changed.isEmpty()) {
        // Only production's run knew at which of its own times a re-timed view or table changed.
        boolean isUnplaced =
            node instanceof ModelNode model && model.isRetimed() && model.calendar().isEmpty();
        updates.addAll(
            warehouse
                .states()
                .changing(ref, isUnplaced ? IntervalSet.ALL : changed, project.zone()));
      } else if (floor != null
          && ((ModelNode) node).recipe().isSequential()
          && changed.overlaps(IntervalSet.of(Interval.until(floor)))) {
        updates.add(new Update(ref, state -> state.staleAt(state.built())));
      }
    }
    apply(updates);
    return all;
  }

  /**
   * Drops what is production's again, has left the project, or was built from another partition on.
   */
  private void discardIfUnwanted(Ref key, NodeState state) {
    Ref ref =
        now.own().stream()
            .filter(own -> !own.isSource() && States.rebuildOf(own).equals(key))
            .findFirst()
            .orElse(key);
    boolean hasSameFloor =
        before
            .filter(memo -> Objects.equals(memo.floors().get(ref), now.floors().get(ref)))
            .isPresent();
    // What was built of other entities, or seeded with them, is no start for this sample.
    boolean hasSameSample =
        key.isSource() || before.filter(memo -> memo.sample().equals(now.sample())).isPresent();
    if (now.own().contains(ref) && hasSameFloor && hasSameSample) {
      return;
    }
    if (isWritten) {
      state.published().stream()
          .flatMap(
              published ->
                  Stream.concat(
                      Stream.of(published.table(), published.storage()),
                      RejectsNode.beside(published.table(), bench.session()).stream()))
          .distinct()
          .filter(table -> table.schema().equals(project.places().schema()))
          .forEach(bench.session()::drop);
    }
    apply(List.of(Update.forget(key)));
  }

  /**
   * What production captured or observed cannot be had again, so the environment starts from a
   * copy.
   */
  private void copyCaptures(Node node, States production) {
    Places own = project.places();
    if (node instanceof ModelNode model && model.observed().isPresent()) {
      TableName observations = bench.internal("observed", model.ref());
      if (isResampled()) {
        bench.session().drop(observations);
      }
      copy(
          own.production().internal("observed", production.identity(model.ref())),
          observations,
          (table, columns) ->
              now.sample()
                  .map(
                      sample ->
                          Samples.ofObserved(
                              project, production, bench.dialect(), sample, model, table, columns))
                  .orElse(table));
    } else if (node instanceof SourceNode
        && node.declared().settings().has(SourceKeys.UPDATED_AT)) {
      copy(
          own.production().internal("log", node.ref()),
          own.internal("log", node.ref()),
          (table, columns) -> table);
    }
  }

  /** Copies the rows that {@code kept} gives of a table with some columns. */
  private void copy(TableName from, TableName to, BiFunction<String, List<Column>, String> kept) {
    Session session = bench.session();
    session
        .columns(from)
        .ifPresent(
            columns -> {
              try (Publication publication = session.begin()) {
                publication.stage(
                    new Write(
                        to,
                        columns,
                        Layout.PLAIN,
                        new Write.Whole(),
                        List.of(
                            "SELECT * FROM " + kept.apply(from.sql(), columns) + " AS captured")));
                publication.publish();
                publication.commit();
              }
            });
  }

  private void apply(List<Update> updates) {
    if (isWritten) {
      bench.record(updates, List.of());
    } else {
      warehouse.states().apply(updates);
    }
  }
}
