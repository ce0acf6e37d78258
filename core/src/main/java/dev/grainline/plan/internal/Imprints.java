package dev.grainline.plan.internal;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Brings the imprints of unedited models up to date. One that is missing is taken from the project,
 * with nothing rebuilt. Where one no longer holds, the model is marked stale in the same write.
 */
public final class Imprints {
  private final Project project;
  private final States states;

  public Imprints(Project project, States states) {
    this.project = project;
    this.states = states;
  }

  /** The updates for every source and model. */
  public List<Update> ofAll() {
    States after = states.copy();
    Imprints next = new Imprints(project, after);
    List<Update> all = new ArrayList<>();
    for (Ref ref : project.graph().order()) {
      if (!states.isBorrowed(ref)) {
        List<Update> own = next.of(project.node(ref));
        after.apply(own);
        all.addAll(own);
      }
    }
    return all;
  }

  /** The updates for a model whose inputs may have been edited in this run. */
  public List<Update> afterInputs(ModelNode model) {
    List<Update> updates = new ArrayList<>();
    Imprint imprint = imprint(model.ref());
    if (imprint.exact().isEmpty()) {
      return updates;
    }
    String assumed = Assumptions.of(model);
    if (!assumed.equals(imprint.assumed())
        && isUnedited(model)
        && inputs(model).stream().allMatch(this::isUnedited)) {
      updates.add(restated(model, inputs(model)));
      updates.add(change(model.ref(), old -> old.assuming(assumed)));
    }
    return updates;
  }

  private List<Update> of(Node node) {
    List<Update> updates = new ArrayList<>(exactTests(node, node.ref()));
    if (node instanceof ModelNode model) {
      Ref replacement = States.rebuildOf(model.ref());
      updates.addAll(exactTests(model, replacement));
      updates.addAll(exactDefinition(model, model.ref()));
      updates.addAll(exactDefinition(model, replacement));
      updates.addAll(afterInputs(model));
    }
    return updates;
  }

  private List<Update> exactTests(Node node, Ref key) {
    String stored = states.get(key).tests();
    if (stored.isEmpty() || Definitions.isExact(stored)) {
      return List.of();
    }
    String tests = Definitions.tests(node);
    return Definitions.isExact(tests) && tests.startsWith(stored)
        ? List.of(new Update(key, state -> state.withTests(tests)))
        : List.of();
  }

  private List<Update> exactDefinition(ModelNode model, Ref key) {
    NodeState state = states.get(key);
    return state
        .published()
        .filter(table -> table.imprint().exact().isEmpty() && Edit.isMadeFrom(table, model, states))
        .map(
            table -> {
              Imprint now = Edit.published(model, table.table(), "", states).imprint();
              Imprint adopted =
                  new Imprint(
                      now.exact(),
                      now.assumed(),
                      now.hasAllRows() && state.stale().isEmpty(),
                      Optional.empty());
              return change(key, old -> adopted);
            })
        .stream()
        .toList();
  }

  /** Marks a model as if all of some inputs had changed. */
  private Update restated(ModelNode model, List<ModelNode> inputs) {
    NodeState state = states.get(model.ref());
    IntervalSet stale =
        inputs.stream()
            .map(input -> state.affectedBy(input.ref(), IntervalSet.ALL, project.zone()))
            .reduce(IntervalSet.EMPTY, IntervalSet::union);
    return new Update(model.ref(), current -> current.staleAt(stale));
  }

  private List<ModelNode> inputs(ModelNode model) {
    return model.edges().stream()
        .filter(edge -> edge.mode() != Edge.Mode.TESTED && !edge.input().isSource())
        .map(Edge::input)
        .distinct()
        .map(input -> (ModelNode) project.node(input))
        .toList();
  }

  private boolean isUnedited(ModelNode model) {
    return Edit.of(model, states) == Edit.NONE;
  }

  private Imprint imprint(Ref key) {
    return states.get(key).published().map(Published::imprint).orElse(Imprint.NONE);
  }

  private static Update change(Ref key, UnaryOperator<Imprint> change) {
    return new Update(
        key, state -> state.change(table -> table.with(change.apply(table.imprint()))));
  }
}
