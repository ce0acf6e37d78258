package dev.grainline.api;

import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Adapter;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.Target;
import dev.grainline.project.internal.ColumnChecks;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * What came of reading a project's files.
 *
 * @param part the sources and models with no mistake in them or upstream; nothing if the reading
 *     could not get that far
 * @param problems those of loading: an error among them refuses every call that needs the project
 */
record LoadedProject(
    Path directory,
    LoadOptions options,
    Optional<Project> part,
    List<Problem> problems,
    Optional<GrainlineException> stop) {

  static LoadedProject read(
      Path directory,
      ProjectFiles files,
      LoadOptions options,
      List<Adapter> adapters,
      boolean preloadsDriver) {
    Diagnostics diagnostics = new Diagnostics();
    List<CompletableFuture<Void>> drivers = new ArrayList<>();
    Optional<Project> part = Optional.empty();
    Optional<GrainlineException> stop = Optional.empty();
    try {
      part =
          Optional.of(
              Project.loadWhatFits(
                  directory,
                  files,
                  options,
                  adapters,
                  target -> {
                    if (preloadsDriver) {
                      drivers.add(loadDriver(target));
                    }
                  },
                  diagnostics));
    } catch (GrainlineException stopped) {
      stop = Optional.of(stopped);
    } finally {
      // The process must not exit while a native library is half loaded.
      drivers.forEach(CompletableFuture::join);
    }
    List<Problem> problems =
        new ArrayList<>(diagnostics.all().stream().map(each -> Problem.of(each, files)).toList());
    stop.map(GrainlineException::getMessage)
        .filter(said -> problems.stream().noneMatch(each -> said.contains(each.text())))
        .ifPresent(said -> problems.add(Problem.ofProject(said)));
    return new LoadedProject(directory, options, part, List.copyOf(problems), stop);
  }

  /** The project, which must have no mistake. */
  Project whole() {
    List<Problem> errors = problems.stream().filter(Problem::isError).toList();
    if (errors.isEmpty()) {
      return part.orElseThrow();
    }
    throw stop.filter(stopped -> stopped.outcome() != Outcome.INVALID)
        .orElseGet(() -> new InvalidProjectException(errors));
  }

  /** What {@code compile} reports. A wrong column fails only its own model in a run. */
  Compilation compilation() {
    List<Problem> all = new ArrayList<>(problems);
    part.ifPresent(
        project ->
            ColumnChecks.of(project).forEach(each -> all.add(Problem.of(each, project.files()))));
    all.sort(
        Comparator.comparing(Problem::file)
            .thenComparing(
                problem -> problem.range().map(range -> range.start().line()).orElse(0)));
    return new Compilation(all.stream().distinct().toList(), part, Optional.empty());
  }

  /** The target that was asked for, or else chosen; empty if neither is known. */
  String targetName() {
    return options.target().or(() -> part.map(Project::targetName)).orElse("");
  }

  /** A failure is met again, and reported, by the call that connects. */
  private static CompletableFuture<Void> loadDriver(Target target) {
    return CompletableFuture.runAsync(
            target.adapter()::loadDriver, task -> new Thread(task, "grainline-driver").start())
        .exceptionally(failure -> null);
  }
}
