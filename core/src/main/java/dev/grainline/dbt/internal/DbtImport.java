package dev.grainline.dbt.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.dbt.internal.jinja.Library;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.sql.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Writes a new project from a dbt project. It changes nothing of dbt's, and nothing at all unless
 * all of it can be written.
 */
public final class DbtImport {
  private static final Map<String, String> WITHOUT_EQUIVALENT =
      new TreeMap<>(
          Map.of(
              "exposures",
              "exposure",
              "metrics",
              "metric",
              "semantic_models",
              "semantic model",
              "saved_queries",
              "saved query",
              "groups",
              "group",
              "functions",
              "function"));

  private final Path origin;
  private final Path destination;
  private final Map<String, String> environment;

  /** Both folders are absolute. The environment is that in which dbt compiled. */
  public DbtImport(Path origin, Path destination, Map<String, String> environment) {
    this.origin = origin.normalize();
    this.destination = destination.normalize();
    this.environment = environment;
  }

  /**
   * Writes the project, and checks that it loads.
   *
   * @param target the target of dbt's profile that the manifest was made for, if not its default
   * @param profiles the folder of {@code profiles.yml}, if not one of those in which dbt looks
   */
  public ImportReport write(Optional<String> target, Optional<Path> profiles, Clock clock) {
    DbtProject project = new DbtProject(origin);
    if (Files.exists(destination.resolve(DbtProject.FILE))
        || Project.isIn(ProjectFiles.in(destination))) {
      throw GrainlineException.invalid(
          destination + " is a project already: name a new folder with -p");
    }
    DbtArtifacts dbt = DbtArtifacts.read(origin.resolve(project.artifacts()));
    project.requireCurrent(dbt);
    project.preferWhatWasRun(dbt);
    Profile profile = new Profile(project, profiles, target, environment);
    Importing in =
        new Importing(
            project,
            dbt,
            new DbtTables(dbt, profile.file()),
            new Names(dbt),
            new Library(dbt, project::variable, profile.targetName(), environment),
            new NewProject(),
            new ImportReport(),
            profile.schema(),
            LocalDate.now(clock.withZone(ZoneOffset.UTC)).minusDays(1));
    DbtSources.write(in);
    in.all("seed").forEach(seed -> Seed.write(in, seed));
    new DbtModels(in).write();
    new DbtTests(in).write();
    DbtUnitTests.write(in);
    List<String> atStart = DbtHooks.ofRun(in, "on-run-start");
    List<String> atEnd = DbtHooks.ofRun(in, "on-run-end");
    writeMacros(in, String.join("\n", atStart) + String.join("\n", atEnd));
    DbtSources.prune(in);
    tellOfTheRest(in);
    LostConfig.tell(in);

    Map<String, Value> vars =
        in.library().vars(in.made().all() + String.join("\n", atStart) + String.join("\n", atEnd));
    Draft settings =
        in.made()
            .settings()
            .set("name", dbt.projectName())
            .set("start", in.made().start().orElse(""));
    settings
        .in("dbt")
        .set("project", relative(destination, origin))
        .set("artifacts", project.artifacts().equals("target") ? "" : project.artifacts());
    profile.write(settings, destination, in.report());
    settings.in("defaults").in("models").set("schema", in.schema());
    settings.setAll("vars", vars).set("on_run_start", atStart).set("on_run_end", atEnd);
    in.made().text(ImportReport.FILE, in.report().whole());
    in.made().write(destination);
    try {
      Project.load(destination, new LoadOptions(Optional.empty(), Map.of(), environment));
    } catch (GrainlineException mistakes) {
      in.report().mistakes(mistakes.getMessage());
    }
    return in.report();
  }

  /** A path as the new project has it. One that is far away stays absolute. */
  static String relative(Path from, Path to) {
    Path path = Objects.equals(from.getRoot(), to.getRoot()) ? from.relativize(to.normalize()) : to;
    return (path.startsWith("../../..") || Files.isSymbolicLink(from) ? to.normalize() : path)
        .toString()
        .replace(java.io.File.separatorChar, '/');
  }

  /**
   * All of the project's own macros that have an equivalent, and those of packages that are called.
   */
  private static void writeMacros(Importing in, String hooks) {
    StringBuilder calls = new StringBuilder(in.made().all()).append(hooks);
    for (DbtNode macro : in.library().ownMacros()) {
      in.translator(macro)
          .macro()
          .ifPresentOrElse(
              calls::append,
              () ->
                  in.leaveOut(
                      macro,
                      "the macro "
                          + macro.name()
                          + ", which does more than substitute text; where it was called, its SQL stands"));
    }
    in.library()
        .macroFiles(calls.toString())
        .forEach(
            (path, text) -> {
              in.made().text(path, text);
              in.report().count("macro");
            });
  }

  private static void tellOfTheRest(Importing in) {
    WITHOUT_EQUIVALENT.forEach(
        (part, noun) ->
            in.dbt().manifest().fields(part).values().stream()
                .map(DbtNode::new)
                .collect(
                    Collectors.groupingBy(
                        in.project()::place,
                        TreeMap::new,
                        Collectors.mapping(DbtNode::name, joining(", "))))
                .forEach((place, names) -> in.report().leaveOut(place, noun + " " + names)));
    in.all("analysis").forEach(node -> in.leaveOut(node, "the analysis " + node.name()));
    in.dbt()
        .manifest()
        .fields("selectors")
        .keySet()
        .forEach(name -> in.report().leaveOut("selectors.yml", "the selector " + name));
    in.dbt().disabled().stream()
        .filter(node -> node.is("test"))
        .collect(Collectors.groupingBy(in.project()::place, TreeMap::new, Collectors.counting()))
        .forEach(
            (place, count) ->
                in.report().leaveOut(place, "tests that are not enabled in dbt: " + count));
  }
}
