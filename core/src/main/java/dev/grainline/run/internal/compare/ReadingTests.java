package dev.grainline.run.internal.compare;

import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The tests of other models and sources that read a model, or what is built from it. */
public final class ReadingTests {
  private ReadingTests() {}

  /** Has them run again, after an edit of the model. */
  public static List<Update> ofAll(Warehouse warehouse, ModelNode model) {
    return again(warehouse, model, warehouse.project().graph().order());
  }

  /** Has those of its readers run again, as they would if the readers were rebuilt. */
  static List<Update> ofReaders(Warehouse warehouse, ModelNode model) {
    return again(warehouse, model, warehouse.project().graph().descendants(List.of(model.ref())));
  }

  private static List<Update> again(Warehouse warehouse, ModelNode model, Collection<Ref> owners) {
    Project project = warehouse.project();
    States states = warehouse.states();
    Set<Ref> reached = new HashSet<>(project.graph().descendants(List.of(model.ref())));
    reached.add(model.ref());
    return owners.stream()
        .filter(owner -> !owner.equals(model.ref()) && !states.isBorrowed(owner))
        .filter(owner -> !states.get(owner).tests().isEmpty())
        .filter(
            owner ->
                project.node(owner).edges().stream()
                    .anyMatch(
                        edge -> edge.mode() == Edge.Mode.TESTED && reached.contains(edge.input())))
        .map(owner -> new Update(owner, state -> state.withTests("")))
        .toList();
  }
}
