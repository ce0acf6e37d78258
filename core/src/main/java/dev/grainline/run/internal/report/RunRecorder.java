package dev.grainline.run.internal.report;

import static java.util.Objects.requireNonNull;

import dev.grainline.check.Finding;
import dev.grainline.check.Findings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.RunListener;
import dev.grainline.run.RunReport;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.time.IntervalSet;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What has happened in a run: it tells the listener, and becomes the report. */
public final class RunRecorder {
  private final Project project;
  private final RunListener listener;
  private final Map<Ref, ModelProgress> progress = new LinkedHashMap<>();
  private final Set<Ref> failedSources = ConcurrentHashMap.newKeySet();
  private final Set<String> problems = Collections.synchronizedSet(new LinkedHashSet<>());
  private final Map<Ref, String> reasons = new ConcurrentHashMap<>();
  private final Set<String> said = ConcurrentHashMap.newKeySet();

  public RunRecorder(Project project, RunListener listener) {
    this.project = project;
    this.listener = listener;
    project.models().forEach(model -> progress.put(model.ref(), new ModelProgress(model)));
  }

  public RunListener listener() {
    return listener;
  }

  public ModelProgress of(Node model) {
    return requireNonNull(progress.get(model.ref()));
  }

  /** Says something, unless this run has said it before. */
  public void say(RunListener.Level level, String text) {
    if (said.add(text)) {
      listener.message(level, text);
    }
  }

  /**
   * Reports a failure.
   *
   * @param summary a line with no row data, which is kept and may be sent elsewhere
   * @param detail what the user is shown
   */
  public void fail(Node node, String summary, String detail) {
    reasons.put(node.ref(), summary);
    if (node instanceof ModelNode) {
      of(node).failed(summary);
    } else {
      failedSources.add(node.ref());
      problems.add(node.ref() + ": " + summary);
    }
    say(RunListener.Level.ERROR, detail);
  }

  public void fail(Node node, Optional<String> partition, GrainlineException failure) {
    String when = partition.map(name -> " on " + name).orElse("");
    fail(
        node,
        (node.ref().isSource() ? "the import failed" : "the build failed") + when,
        FailureMessages.of(node, when, failure));
    reasons.computeIfPresent(
        node.ref(), (ref, summary) -> summary + ": " + FailureReasons.of(node, failure));
  }

  /** Why a source or a model last failed in this run, if it did so itself. */
  public Optional<String> reason(Ref ref) {
    return Optional.ofNullable(reasons.get(ref));
  }

  /** Reports what tests found, and tells which partitions they hold back. */
  public IntervalSet judge(Node node, List<Finding> findings) {
    List<Finding> errors = findings.stream().filter(Finding::blocks).toList();
    List<Finding> warnings = findings.stream().filter(finding -> !finding.blocks()).toList();
    if (!warnings.isEmpty()) {
      say(RunListener.Level.WARNING, Findings.describe(node.name(), node.calendar(), warnings));
    }
    if (!errors.isEmpty()) {
      fail(
          node,
          Audits.summary(node, errors),
          Findings.describe(node.name(), node.calendar(), errors));
    }
    return IntervalSet.of(errors.stream().map(Finding::partition).toList());
  }

  /** Notes something that went wrong with the run as a whole. */
  public void problem(String text) {
    problems.add(text);
    say(RunListener.Level.ERROR, text);
  }

  boolean hasFailed(Node node) {
    return node instanceof ModelNode ? of(node).hasFailed() : failedSources.contains(node.ref());
  }

  public boolean hasFailures() {
    return !failedSources.isEmpty()
        || progress.values().stream().anyMatch(ModelProgress::hasFailed);
  }

  public RunReport report(String runId, Instant startedAt, double seconds, Outcome outcome) {
    return new RunReport(
        runId,
        project.targetName(),
        startedAt,
        seconds,
        outcome,
        progress.values().stream().map(ModelProgress::result).toList(),
        List.copyOf(problems));
  }
}
