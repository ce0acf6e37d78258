package dev.grainline.run;

import dev.grainline.diagnostic.Outcome;
import java.util.List;

/** The results of {@code test} or {@code verify}. */
public record TestReport(List<TestResult> results) {
  public Outcome outcome() {
    return results.stream().anyMatch(result -> result.status() == TestResult.Status.FAILED)
        ? Outcome.FAILED
        : Outcome.DONE;
  }
}
