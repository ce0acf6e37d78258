package dev.grainline.run;

import dev.grainline.check.Check;
import dev.grainline.check.Finding;
import dev.grainline.check.Findings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Staleness;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.plan.Availability;
import dev.grainline.project.Project;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.report.FailureMessages;
import dev.grainline.run.internal.session.SourceSensors;
import dev.grainline.run.internal.test.Audits;
import dev.grainline.run.internal.test.SampledTests;
import dev.grainline.run.internal.test.TestableRows;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tests what is published, and the freshness of sources. It builds nothing. */
public final class Tester {
  private final Warehouse warehouse;
  private final RunListener listener;
  private final List<TestResult> results = new ArrayList<>();

  public Tester(Warehouse warehouse, RunListener listener) {
    this.warehouse = warehouse;
    this.listener = listener;
  }

  /** Tests the selected sources and models; partitioned ones, within the range. */
  public TestReport test(Set<Ref> selected, Interval range) {
    Project project = warehouse.project();
    Availability availability =
        new Availability(project, warehouse.states(), new SourceSensors(warehouse));
    for (Ref ref : project.graph().order()) {
      if (selected.contains(ref)) {
        Node node = project.node(ref);
        try (Bench bench = warehouse.bench(ref.toString())) {
          if (node instanceof SourceNode source
              && source.declared().settings().has(SourceKeys.FRESHNESS)) {
            freshness(bench, source);
          }
          data(bench, node, range, availability);
        }
      }
    }
    return new TestReport(List.copyOf(results));
  }

  private void freshness(Bench bench, SourceNode source) {
    long started = System.nanoTime();
    try {
      Optional<Staleness> staleness =
          warehouse.sources().freshness(source.declared(), bench.session());
      add(
          source,
          "freshness",
          staleness
              .map(each -> each.isError() ? TestResult.Status.FAILED : TestResult.Status.WARNED)
              .orElse(TestResult.Status.PASSED),
          staleness.map(Staleness::message).orElse(""),
          System.nanoTime() - started);
    } catch (GrainlineException error) {
      add(
          source,
          "freshness",
          TestResult.Status.FAILED,
          complaint(source, error),
          System.nanoTime() - started);
    }
  }

  /** Tests that apply to the same partitions share their scans. */
  private void data(Bench bench, Node node, Interval range, Availability availability) {
    Map<IntervalSet, List<Check>> byTimes = new LinkedHashMap<>();
    for (Check check : Stream.concat(node.checks().stream(), node.lateChecks().stream()).toList()) {
      if (SampledTests.skips(warehouse, node, check)) {
        add(node, check.name(), TestResult.Status.SKIPPED, "the environment is a sample", 0);
        continue;
      }
      IntervalSet all = TestableRows.times(node, check, warehouse.states(), availability);
      IntervalSet times =
          node.calendar().map(calendar -> all.intersect(calendar.cover(range))).orElse(all);
      byTimes.computeIfAbsent(times, unused -> new ArrayList<>()).add(check);
    }
    byTimes.forEach(
        (times, checks) -> {
          if (times.isEmpty()) {
            checks.forEach(
                check ->
                    add(
                        node,
                        check.name(),
                        TestResult.Status.SKIPPED,
                        "nothing that it reads is published; run first",
                        0));
          } else {
            audit(bench, node, checks, times);
          }
        });
  }

  private void audit(Bench bench, Node node, List<Check> checks, IntervalSet times) {
    long started = System.nanoTime();
    List<Finding> findings;
    try {
      findings = Audits.published(bench, node, warehouse.states().get(node.ref()), checks, times);
    } catch (GrainlineException error) {
      if (checks.size() == 1) {
        add(
            node,
            checks.get(0).name(),
            TestResult.Status.FAILED,
            complaint(node, error),
            System.nanoTime() - started);
      } else {
        checks.forEach(check -> audit(bench, node, List.of(check), times));
      }
      return;
    }
    long each = (System.nanoTime() - started) / checks.size();
    for (Check check : checks) {
      List<Finding> own =
          findings.stream().filter(finding -> finding.check().equals(check)).toList();
      if (own.isEmpty()) {
        add(node, check.name(), TestResult.Status.PASSED, "", each);
      } else {
        add(
            node,
            check.name(),
            own.stream().anyMatch(Finding::blocks)
                ? TestResult.Status.FAILED
                : TestResult.Status.WARNED,
            Findings.describe(node.name(), node.calendar(), own),
            each);
      }
    }
  }

  private static String complaint(Node node, GrainlineException error) {
    if (Attempts.endsTheRun(error)) {
      throw error;
    }
    return FailureMessages.of(node, "", error);
  }

  private void add(
      Node node, String test, TestResult.Status status, String message, long nanoseconds) {
    results.add(
        new TestResult(
            node.ref().isSource() ? node.ref().toString() : node.name(),
            test,
            status,
            message,
            nanoseconds / 1e9));
    if (status == TestResult.Status.FAILED || status == TestResult.Status.WARNED) {
      listener.message(
          status == TestResult.Status.FAILED ? RunListener.Level.ERROR : RunListener.Level.WARNING,
          message);
    }
  }
}
