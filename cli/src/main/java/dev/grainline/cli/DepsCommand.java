package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.git.Dependencies;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Fetch the project's packages, and lock their commits.",
    description =
        "A package stays at the commit in grainline.lock until its URL or revision is edited. No other command fetches anything.",
    footer = {
      "  grainline deps",
      "  grainline deps --update",
      "  grainline deps --against origin/main"
    })
final class DepsCommand extends Subcommand {
  @Option(
      names = "--update",
      order = 10,
      description = "Locks each package at the commit that its revision stands for now.")
  private boolean update;

  @Option(
      names = "--against",
      paramLabel = "REV",
      order = 11,
      description =
          "Also fetches the packages of this git revision, for git:REV and plan --against.")
  private @Nullable String against;

  @Override
  Outcome execute(Console console) {
    Dependencies dependencies =
        new Dependencies(findProject(console), console.host().environment(), console::say);
    if (dependencies.install(update) == 0) {
      console.say("The project has no packages.");
    }
    if (against != null) {
      dependencies.installFor(against);
    }
    return Outcome.DONE;
  }
}
