package dev.grainline.cli;

import dev.grainline.catalog.ProjectManifest;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Compiler;
import java.nio.file.Path;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    header = "Check the project and write its SQL, with no warehouse.",
    description =
        "Every mistake is reported at once. The SQL goes to .grainline/compiled, beside manifest.json.",
    footer = {"  grainline compile", "  grainline compile -t prod -s revenue"})
final class CompileCommand extends ProjectCommand {
  @Mixin SelectionOptions selection = new SelectionOptions();

  @Override
  boolean connects() {
    return false;
  }

  @Override
  Outcome execute(Project project, Console console) {
    Set<Ref> selected = selection.resolve(project, console);
    showWarnings(project, console);
    Path folder = Compiler.compile(project, selected);
    ProjectManifest.write(project);
    long models = selected.stream().filter(ref -> !ref.isSource()).count();
    console.say("Compiled " + ScreenText.count(models, "model") + " to " + console.display(folder));
    return Outcome.DONE;
  }
}
