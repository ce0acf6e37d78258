package dev.grainline.plan.internal;

import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Change;
import dev.grainline.ledger.internal.change.ColumnMap;
import dev.grainline.ledger.internal.change.ColumnSet;
import dev.grainline.ledger.internal.change.Imprint;
import dev.grainline.ledger.internal.change.Readers;
import dev.grainline.ledger.internal.change.Reading;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Brings the imprints of unedited models up to date. One that is missing is taken from the project,
 * with nothing rebuilt. Where one no longer holds, the model is marked stale in the same write.
 */
public final class Imprints {
  private final Project project;
  private final States states;
  private final Function<Node, Optional<List<Column>>> stored;

  /** Binds models to the columns that {@code stored} gives, and only where it must. */
  public Imprints(Project project, States states, Function<Node, Optional<List<Column>>> stored) {
    this.stored = stored;
    this.project = project;
    this.states = states;
  }

  /** The updates for every source and model. */
  public List<Update> ofAll() {
    Imprints next = new Imprints(project, states.copy(), stored);
    List<Update> all = new ArrayList<>();
    Consumer<List<Update>> take =
        updates -> {
          next.states.apply(updates);
          all.addAll(updates);
        };
    for (Ref ref : project.graph().order()) {
      Node node = project.node(ref);
      if (states.isBorrowed(ref)) {
        continue;
      }
      take.accept(next.exactTests(node, ref));
      if (node instanceof ModelNode model) {
        take.accept(next.exactTests(model, States.rebuildOf(ref)));
        take.accept(next.exactDefinition(model, States.rebuildOf(ref)));
        take.accept(next.exactDefinition(model, ref));
        take.accept(next.afterInputs(model));
        take.accept(next.firstColumns(model));
      }
    }
    return all;
  }

  /** The updates for a model whose inputs may have been edited in this run. */
  public List<Update> afterInputs(ModelNode model) {
    List<Update> updates = new ArrayList<>(ofAssumptions(model));
    imprint(model.ref())
        .columns()
        .filter(map -> !map.inputShapes().equals(ColumnUse.inputShapes(model, states)))
        .filter(unused -> isUnedited(model))
        .ifPresent(map -> updates.addAll(rebind(model, map)));
    return updates;
  }

  /** Restates a model if its query takes something else from its inputs' declarations. */
  List<Update> ofAssumptions(ModelNode model) {
    Imprint imprint = imprint(model.ref());
    if (imprint.exact().isEmpty()) {
      return List.of();
    }
    String assumed = Assumptions.of(model);
    List<Ref> inputs = ColumnUse.inputs(model);
    return !assumed.equals(imprint.assumed())
            && isUnedited(model)
            && inputs.stream().allMatch(input -> isUnedited((ModelNode) project.node(input)))
        ? List.of(restated(model, inputs), change(model.ref(), old -> old.assuming(assumed)))
        : List.of();
  }

  private List<Update> firstColumns(ModelNode model) {
    Imprint imprint = imprint(model.ref());
    boolean isAlone =
        ColumnUse.inputs(model).isEmpty() && project.graph().children(model.ref()).isEmpty();
    if (isAlone
        || imprint.exact().isEmpty()
        || imprint.columns().isPresent()
        || !isUnedited(model)) {
      return List.of();
    }
    Optional<ColumnMap> map =
        ColumnUse.asStored(project, states, model, stored).map(ColumnUse::map);
    return map.isEmpty() ? List.of() : List.of(change(model.ref(), old -> old.with(map)));
  }

  /**
   * An input has gained, lost or moved a column, and the model was marked only if it read that one.
   * It may read it now: through a star, or by a name that meant something else.
   */
  private List<Update> rebind(ModelNode model, ColumnMap before) {
    Optional<ColumnUse> use = ColumnUse.asStored(project, states, model, stored);
    Optional<ColumnMap> now = use.map(ColumnUse::map);
    Map<String, String> shapes = ColumnUse.inputShapes(model, states);
    List<Ref> others = new ArrayList<>();
    for (Ref input : ColumnUse.inputs(model)) {
      String identity = states.identity(input).name();
      Reading was = before.reading(identity);
      if (!Objects.equals(shapes.get(identity), before.inputShapes().get(identity))
          && !was.always().isAll()
          && !Edit.goesForward((ModelNode) project.node(input))
          && use.map(each -> each.readsOtherwise(input, was)).orElse(true)) {
        others.add(input);
      }
    }
    List<Update> updates = new ArrayList<>(List.of(change(model.ref(), old -> old.with(now))));
    if (others.isEmpty()) {
      return updates;
    }
    if (model.timing().form() != Timing.Form.VIEW || model.isRetimed()) {
      updates.add(restated(model, others));
      return updates;
    }
    ColumnSet changed = now.map(before::changedIn).orElse(ColumnSet.ALL);
    updates.add(new Update(model.ref(), state -> state.passedOn(IntervalSet.ALL)));
    updates.addAll(
        new Readers(states, model.ref(), project.zone())
            .marks(Change.of(IntervalSet.ALL, changed, IntervalSet.EMPTY)));
    return updates;
  }

  private List<Update> exactTests(Node node, Ref key) {
    String passed = states.get(key).tests();
    if (passed.isEmpty() || Definitions.isExact(passed)) {
      return List.of();
    }
    String tests = Definitions.tests(node);
    return Definitions.isExact(tests) && tests.startsWith(passed)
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
  private Update restated(ModelNode model, List<Ref> inputs) {
    NodeState state = states.get(model.ref());
    IntervalSet stale =
        inputs.stream()
            .map(input -> state.affectedBy(input, IntervalSet.ALL, project.zone()))
            .reduce(IntervalSet.EMPTY, IntervalSet::union);
    return new Update(model.ref(), current -> current.staleAt(stale));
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
