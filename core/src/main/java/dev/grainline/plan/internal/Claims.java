package dev.grainline.plan.internal;

import static java.util.stream.Collectors.toSet;

import dev.grainline.engine.internal.Claim;
import dev.grainline.ledger.States;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Demand;
import dev.grainline.plan.Request;
import dev.grainline.project.Project;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Works out what a run must hold of a target, before it has read the ledger. */
public final class Claims {
  private Claims() {}

  /**
   * The claim of a request. An environment has few models and one user, so its runs take all of it.
   *
   * @param isSelection false for a run of the whole project, which also tidies what has left it
   */
  public static Claim of(Project project, Request request, boolean isSelection) {
    if (project.places().isEnvironment() || !isSelection) {
      return Claim.everything(names(request.models()));
    }
    Set<Ref> asked = new HashSet<>(request.models());
    if (request instanceof Request.Backfill backfill && backfill.cascade()) {
      asked.addAll(project.graph().descendants(asked));
    }
    Demand demand =
        new Demand(
            project,
            request instanceof Request.Backfill backfill
                ? new Request.Backfill(asked, backfill.range(), false)
                : request,
            new States(Map.of()));
    Set<Ref> written = new HashSet<>();
    Set<Ref> brief = new HashSet<>();
    Set<Ref> read = new HashSet<>();
    for (Ref ref : project.graph().order()) {
      if (!demand.involves(ref)) {
        continue;
      }
      Node node = project.node(ref);
      node.edges().forEach(edge -> read.add(edge.input()));
      // Sources, and views of what the run does not build, are done with before it builds anything.
      boolean isBrief =
          ref.isSource()
              || (node.timing().form() == Timing.Form.VIEW
                  && project.graph().parents(ref).stream().noneMatch(written::contains));
      (isBrief ? brief : written).add(ref);
      node.declared()
          .settings()
          .find(ModelKeys.RENAMED_FROM)
          .map(Ref::model)
          .ifPresent((isBrief ? brief : written)::add);
    }
    read.addAll(brief);
    return new Claim(names(written), names(brief), names(read));
  }

  private static Set<String> names(Set<Ref> refs) {
    return refs.stream().map(Ref::toString).collect(toSet());
  }
}
