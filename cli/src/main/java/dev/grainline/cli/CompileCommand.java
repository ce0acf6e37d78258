package dev.grainline.cli;

import static java.util.stream.Collectors.joining;

import dev.grainline.api.Compilation;
import dev.grainline.api.Grainline;
import dev.grainline.api.Problem;
import dev.grainline.diagnostic.Outcome;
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
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    Compilation compilation = grainline.compile(selection.get());
    if (compilation.hasErrors()) {
      console.say(
          compilation.problems().stream()
              .filter(Problem::isError)
              .map(Problem::text)
              .collect(joining("\n\n")));
      return Outcome.INVALID;
    }
    compilation.problems().forEach(progress::warning);
    long models = progress.selected().stream().filter(ref -> !ref.isSource()).count();
    console.say(
        "Compiled "
            + ScreenText.count(models, "model")
            + " to "
            + console.display(compilation.sqlFolder().orElseThrow()));
    return Outcome.DONE;
  }
}
