package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.run.TestReport;
import dev.grainline.run.Verifier;
import dev.grainline.run.Warehouse;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Recompute sample partitions, and fail if they differ from what is stored.",
    description =
        "Each is computed alone and nothing is published. This finds a false \"batch: true\", SQL that is not deterministic, and tables that were changed by hand.",
    footer = {"  grainline verify", "  grainline verify -s revenue --samples 10"})
final class VerifyCommand extends ProjectCommand {
  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--samples",
      paramLabel = "N",
      converter = Converters.Positive.class,
      order = 10,
      description = "How many partitions of each model; always the first and the last. Default: 5.")
  private int samples = 5;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    Set<Ref> selected = grainline.select(selection.get());
    TestReport report;
    try (Warehouse warehouse = grainline.openToRead()) {
      report = new Verifier(warehouse, progress).verify(selected, samples);
    }
    return TestSummary.print(report, format.given(), console);
  }
}
