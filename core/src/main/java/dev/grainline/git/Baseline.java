package dev.grainline.git;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.project.Definitions;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A project beside what it was at another revision.
 *
 * @param before nothing if that revision lacks the project, or has one that does not load
 * @param warning why it does not load
 */
public record Baseline(
    Project project,
    String revision,
    String commit,
    Optional<Project> before,
    Optional<String> warning) {

  /** Loads the revision with the same target and vars as the project. */
  public static Baseline of(Project project, String name) {
    try (Revision revision = Revision.open(project.directory(), name)) {
      ProjectFiles files = revision.files();
      Optional<Project> before = Optional.empty();
      Optional<String> warning = Optional.empty();
      if (Project.isIn(files)) {
        try {
          before = Optional.of(load(project, files));
        } catch (GrainlineException invalid) {
          warning =
              Optional.of(
                  "the project at "
                      + name
                      + " does not load, so everything counts as new: "
                      + invalid.getMessage().lines().findFirst().orElse(""));
        }
      }
      return new Baseline(project, name, revision.commit(), before, warning);
    }
  }

  /** The models and sources that are new, or whose definition differs, in build order. */
  public Set<Ref> changed() {
    Set<Ref> changed = new LinkedHashSet<>();
    for (Ref ref : project.graph().order()) {
      Optional<String> was = former(ref).map(node -> definition(node, UnaryOperator.identity()));
      if (!was.equals(Optional.of(definition(project.node(ref), this::formerName)))
          || !formerName(ref).equals(ref)) {
        changed.add(ref);
      }
    }
    return changed;
  }

  /** What a source or model of the project was, under this name or the one it was renamed from. */
  public Optional<Node> former(Ref ref) {
    Ref name = formerName(ref);
    return before.filter(old -> old.has(name)).map(old -> old.node(name));
  }

  /** Whether a source or model that was there gives other rows now. */
  public boolean isRedefined(Ref ref) {
    return former(ref)
        .filter(
            node ->
                !definition(node, UnaryOperator.identity())
                    .equals(definition(project.node(ref), this::formerName)))
        .isPresent();
  }

  private Ref formerName(Ref ref) {
    if (before.isEmpty()
        || before.get().has(ref)
        || !(project.node(ref) instanceof ModelNode model)) {
      return ref;
    }
    return model
        .declared()
        .find(ModelKeys.RENAMED_FROM)
        .map(Ref::model)
        .filter(before.get()::has)
        .orElse(ref);
  }

  private static String definition(Node node, UnaryOperator<Ref> identity) {
    return node instanceof ModelNode model
        ? Definitions.exactText(model, identity)
        : DefinitionListing.of(node);
  }

  private static Project load(Project project, ProjectFiles files) {
    LoadOptions options = project.options();
    try {
      return Project.load(project.directory(), files, options, project.adapters());
    } catch (GrainlineException invalid) {
      if (!invalid.getMessage().startsWith("--target")) {
        throw invalid;
      }
      // The target itself is new.
      LoadOptions anyTarget =
          new LoadOptions(Optional.empty(), options.vars(), options.environment());
      return Project.load(project.directory(), files, anyTarget, project.adapters());
    }
  }
}
