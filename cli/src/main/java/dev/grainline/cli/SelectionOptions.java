package dev.grainline.cli;

import dev.grainline.git.Baseline;
import dev.grainline.graph.Selector;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The options that choose models. */
final class SelectionOptions {
  @Option(
      names = {"-s", "--select"},
      arity = "1..*",
      paramLabel = "SELECTOR",
      order = 50,
      description =
          "Only these: name, +name, name+, 2+name, @name, tag:x, path:x, owner:x, source:x+ or git:REV. A space unites, a comma intersects.")
  private List<String> select = new ArrayList<>();

  @Option(
      names = "--exclude",
      arity = "1..*",
      paramLabel = "SELECTOR",
      order = 51,
      description = "Leaves these out.")
  private List<String> exclude = new ArrayList<>();

  /** The chosen models and sources, in build order. */
  Set<Ref> resolve(Project project, Console console) {
    return resolve(project, console::say);
  }

  Set<Ref> resolve(Project project) {
    return resolve(project, warning -> {});
  }

  private Set<Ref> resolve(Project project, Consumer<String> warnings) {
    return Selector.select(
        project.graph(),
        select,
        exclude,
        revision -> {
          Baseline baseline = Baseline.of(project, revision);
          baseline.warning().ifPresent(warnings);
          return baseline.changed();
        });
  }
}
