package dev.grainline.run.internal.report;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.Project;
import dev.grainline.project.ProjectFiles;
import dev.grainline.run.RunListener;
import dev.grainline.run.RunReport;
import dev.grainline.run.Warehouse;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One try at a run. If it ends with no report, as a refused one does, {@code run_results.json} says
 * so, unless that file belongs to a run that is still going.
 */
public final class RunAttempt implements AutoCloseable {
  private final Path project;
  private final Path folder;
  private final Instant startedAt;
  private final long started = System.nanoTime();
  private final long resultsWritten;
  private Optional<RunningMark> mark = Optional.empty();

  public RunAttempt(Path project, Clock clock) {
    this.project = project;
    this.folder = Project.workDirectory(project);
    this.startedAt = clock.instant();
    this.resultsWritten = resultsWritten();
  }

  /** The run has the target, and will write its own results. */
  public void begin() {
    mark = RunningMark.put(folder);
  }

  /** Records what ended it. */
  public void endedBy(Throwable failure, String target, RunListener listener) {
    close();
    if (!Project.isIn(ProjectFiles.in(project))) {
      return;
    }
    Outcome outcome =
        failure instanceof GrainlineException known ? known.outcome() : Outcome.FAILED;
    RunReport report =
        new RunReport(
            Warehouse.newRunId(startedAt),
            target,
            startedAt,
            (System.nanoTime() - started) / 1e9,
            outcome,
            List.of(),
            problems(failure));
    RunningMark.ifAbsent(
        folder,
        () -> {
          // The run that kept this one out may have ended since.
          if (outcome != Outcome.LOCKED || resultsWritten() == resultsWritten) {
            RunResultsFile.write(folder, report, listener);
          }
        });
  }

  @Override
  public void close() {
    mark.ifPresent(RunningMark::remove);
    mark = Optional.empty();
  }

  private long resultsWritten() {
    return RunResultsFile.in(folder).toFile().lastModified();
  }

  /** The first line of each mistake. Nobody vetted an unexpected failure's text for secrets. */
  private static List<String> problems(Throwable failure) {
    return failure instanceof GrainlineException known
        ? Stream.of(known.getMessage().split("\n\n", -1))
            .flatMap(mistake -> mistake.lines().limit(1))
            .toList()
        : List.of("the run failed unexpectedly: " + failure.getClass().getName());
  }
}
