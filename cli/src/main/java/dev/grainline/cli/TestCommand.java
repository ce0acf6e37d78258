package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.TestReport;
import dev.grainline.run.TestResult;
import dev.grainline.run.Tester;
import dev.grainline.run.Warehouse;
import dev.grainline.time.Interval;
import dev.grainline.unit.UnitTester;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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
  Outcome execute(Project project, Console console) {
    Set<Ref> selected = selection.resolve(project, console);
    Interval partitions = range.open();
    showWarnings(project, console);
    List<TestResult> results = new ArrayList<>();
    try (Progress progress = new Progress(console)) {
      results.addAll(
          new UnitTester(project, console.host().clock(), progress)
              .test(selected, console.interruption()::onInterrupt));
    }
    try (Warehouse warehouse = openToRead(project, console);
        Progress progress = new Progress(console)) {
      results.addAll(new Tester(warehouse, progress).test(selected, partitions).results());
    }
    TestReport report = new TestReport(results);
    Outcome outcome = TestSummary.print(report, format.given(), console);
    if (junit != null) {
      OutputFiles.write(console.resolve(junit), JunitXml.of(project.name(), report.results()));
    }
    return outcome;
  }
}
