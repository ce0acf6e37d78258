package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.TIMESTAMPTZ;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.maintenance.internal.Tags;
import dev.grainline.model.Ref;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.time.internal.ZoneClock;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Pin the present state of models under a name, for --at.",
    description = "Maintain keeps what a tag pins. With no name, it lists the tags. Iceberg only.",
    footer = {
      "  grainline tag year_end -s tag:finance",
      "  grainline show revenue --at year_end",
      "  grainline tag --drop year_end"
    })
final class TagCommand extends ProjectCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("tag", VARCHAR),
          new Column("at", TIMESTAMPTZ),
          new Column("name", VARCHAR),
          new Column("snapshot", VARCHAR));

  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin WaitOption waiting = new WaitOption();
  @Mixin FormatOption format = new FormatOption();

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "The tag.")
  private @Nullable String name;

  @Option(names = "--drop", order = 10, description = "Takes the tag away.")
  private boolean drops;

  @Override
  void checkArguments() {
    if (drops && name == null) {
      throw GrainlineException.invalid("--drop needs the name of a tag");
    }
  }

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    if (name == null) {
      list(grainline, console);
      return Outcome.DONE;
    }
    Set<Ref> selected = grainline.select(selection.get());
    try (Warehouse warehouse = grainline.openToWrite(waiting.patience())) {
      if (drops) {
        Tags.drop(warehouse, name);
        console.say("Dropped the tag " + name + ".");
      } else {
        Tags.Tagged tagged = Tags.put(warehouse, name, selected);
        console.say(
            "Tagged "
                + ScreenText.count(
                    tagged.pins().stream().filter(pin -> !pin.ref().isSource()).count(), "model")
                + " as "
                + name
                + ". "
                + (tagged.isNative()
                    ? "Other tools see it as an Iceberg tag on each table."
                    : "Other tools see no tag; give them the snapshot ids that \"grainline tag\" lists."));
      }
    }
    return Outcome.DONE;
  }

  private void list(Grainline grainline, Console console) {
    List<Row> rows = new ArrayList<>();
    try (Warehouse warehouse = grainline.openToRead()) {
      Tags.all(warehouse.ledger())
          .forEach(
              (tag, pins) ->
                  pins.forEach(
                      pin ->
                          rows.add(
                              Row.of(
                                  tag,
                                  ZoneClock.of(warehouse.project().zone())
                                      .at(pin.at().truncatedTo(ChronoUnit.SECONDS)),
                                  (pin.ref().isSource() ? "source:" : "") + pin.ref().name(),
                                  pin.version().isEmpty() ? null : pin.version()))));
    }
    format.orTable().print(console, COLUMNS, rows);
  }
}
