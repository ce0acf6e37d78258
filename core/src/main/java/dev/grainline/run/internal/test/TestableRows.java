package dev.grainline.run.internal.test;

import dev.grainline.check.Check;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.plan.Availability;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which published rows a test can be applied to. */
public final class TestableRows {
  private TestableRows() {}

  /**
   * Nothing if something that it reads has not been built; else the times that all of them have.
   */
  public static IntervalSet times(
      Node node, Check check, States states, Availability availability) {
    List<Ref> cut =
        check.templates().stream()
            .flatMap(sql -> sql.holes().stream())
            .flatMap(hole -> hole.ref().stream())
            .map(RejectsNode::owner)
            .toList();
    boolean areAllBuilt =
        Stream.of(
                Stream.of(node.ref()),
                cut.stream(),
                check.references().stream().map(reference -> RejectsNode.owner(reference.ref())))
            .flatMap(refs -> refs)
            .allMatch(
                ref ->
                    ref.isSource()
                        ? !states.get(ref).equals(NodeState.unbuilt(ref.name()))
                        : states.get(ref).published().isPresent());
    if (!areAllBuilt || node.calendar().isEmpty()) {
      return areAllBuilt ? IntervalSet.ALL : IntervalSet.EMPTY;
    }
    NodeState state = states.get(node.ref());
    IntervalSet times = state.built().minus(state.expired());
    for (Ref other : cut) {
      times =
          other.equals(node.ref())
              ? times
              : times.minus(availability.notReady(other, Optional.empty()));
    }
    return node.calendar().get().within(times);
  }
}
