package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.sql.Sql;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Preview the rows of a model or a source.",
    footer = {
      "  grainline show revenue",
      "  grainline show source:bookings --limit 5 --where \"status = 'cancelled'\"",
      "  grainline show bookings__rejects"
    })
final class ShowCommand extends EnvironmentCommand {
  @Mixin FormatOption format = new FormatOption();
  @Mixin MomentOption moment = new MomentOption();
  @Mixin RelationParameter relation = new RelationParameter();

  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Converters.Positive.class,
      order = 10,
      description = "How many rows. Default: 20.")
  private int limit = 20;

  @Option(names = "--where", paramLabel = "CONDITION", order = 11, description = "A SQL filter.")
  private @Nullable String where;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    String filter = where == null ? "" : " WHERE " + Sql.group(where);
    String sql =
        "SELECT * FROM {{"
            + relation.resolve(grainline.project())
            + "}} t"
            + filter
            + " LIMIT "
            + limit;
    RowPrinter printer = format.orTable().printer(console);
    moment.of(grainline).query(sql, printer);
    printer.finish();
    return Outcome.DONE;
  }
}
