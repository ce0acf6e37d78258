package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    header = "Run a query, and print its rows.",
    description = "The query is a template, as in a model, except that every relation is whole.",
    footer = {
      "  grainline sql \"SELECT ds, sum(amount) FROM {{ref.revenue}} GROUP BY 1 ORDER BY 1\"",
      "  grainline sql --format csv \"SELECT * FROM {{source.hosts}}\" > hosts.csv"
    })
final class SqlCommand extends EnvironmentCommand {
  @Mixin FormatOption format = new FormatOption();
  @Mixin MomentOption moment = new MomentOption();

  @Parameters(paramLabel = "QUERY", description = "One SELECT.")
  private String query = "";

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    RowPrinter printer = format.orTable().printer(console);
    moment.of(grainline).query(query, printer);
    printer.finish();
    return Outcome.DONE;
  }
}
