package dev.grainline.run.internal.test;

import dev.grainline.check.Check;
import dev.grainline.check.Finding;
import dev.grainline.materialization.Node;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the tests that had to wait for what is downstream. They can fail a run, and block nothing.
 */
public final class LateTests {
  private LateTests() {}

  public static void run(BuildContext build, Node node) {
    List<Check> checks = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    IntervalSet tested = IntervalSet.EMPTY;
    for (Check check : node.lateChecks()) {
      IntervalSet times = TestableRows.times(node, check, build.states(), build.availability());
      if (!times.isEmpty()) {
        checks.add(check);
        tested = tested.union(times);
        findings.addAll(
            Audits.published(build.bench(), node, build.state(node), List.of(check), times));
      }
    }
    build.recorder().judge(node, findings);
    build.bench().record(List.of(), Audits.entry(node, checks, tested, findings));
  }
}
