package dev.grainline.alert;

import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One thing that went wrong in a run, in words that hold no row data.
 *
 * @param heldUp the models downstream that could not be built
 */
record Incident(Optional<String> owner, String what, List<String> heldUp) {
  static List<Incident> of(Project project, RunReport report) {
    Set<Ref> blocked =
        report.models().stream()
            .filter(model -> model.status() == ModelResult.Status.BLOCKED)
            .map(model -> Ref.model(model.name()))
            .collect(Collectors.toSet());
    List<Incident> incidents = new ArrayList<>();
    for (String problem : report.problems()) {
      Optional<SourceNode> source =
          project.sources().stream()
              .filter(each -> problem.startsWith(each.ref() + ": "))
              .findFirst();
      // An engine's own words may quote anything.
      String general =
          problem.startsWith("the run stopped") ? "the run stopped before its end" : problem;
      incidents.add(
          source
              .map(each -> of(project, each, problem, blocked))
              .orElse(new Incident(Optional.empty(), general, List.of())));
    }
    for (ModelResult model : report.models()) {
      if (model.status() == ModelResult.Status.FAILED) {
        String what = model.name() + ": " + String.join("; ", model.problems());
        incidents.add(of(project, project.node(Ref.model(model.name())), what, blocked));
      }
    }
    return incidents;
  }

  private static Incident of(Project project, Node node, String what, Set<Ref> blocked) {
    return new Incident(
        node.declared().settings().find(Keys.OWNER),
        what,
        project.graph().descendants(List.of(node.ref())).stream()
            .filter(blocked::contains)
            .map(Ref::name)
            .toList());
  }
}
