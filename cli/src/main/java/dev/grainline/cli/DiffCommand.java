package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;
import static java.util.stream.Collectors.toSet;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.environment.Comparison;
import dev.grainline.environment.Difference;
import dev.grainline.model.Ref;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Compare an environment's rows with production's, or models with dbt's tables.",
    description = "Rows are paired by grain, over the partitions that both sides have.",
    customSynopsis = "grainline diff (--env NAME | --dbt) [OPTIONS]",
    footer = {
      "  grainline diff --env trial",
      "  grainline diff --dbt",
      "  grainline diff --env trial -s revenue --samples 10 --format markdown"
    })
final class DiffCommand extends EnvironmentCommand {
  private static final int MOST_SAMPLES = 1000;
  private static final List<Column> COLUMNS =
      List.of(
          new Column("model", VARCHAR),
          new Column("difference", VARCHAR),
          new Column("column", VARCHAR),
          new Column("rows", BIGINT),
          new Column("samples", new SqlType.ArrayOf(VARCHAR)));

  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--samples",
      paramLabel = "N",
      converter = Converters.Positive.class,
      order = 10,
      description = "How many rows to show of each difference. Default: 3.")
  private int samples = 3;

  @Option(
      names = "--dbt",
      order = 11,
      description =
          "Compares with the tables of the project's dbt project, and exits with 1 if any differs.")
  private boolean withDbt;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    if (environment == null && !withDbt) {
      throw GrainlineException.invalid(
          "diff compares an environment with production: name one with --env, or pass --dbt");
    }
    if (samples > MOST_SAMPLES) {
      throw GrainlineException.invalid(
          "--samples is at most " + MOST_SAMPLES + ": for more rows, use sql --env");
    }
    Set<Ref> selected = grainline.select(selection.get());
    List<Difference> differences;
    try (Warehouse warehouse = grainline.openToRead()) {
      differences =
          withDbt
              ? Comparison.withDbt(warehouse, selected, samples, console::say)
              : Comparison.of(warehouse, selected, samples, console::say);
    }
    Set<String> differing =
        differences.stream()
            .filter(
                each ->
                    each.kind() != Difference.Kind.UNCHANGED
                        && each.kind() != Difference.Kind.COLUMN_RETYPED)
            .map(Difference::model)
            .collect(toSet());
    if (format.orTable() != Format.TABLE) {
      format.orTable().print(console, COLUMNS, differences.stream().map(DiffCommand::row).toList());
    } else if (differences.isEmpty()) {
      console.say("There is nothing to compare.");
    } else if (withDbt) {
      print(
          differences.stream()
              .filter(
                  each ->
                      each.kind() != Difference.Kind.UNCHANGED || differing.contains(each.model()))
              .toList(),
          console);
      long compared = differences.stream().map(Difference::model).distinct().count();
      console.println(
          "The same rows as in dbt: "
              + (compared - differing.size())
              + " of "
              + ScreenText.count(compared, "model")
              + ".");
    } else {
      print(differences, console);
    }
    return withDbt && (differences.isEmpty() || !differing.isEmpty())
        ? Outcome.FAILED
        : Outcome.DONE;
  }

  private static void print(List<Difference> differences, Console console) {
    String model = "";
    for (Difference each : differences) {
      if (!each.model().equals(model)) {
        model = each.model();
        console.println(model);
      }
      String what = each.kind() + each.column().map(name -> " " + name).orElse("");
      if (each.rows().isEmpty()) {
        console.println(ScreenText.escape("  " + what + ": " + String.join(", ", each.samples())));
      } else {
        console.println(
            ScreenText.escape(
                "  " + what + ": " + ScreenText.count(each.rows().getAsLong(), "row")));
        each.samples().forEach(sample -> console.println("    " + ScreenText.escape(sample)));
      }
    }
  }

  private static Row row(Difference each) {
    Long rows = each.rows().isPresent() ? Long.valueOf(each.rows().getAsLong()) : null;
    return Row.of(
        each.model(), each.kind().toString(), each.column().orElse(null), rows, each.samples());
  }
}
