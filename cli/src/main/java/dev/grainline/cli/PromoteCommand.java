package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.api.Grainline;
import dev.grainline.api.Promotion;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Give production the rows that an environment has built and tested.",
    description =
        "Nothing is computed. What production's inputs have changed since arrives stale, for the next run.",
    customSynopsis = "grainline promote --env NAME [OPTIONS]",
    footer = {
      "  grainline promote --env trial --dry-run",
      "  grainline promote --env trial && grainline run"
    })
final class PromoteCommand extends ProjectCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("name", VARCHAR),
          new Column("partitions", BIGINT),
          new Column("stale", VARCHAR));

  @Mixin WaitOption waiting = new WaitOption();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--env",
      paramLabel = "NAME",
      required = true,
      order = 10,
      description = "The environment.")
  private String environment = "";

  @Option(
      names = "--dry-run",
      order = 11,
      description = "Lists what production would take, and changes nothing.")
  private boolean isDryRun;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    List<Promotion> taken =
        isDryRun
            ? grainline.planPromotion(environment)
            : grainline.promote(environment, waiting.patience());
    if (!taken.isEmpty() || format.given().isPresent()) {
      format
          .orTable()
          .print(
              console,
              COLUMNS,
              taken.stream()
                  .map(each -> Row.of(each.name(), each.partitions(), each.stale()))
                  .toList());
      console.flush();
    }
    if (taken.isEmpty()) {
      console.say("There is nothing to promote: production is built as these files define it.");
    } else if (isDryRun) {
      console.say("This was a dry run, and nothing was changed.");
    } else {
      console.say(
          "Promoted "
              + environment
              + "."
              + (taken.stream().allMatch(each -> each.stale().isEmpty())
                  ? ""
                  : " The next run builds what is stale."));
    }
    return Outcome.DONE;
  }
}
