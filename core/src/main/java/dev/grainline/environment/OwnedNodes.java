package dev.grainline.environment;

import static java.util.stream.Collectors.toSet;

import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.project.Unit;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Which sources and models an environment builds for itself.
 *
 * @param production production's ledger, as it will be once renamed models have taken their names
 * @param own those that differ from what production was built from, and all that is computed from
 *     or published with them
 */
record OwnedNodes(States production, Set<Ref> own) {
  static OwnedNodes of(
      Project project,
      States production,
      Predicate<Source> differs,
      Optional<EntitySample> sample) {
    Set<Ref> sampled = sampled(project, sample);
    Set<Ref> own = new HashSet<>();
    project.sources().stream()
        .filter(source -> differs.test(source.declared()))
        .forEach(source -> own.add(source.ref()));
    for (Unit unit : project.units()) {
      boolean isChanged =
          unit.members().stream()
              .anyMatch(
                  model ->
                      Edit.of(model, production) != Edit.NONE
                          || project.graph().parents(model.ref()).stream()
                              .anyMatch(
                                  parent -> own.contains(parent) || sampled.contains(parent)));
      if (isChanged) {
        unit.members().forEach(model -> own.add(model.ref()));
      }
    }
    return new OwnedNodes(production, own);
  }

  /** The sources of which a sample has only some rows. */
  static Set<Ref> sampled(Project project, Optional<EntitySample> sample) {
    return project.sources().stream()
        .filter(
            source ->
                sample.filter(share -> !share.columnsOf(source.declared()).isEmpty()).isPresent())
        .map(SourceNode::ref)
        .collect(toSet());
  }

  Map<Ref, NodeState> borrowed(Project project) {
    return project.graph().order().stream()
        .filter(ref -> !own.contains(ref))
        .collect(Collectors.toMap(ref -> ref, production::get));
  }
}
