package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import java.util.List;
import picocli.CommandLine.Parameters;

/** The model, source or table of rejects that a command is about. */
final class RelationParameter {
  @Parameters(
      paramLabel = "NAME",
      description = "A model or a source; source:NAME where a model has the same name.")
  private String name = "";

  Ref resolve(Project project) {
    String suffix = name.endsWith(RejectsNode.SUFFIX) ? RejectsNode.SUFFIX : "";
    String base = name.substring(0, name.length() - suffix.length());
    List<Ref> known = project.graph().order();
    Ref owner =
        Ref.parse(base.replaceFirst("^source:", "source."))
            .map(List::of)
            .orElse(List.of(Ref.model(base), Ref.source(base)))
            .stream()
            .filter(known::contains)
            .findFirst()
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "there is no model or source \"%s\": %s"
                            .formatted(
                                base,
                                Suggestions.fix(base, known.stream().map(Ref::name).toList()))));
    return new Ref(owner.isSource(), owner.name() + suffix);
  }
}
