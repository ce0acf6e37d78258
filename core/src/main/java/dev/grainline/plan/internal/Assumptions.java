package dev.grainline.plan.internal;

import dev.grainline.additivity.Combination;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.internal.history.HistoryFeed;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.project.Definitions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a model's rows depend on that neither its definition nor its inputs' rows show. */
public final class Assumptions {
  private Assumptions() {}

  /**
   * A hash of what its query takes from the declarations of other models. An edit of those may
   * leave their rows as they were, and still change this model's.
   */
  public static String of(ModelNode model) {
    List<String> lines = new ArrayList<>();
    for (Input input : model.recipe().inputs()) {
      for (Node node : input.nodes()) {
        if (node instanceof ModelNode other) {
          lines.add(placing(other));
        }
      }
      if (model.recipe().isEntityHistory()) {
        input.origin().ifPresent(origin -> lines.add(passedFrom(origin)));
      }
    }
    for (Combination combination : model.recipe().combinations()) {
      lines.add(Definitions.text(combination));
    }
    return Definitions.hash(lines.toString());
  }

  /** Whether a table that is built from these inputs now lacks no row that has expired. */
  public static boolean haveAllRows(List<Edge> inputs, States states) {
    Set<Ref> seen = new HashSet<>();
    for (Deque<Edge> open = new ArrayDeque<>(inputs); !open.isEmpty(); ) {
      Ref input = open.pop().input();
      NodeState state = states.get(input);
      Optional<Published> table = state.published();
      Timing.Form form = table.map(Published::form).orElse(Timing.Form.SOURCE);
      if (!state.expired().isEmpty()
          || (form == Timing.Form.TABLE && !table.orElseThrow().imprint().hasAllRows())) {
        return false;
      }
      if (form == Timing.Form.VIEW && seen.add(input)) {
        open.addAll(table.orElseThrow().edges());
      }
    }
    return true;
  }

  /** How a reader finds the rows of a time, or of a key. */
  private static String placing(ModelNode input) {
    Timing timing = input.timing();
    return String.join(
        " ",
        timing.time().orElse(""),
        timing.size().map(Enum::name).orElse(""),
        input.declared().settings().find(HistoryFeed.FEED).map(Enum::name).orElse(""));
  }

  /**
   * A history leaves out the columns that a source took from its paths, unless a select hides it.
   */
  private static String passedFrom(Node origin) {
    Optional<Node> next = Optional.of(origin);
    while (next.isPresent() && next.get() instanceof ModelNode model) {
      next =
          model.declared().find(ModelKeys.SELECT).isPresent()
              ? Optional.empty()
              : model.recipe().inputs().stream().findFirst().flatMap(Input::origin);
    }
    return next.filter(SourceNode.class::isInstance).map(Node::name).orElse("");
  }
}
