package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.TIMESTAMPTZ;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.git.Provenance;
import dev.grainline.maintenance.History;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.internal.ZoneClock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    header = "List a model's publishes, oldest first.",
    footer = {"  grainline history revenue", "  grainline history revenue --format json"})
final class HistoryCommand extends ProjectCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("run", VARCHAR),
          new Column("at", TIMESTAMPTZ),
          new Column("partitions", BIGINT),
          new Column("range", VARCHAR),
          new Column("rows", BIGINT),
          new Column("snapshot", VARCHAR),
          new Column("restored", VARCHAR),
          new Column("commit", VARCHAR),
          new Column("dirty", SqlType.Simple.BOOLEAN),
          new Column("promoted", VARCHAR));

  @Mixin ModelParameter name = new ModelParameter();
  @Mixin FormatOption format = new FormatOption();

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    Project project = grainline.project();
    ModelNode model = name.resolve(project);
    List<History.Publish> publishes;
    try (Warehouse warehouse = grainline.openToRead()) {
      publishes = History.of(warehouse, model);
    }
    format
        .orTable()
        .print(
            console,
            COLUMNS,
            publishes.stream()
                .map(each -> row(each, project, format.orTable() == Format.TABLE))
                .toList());
    if (model.timing().form() == Timing.Form.VIEW) {
      console.say(model.name() + " is a view, which publishes no rows.");
    }
    return Outcome.DONE;
  }

  private static Row row(History.Publish publish, Project project, boolean abridged) {
    return Row.of(
        publish.runId(),
        ZoneClock.of(project.zone()).at(publish.at().truncatedTo(ChronoUnit.SECONDS)),
        publish.partitions(),
        publish.range(),
        publish.rows(),
        publish.snapshot().orElse(null),
        publish.restored().orElse(null),
        publish
            .source()
            .map(stamp -> abridged ? stamp.commit().substring(0, 12) : stamp.commit())
            .orElse(null),
        publish.source().map(Provenance.Stamp::isDirty).orElse(null),
        publish.promoted().orElse(null));
  }
}
