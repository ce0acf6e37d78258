package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A command, with the options that all of them take. Its help's header is its one-line summary. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    separator = " ",
    synopsisHeading = "%nUsage: ",
    descriptionHeading = "%n",
    parameterListHeading = "%n",
    optionListHeading = "%nOptions:%n",
    footerHeading = "%nExamples:%n")
abstract class Subcommand {
  @Option(
      names = {"-p", "--project-dir"},
      paramLabel = "DIR",
      order = 101,
      description = "The project. Default: the nearest folder upward with grainline.yml.")
  @Nullable Path projectDirectory;

  @Option(
      names = {"-t", "--target"},
      paramLabel = "NAME",
      order = 102,
      description = "The target to use. Default: the project's default_target.")
  @Nullable String target;

  @Option(
      names = "--var",
      paramLabel = "NAME=VALUE",
      order = 103,
      description = "Sets a var, over the project's. May be repeated.")
  Map<String, String> vars = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 104,
      description = "Shows this help.")
  boolean help;

  abstract Outcome execute(Console console);

  /**
   * Checks the arguments against each other, before anything is read.
   *
   * @throws GrainlineException if they do not go together
   */
  void checkArguments() {}

  /**
   * Hears why the command ends before it has a project. Its fields hold the arguments that were
   * right.
   */
  void refusedFor(Throwable failure, Console console) {}

  /** The project's folder. Unexpected failures are logged there from now on. */
  final Path findProject(Console console) {
    if (nearestProject(console).isEmpty()) {
      Stream.iterate(start(console), Objects::nonNull, Path::getParent)
          .limit(projectDirectory == null ? Long.MAX_VALUE : 1)
          .forEach(Subcommand::refuseDbtProject);
    }
    Path folder =
        nearestProject(console)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "there is no grainline.yml in "
                            + start(console)
                            + (projectDirectory == null ? " or above it" : "")
                            + ": name a project's folder with -p, or make one with \"grainline init\""));
    console.logUnder(folder);
    return folder;
  }

  final Optional<Path> nearestProject(Console console) {
    return Stream.iterate(start(console), Objects::nonNull, Path::getParent)
        .limit(projectDirectory == null ? Long.MAX_VALUE : 1)
        .filter(Subcommand::isProject)
        .findFirst();
  }

  /** Begins to open a project with the target and the vars that were asked for. */
  final Grainline.Builder builder(Path folder, Console console) {
    Grainline.Builder builder =
        Grainline.builder(folder)
            .environmentVariables(console.host().environment())
            .clock(console.host().clock());
    Optional.ofNullable(target).ifPresent(builder::target);
    vars.forEach(builder::var);
    return builder;
  }

  private Path start(Console console) {
    return console.resolve(projectDirectory == null ? Path.of("") : projectDirectory);
  }

  static boolean isProject(Path folder) {
    return Files.exists(folder.resolve("grainline.yml"))
        || Files.exists(folder.resolve("grainline.yaml"));
  }

  /** Points whoever takes a dbt project for one of ours to the command that makes it one. */
  static void refuseDbtProject(Path folder) {
    if (Files.exists(folder.resolve("dbt_project.yml"))) {
      throw GrainlineException.invalid(
          folder
              + " is a dbt project, and has no grainline.yml\n  to make a project of it, run there: grainline import dbt . -p ../NEW_FOLDER");
    }
  }
}
