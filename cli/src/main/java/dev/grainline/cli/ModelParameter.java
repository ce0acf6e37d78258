package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import picocli.CommandLine.Parameters;

/** The one model that a command is about. */
final class ModelParameter {
  @Parameters(paramLabel = "NAME", description = "A model.")
  private String name = "";

  ModelNode resolve(Project project) {
    if (project.has(Ref.model(name))) {
      return (ModelNode) project.node(Ref.model(name));
    }
    throw GrainlineException.invalid(
        "there is no model \"%s\": %s"
            .formatted(
                name, Suggestions.fix(name, project.models().stream().map(Node::name).toList())));
  }
}
