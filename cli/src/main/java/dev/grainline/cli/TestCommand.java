package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.api.TestOptions;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.run.TestReport;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Run unit tests, freshness checks, and data tests on what is published.",
    footer = {
      "  grainline test",
      "  grainline test -s revenue --from 2024-01-01 --to 2024-01-31",
      "  grainline test --junit reports/grainline.xml"
    })
final class TestCommand extends EnvironmentCommand {
  @Mixin RangeOptions range = new RangeOptions();
  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--junit",
      paramLabel = "FILE",
      order = 20,
      description = "Also writes the results as JUnit XML, for CI systems.")
  private @Nullable Path junit;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    TestOptions options = new TestOptions().select(selection.get());
    range.from().ifPresent(options::from);
    range.to().ifPresent(options::to);
    TestReport report = grainline.test(options);
    Outcome outcome = TestSummary.print(report, format.given(), console);
    if (junit != null) {
      OutputFiles.write(
          console.resolve(junit), JunitXml.of(grainline.project().name(), report.results()));
    }
    return outcome;
  }
}
