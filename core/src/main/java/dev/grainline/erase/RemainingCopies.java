package dev.grainline.erase;

import dev.grainline.config.Settings;
import dev.grainline.engine.Session;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ledger.NodeState;
import dev.grainline.lineage.internal.KeyColumns;
import dev.grainline.maintenance.internal.Tags;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Availability;
import dev.grainline.plan.Planner;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Says where an entity may still be after an erasure, and what to do about each place. */
final class RemainingCopies {
  private final Warehouse warehouse;
  private final Project project;
  private final KeyColumns keyColumns;
  private final List<String> notes = new ArrayList<>();

  private RemainingCopies(Warehouse warehouse, KeyColumns keyColumns) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.keyColumns = keyColumns;
  }

  /**
   * The notes.
   *
   * @param declaring the sources and models that declare the entity
   * @param affected those, and all that is built from them
   */
  static List<String> of(
      Warehouse warehouse,
      Session session,
      KeyColumns keyColumns,
      Set<Ref> declaring,
      Set<Ref> affected,
      Function<Node, Optional<List<Column>>> stored) {
    RemainingCopies unreached = new RemainingCopies(warehouse, keyColumns);
    unreached.sources(declaring, stored);
    unreached.models(affected, stored);
    unreached.observations(affected, session);
    unreached.leftovers(session);
    return unreached.notes;
  }

  private void sources(Set<Ref> declaring, Function<Node, Optional<List<Column>>> stored) {
    List<String> names =
        declaring.stream()
            .flatMap(ref -> keyColumns.of(ref).keySet().stream())
            .filter(name -> !name.equalsIgnoreCase("id"))
            .toList();
    Set<Ref> upstream = project.graph().ancestors(declaring);
    for (SourceNode source : project.sources()) {
      Settings settings = source.declared().settings();
      if (declaring.contains(source.ref())) {
        notes.add(
            settings
                    .find(SourceKeys.PATH)
                    .map(path -> "your files " + path)
                    .or(() -> settings.find(SourceKeys.TABLE).map(table -> "your table " + table))
                    .orElseGet(() -> "the tables that " + source.ref() + " queries")
                + ": left unchanged; the entity is no longer read from there");
      } else if (upstream.contains(source.ref())
          || stored.apply(source).orElse(List.of()).stream()
              .anyMatch(column -> column.isAmong(names))) {
        notes.add(
            source.ref()
                + ": it may hold the key, and declares no column with this entity; declare one, and erase again");
      }
    }
  }

  private void models(Set<Ref> affected, Function<Node, Optional<List<Column>>> stored) {
    Planner planner =
        new Planner(
            project,
            new Availability(project, warehouse.states(), (source, size) -> IntervalSet.ALL),
            warehouse.now());
    for (Ref ref : project.graph().order()) {
      Node node = project.node(ref);
      keyColumns
          .of(ref)
          .forEach(
              (name, role) ->
                  stored
                      .apply(node)
                      .flatMap(columns -> Column.find(columns, name))
                      .filter(
                          column ->
                              role == KeyColumns.Role.OWNER && !HashedKeys.fits(column.type()))
                      .ifPresent(
                          column ->
                              notes.add(
                                  ref
                                      + ": its column "
                                      + column
                                      + " is no number or text, so no key is found in it")));
      if (node instanceof ModelNode model
          && affected.contains(ref)
          && model.calendar().isPresent()
          && !keyColumns.of(ref).containsValue(KeyColumns.Role.OWNER)) {
        history(model, planner, affected);
      }
    }
  }

  /** Rows that name no entity can lose one only by being computed again. */
  private void history(ModelNode model, Planner planner, Set<Ref> affected) {
    NodeState state = warehouse.states().get(model.ref());
    IntervalSet lost =
        planner
            .irreplaceable(new Unit(List.of(model)), List.of(state))
            .intersect(state.built())
            .minus(state.expired());
    if (!lost.isEmpty()) {
      notes.add(
          "%s, %s: its input has expired, so what it took from the entity stays; if a column of it holds the key, declare that column's entity, and erase again"
              .formatted(model.name(), model.calendar().orElseThrow().describe(lost)));
    }

    for (Edge edge : model.edges()) {
      if (edge.mode() == Edge.Mode.WHOLE
          && !state.built().isEmpty()
          && affected.contains(edge.input())
          && !KeyFinder.isLookup(project, project.node(edge.input()))) {
        notes.add(
            "%s: it keeps what it read of the latest state of %s; to restate it from the present state, backfill it"
                .formatted(model.name(), edge.input()));
      }
    }
  }

  /**
   * An observation cannot be taken again, so only a column with the key can find the entity in it.
   */
  private void observations(Set<Ref> affected, Session session) {
    for (ModelNode model : project.models()) {
      if (affected.contains(model.ref()) && model.observed().isPresent()) {
        Set<String> traced = keyColumns.observed(model).keySet();
        session
            .columns(
                project.places().internal("observed", warehouse.states().identity(model.ref())))
            .filter(columns -> columns.stream().noneMatch(column -> traced.contains(column.name())))
            .ifPresent(
                unused ->
                    notes.add(
                        model.name()
                            + ": what it observed stays, since no column of that is known to hold the key; if one does, declare that column's entity, and erase again"));
      }
    }
  }

  private void leftovers(Session session) {
    if (session.storage().keepsVersions()) {
      notes.add(
          "earlier snapshots of every table, and orphan files of the last day; remove them now with: grainline maintain --keep 0 -t "
              + project.targetName());
    }

    Tags.all(warehouse.ledger())
        .keySet()
        .forEach(
            tag ->
                notes.add(
                    "the snapshots of the tag "
                        + tag
                        + ", which maintain keeps; first run: grainline tag --drop "
                        + tag));
    session.storage().remains().ifPresent(notes::add);
    notes.add("other targets, saved profiles and reports, and any copy or backup of this one");
  }
}
