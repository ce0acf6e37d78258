package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.materialization.Node;
import dev.grainline.profile.Profiler;
import dev.grainline.profile.Table;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Describe each column's values, or how far apart duplicates arrive.",
    footer = {
      "  grainline profile bookings",
      "  grainline profile source:page_views --duplicates view_id"
    })
final class ProfileCommand extends EnvironmentCommand {
  @Mixin FormatOption format = new FormatOption();
  @Mixin RelationParameter relation = new RelationParameter();

  @Option(
      names = "--duplicates",
      paramLabel = "KEY",
      arity = "1..*",
      split = ",",
      order = 10,
      description =
          "Shows how far apart rows with the same values in these columns are, and what share of the copies each window would catch.")
  private List<String> keys = new ArrayList<>();

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    Project project = grainline.project();
    Node node = project.node(relation.resolve(project));
    Table table;
    try (Warehouse warehouse = grainline.openToRead()) {
      table =
          keys.isEmpty()
              ? Profiler.columns(warehouse, node)
              : Profiler.duplicates(warehouse, node, keys);
    }
    format.orTable().print(console, table.columns(), table.rows());
    if (!keys.isEmpty() && table.rows().isEmpty()) {
      console.say("no two rows of " + node.name() + " have the same " + String.join(", ", keys));
    }
    return Outcome.DONE;
  }
}
