package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.api.RollupQuestion;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Re-aggregate a rollup, or refuse with the reason.",
    description = "Each measure is merged as combine would merge it. The raw rows are not read.",
    footer = {
      "  grainline query daily_sales --measure revenue --measure buyers --by country --per month",
      "  grainline query daily_sales --measure revenue --from 2024-01-01 --to 2024-03-31"
    })
final class QueryCommand extends EnvironmentCommand {
  @Mixin RangeOptions range = new RangeOptions();
  @Mixin FormatOption format = new FormatOption();
  @Mixin MomentOption moment = new MomentOption();

  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      description = "A rollup. Default: the smallest published one that answers rightly.")
  private String name = "";

  @Option(
      names = "--measure",
      paramLabel = "MEASURE",
      required = true,
      arity = "1..*",
      split = ",",
      order = 5,
      description = "The aggregates and expr columns to show.")
  private List<String> measures = new ArrayList<>();

  @Option(
      names = "--by",
      paramLabel = "DIMENSION",
      arity = "1..*",
      split = ",",
      order = 6,
      description = "The columns of the grain to keep.")
  private List<String> by = new ArrayList<>();

  @Option(
      names = "--per",
      paramLabel = "PERIOD",
      order = 7,
      description = "A row for each: ${COMPLETION-CANDIDATES}. Default: one for all time.")
  private @Nullable PartitionSize per;

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      order = 12,
      description = "A SQL filter on the rollup's rows.")
  private @Nullable String where;

  @Option(names = "--explain", order = 13, description = "Print the SQL, and do not run it.")
  private boolean explains;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    RollupQuestion question = new RollupQuestion(name, measures).by(by);
    Optional.ofNullable(per).ifPresent(question::per);
    Optional.ofNullable(where).ifPresent(question::where);
    range.from().ifPresent(question::from);
    range.to().ifPresent(question::to);
    if (explains) {
      console.println(moment.of(grainline).explain(question));
      return Outcome.DONE;
    }
    RowPrinter printer = format.orTable().printer(console);
    moment.of(grainline).query(question, printer);
    printer.finish();
    return Outcome.DONE;
  }
}
