package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.Project;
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

  @Parameters(paramLabel = "QUERY", description = "One SELECT.")
  private String query = "";

  @Override
  Outcome execute(Project project, Console console) {
    if (query.isBlank()) {
      throw GrainlineException.invalid("the query is empty: give one SELECT, in quotes");
    }
    return printQuery(project, query, format.orTable(), console);
  }
}
