package dev.grainline.erase;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Request;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.RunReport;
import dev.grainline.run.Runner;
import dev.grainline.run.Warehouse;
import dev.grainline.time.IntervalSet;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Computes again what an erasure made stale, and nothing that is new. */
final class Restatement {
  private final Warehouse warehouse;
  private final Project project;
  private final RunListener listener;
  private final States before;

  /** Notes what is stale already, so it is made before anything is marked. */
  Restatement(Warehouse warehouse, RunListener listener, String entity, Session session) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.listener = listener;
    this.before = warehouse.states().copy();
    overlookEarlierAttempts(entity, session);
  }

  /**
   * What an erasure marked before it was killed is no reason to restate history that goes forward.
   */
  private void overlookEarlierAttempts(String entity, Session session) {
    List<Ref> stale =
        project.models().stream()
            .filter(Edit::goesForward)
            .map(model -> withUpstream(model.ref()))
            .filter(
                refs -> refs.stream().anyMatch(ref -> !stale(project.node(ref), before).isEmpty()))
            .flatMap(List::stream)
            .distinct()
            .toList();
    if (stale.isEmpty()) {
      return;
    }
    Set<String> attempts =
        warehouse.ledger().entries(session, Entry.ERASE, Optional.empty()).stream()
            .filter(each -> each.entry().body().get(Eraser.ENTITY).getAsString().equals(entity))
            .map(Entry.Recorded::runId)
            .collect(Collectors.toSet());
    for (Ref ref : attempts.isEmpty() ? List.<Ref>of() : stale) {
      warehouse
          .ledger()
          .stateApartFrom(session, ref, attempts)
          .ifPresent(state -> before.apply(List.of(new Update(ref, unused -> state))));
    }
  }

  private List<Ref> withUpstream(Ref model) {
    return Stream.concat(Stream.of(model), project.graph().ancestors(List.of(model)).stream())
        .filter(ref -> !ref.isSource())
        .toList();
  }

  /**
   * Restates the models, and gives those that are still stale.
   *
   * @param isExact whether deleting its rows left a model as it should be
   */
  List<Ref> run(Set<Ref> models, Predicate<ModelNode> isExact) {
    for (ModelNode model : project.models()) {
      if (models.contains(model.ref()) && Edit.goesForward(model) && isExact.test(model)) {
        spare(model, models);
      }
    }
    restate(models);
    return staleAmong(models);
  }

  /** Restates what these files can of an environment, and says what keeps the entity's share. */
  Optional<String> runInEnvironment(Set<Ref> models, Predicate<ModelNode> isExact) {
    run(
        project.models().stream()
            .filter(model -> isPossibleInEnvironment(model, warehouse))
            .map(ModelNode::ref)
            .filter(models::contains)
            .collect(Collectors.toSet()),
        isExact);
    String name = project.places().environmentName();
    List<String> stale = staleAmong(models).stream().map(Ref::name).toList();
    return stale.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%s, in the environment %s: they may still count the entity; restate them with: grainline run --env %s"
                .formatted(String.join(", ", stale), name, name));
  }

  /** Only a run of an environment lines it up with other files, or seeds what starts late. */
  static boolean isPossibleInEnvironment(ModelNode model, Warehouse environment) {
    States states = environment.states();
    return Edit.of(model, states) == Edit.NONE
        && states.loan().floors().isEmpty()
        && Edit.renames(environment.project(), states).isEmpty();
  }

  private List<Ref> staleAmong(Set<Ref> models) {
    return project.models().stream()
        .filter(
            model -> models.contains(model.ref()) && !stale(model, warehouse.states()).isEmpty())
        .map(ModelNode::ref)
        .toList();
  }

  /** History of earlier definitions stays as it is, unless something else had made it stale. */
  private void spare(ModelNode model, Set<Ref> models) {
    Set<Ref> upstream = new HashSet<>(project.graph().ancestors(List.of(model.ref())));
    if (upstream.stream()
        .anyMatch(ref -> !ref.isSource() && !stale(project.node(ref), before).isEmpty())) {
      return;
    }
    upstream.retainAll(models);
    restate(upstream);
    IntervalSet earlier = before.get(model.ref()).stale().union(IntervalSet.UNDATED);
    try (Bench bench = warehouse.bench("erase")) {
      bench.record(new Update(model.ref(), state -> state.settled(state.stale().minus(earlier))));
    }
  }

  /** An erasure does not apply edits that are waiting for a run. */
  private void restate(Set<Ref> models) {
    Set<Ref> unedited =
        project.units().stream()
            .filter(
                unit ->
                    unit.members().stream()
                        .allMatch(member -> Edit.of(member, warehouse.states()) == Edit.NONE))
            .flatMap(unit -> unit.members().stream())
            .map(ModelNode::ref)
            .filter(models::contains)
            .collect(Collectors.toSet());
    if (unedited.isEmpty()) {
      return;
    }
    RunReport report =
        new Runner(warehouse, listener, 1).run(new Request.Restate(unedited), Duration.ZERO);
    if (report.outcome() == Outcome.CANCELLED || report.outcome() == Outcome.LOCKED) {
      throw new GrainlineException(
          report.outcome(), "the erasure is not finished: repeat the command");
    }
  }

  private static IntervalSet stale(Node model, States states) {
    NodeState state = states.get(model.ref());
    return state.stale().intersect(state.built()).minus(state.expired());
  }
}
