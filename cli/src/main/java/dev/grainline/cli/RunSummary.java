package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.run.ModelResult;
import dev.grainline.run.RunReport;
import java.util.ArrayList;
import java.util.List;

/** The last words of a run: the totals, and a line for each thing that went wrong. */
final class RunSummary {
  private RunSummary() {}

  static Outcome print(RunReport report, Console console) {
    List<String> problems = new ArrayList<>(report.problems());
    for (ModelResult model : report.models()) {
      model.problems().forEach(problem -> problems.add(model.name() + ": " + problem));
    }

    List<String> parts = new ArrayList<>();
    for (ModelResult.Status status : ModelResult.Status.values()) {
      long models = report.models().stream().filter(model -> model.status() == status).count();
      if (models > 0) {
        parts.add(
            (parts.isEmpty() ? ScreenText.count(models, "model") : models)
                + word(status, report.outcome()));
      }
    }
    long rows = report.models().stream().mapToLong(ModelResult::rows).sum();
    console.say(
        verdict(report.outcome())
            + " after "
            + ScreenText.seconds(report.seconds())
            + " on "
            + report.target()
            + ": "
            + (parts.isEmpty() ? "no models" : String.join(", ", parts))
            + (rows > 0 ? "; " + ScreenText.count(rows, "row") + " published." : "."));
    // Each was told in full when it happened, perhaps many screens ago.
    problems.forEach(problem -> console.say("  " + problem.lines().findFirst().orElse("")));
    return report.outcome();
  }

  private static String word(ModelResult.Status status, Outcome outcome) {
    return switch (status) {
      case SUCCESS -> " built";
      case UP_TO_DATE -> outcome == Outcome.DONE ? " with nothing to do" : " unchanged";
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
