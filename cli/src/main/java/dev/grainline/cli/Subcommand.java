package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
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

  /** The project's folder. Unexpected failures are logged there from now on. */
  final Path findProject(Console console) {
    Path start = console.resolve(projectDirectory == null ? Path.of("") : projectDirectory);
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      if (isProject(folder)) {
        console.logUnder(folder);
        return folder;
      }
      if (projectDirectory != null) {
        break;
      }
    }
    throw GrainlineException.invalid(
        "there is no grainline.yml in "
            + start
            + (projectDirectory == null ? " or above it" : "")
            + ": name a project's folder with -p, or make one with \"grainline init\"");
  }

  static boolean isProject(Path folder) {
    return Files.exists(folder.resolve("grainline.yml"))
        || Files.exists(folder.resolve("grainline.yaml"));
  }
}
