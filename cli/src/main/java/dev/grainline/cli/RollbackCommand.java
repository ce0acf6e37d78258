package dev.grainline.cli;

import static java.util.stream.Collectors.joining;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.maintenance.Rollback;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.run.Warehouse;
import dev.grainline.time.IntervalSet;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Bring back a model's table as an earlier run left it.",
    description =
        "What was published since becomes missing or stale, and so does what was built from it. The next run builds all that again, so correct the cause first.",
    footer = {
      "  grainline history revenue",
      "  grainline rollback revenue --to 20240131_060000_3fa9c1"
    })
final class RollbackCommand extends ProjectCommand {
  @Mixin ModelParameter name = new ModelParameter();
  @Mixin WaitOption waiting = new WaitOption();

  @Option(
      names = "--to",
      paramLabel = "RUN",
      required = true,
      order = 10,
      description = "A run from the model's history.")
  private String run = "";

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    ModelNode model = name.resolve(grainline.project());
    Rollback.Report report;
    try (Warehouse warehouse = grainline.openToWrite(waiting.patience())) {
      report = Rollback.to(warehouse, model, run);
    }
    console.say(model.name() + " is as run " + run + " left it.");
    say(console, "missing", model, report.missing());
    say(console, "stale", model, report.stale());
    if (!report.readers().isEmpty()) {
      console.say(
          "  these keep their rows, and are stale: "
              + report.readers().stream().map(Ref::name).collect(joining(", ")));
    }
    if (report.isEdited()) {
      console.say("  its files have changed since, and the next run applies that edit again");
    }
    console.say("The next run builds what is missing or stale; correct the cause before it.");
    return Outcome.DONE;
  }

  private static void say(Console console, String state, ModelNode model, IntervalSet times) {
    if (!times.isEmpty()) {
      console.say(
          "  "
              + state
              + ": "
              + model.calendar().map(each -> each.describe(times)).orElse("all of it"));
    }
  }
}
