package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunReport;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The last words of a run: what went wrong, then the totals. */
final class RunSummary {
  private RunSummary() {}

  static Outcome print(RunReport report, Console console) {
    Set<String> problems = new LinkedHashSet<>(report.problems());
    report.models().forEach(model -> problems.addAll(model.problems()));
    problems.forEach(problem -> console.say("\n" + problem));

    List<String> parts = new ArrayList<>();
    for (ModelResult.Status status : ModelResult.Status.values()) {
      long models = report.models().stream().filter(model -> model.status() == status).count();
      if (models > 0) {
        parts.add((parts.isEmpty() ? ScreenText.count(models, "model") : models) + word(status));
      }
    }
    long rows = report.models().stream().mapToLong(ModelResult::rows).sum();
    console.say(
        (problems.isEmpty() ? "" : "\n")
            + verdict(report.outcome())
            + " after "
            + ScreenText.seconds(report.seconds())
            + " on "
            + report.target()
            + ": "
            + (parts.isEmpty() ? "no models" : String.join(", ", parts))
            + (rows > 0 ? "; " + ScreenText.count(rows, "row") + " published." : "."));
    return report.outcome();
  }

  private static String word(ModelResult.Status status) {
    return switch (status) {
      case SUCCESS -> " built";
      case UP_TO_DATE -> " with nothing to do";
      case FAILED -> " failed";
      case BLOCKED -> " blocked";
    };
  }

  private static String verdict(Outcome outcome) {
    return switch (outcome) {
      case DONE -> "Done";
      case FAILED, INVALID, LOCKED -> "Failed";
      case NOT_READY -> "Not ready";
      case CANCELLED -> "Interrupted";
    };
  }
}
