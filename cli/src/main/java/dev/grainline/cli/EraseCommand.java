package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.erase.Eraser;
import dev.grainline.erase.KeyList;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Remove an entity, such as a user, from all history, for good.",
    description =
        "Its rows go from every import, observation and model, and what was aggregated from them is restated. A salted hash of the key keeps later runs from bringing it back.",
    footer = {
      "  grainline erase --entity user --key 42 --dry-run",
      "  grainline erase --entity user --keys-from requests.txt -t prod"
    })
final class EraseCommand extends ProjectCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("place", VARCHAR),
          new Column("action", VARCHAR),
          new Column("rows", BIGINT),
          new Column("partitions", VARCHAR));

  @Mixin WaitOption waiting = new WaitOption();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--entity",
      paramLabel = "NAME",
      required = true,
      order = 10,
      description = "An entity that a column declares.")
  private String entity = "";

  @Option(
      names = "--key",
      paramLabel = "VALUE",
      order = 11,
      description = "The key to erase. May be repeated.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--keys-from",
      paramLabel = "FILE",
      order = 12,
      description = "A file with one key a line, which keeps keys out of the shell's history.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--dry-run",
      order = 13,
      description = "Lists what would change, and changes nothing.")
  private boolean isDryRun;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    KeyList given = given(grainline.project(), console);
    Eraser.Report report;
    try (Warehouse warehouse =
        isDryRun ? grainline.openToRead() : grainline.openToWrite(waiting.patience())) {
      report = new Eraser(warehouse, entity).erase(given, isDryRun, progress);
    }
    if (!report.changes().isEmpty() || format.given().isPresent()) {
      format
          .orTable()
          .print(console, COLUMNS, report.changes().stream().map(EraseCommand::row).toList());
      console.flush();
    }
    String what = ScreenText.count(given.size(), "key") + " of " + entity;
    if (report.changes().stream().allMatch(change -> change.rows().isEmpty())) {
      console.say("No row was found for " + what + ". Keys must match exactly, in case too.");
    }
    console.say(
        isDryRun
            ? "This was a dry run, and nothing was changed. An erasure would not reach:"
            : "Erased " + what + ", which later runs leave out. Not reached:");
    report.unreached().forEach(note -> console.say("  - " + note));
    if (report.stale().isEmpty()) {
      return Outcome.DONE;
    }
    console.say(
        "These could not be restated or exported, and may still count the entity:  "
            + report.stale().stream().map(Ref::name).collect(joining(", "))
            + "\n  they failed, or wait for an edit or an input; put that right, run, and erase again");
    return Outcome.FAILED;
  }

  private KeyList given(Project project, Console console) {
    Map<String, Path> named = new LinkedHashMap<>();
    files.forEach(file -> named.put(file.toString(), console.resolve(file)));
    KeyList given = Eraser.keys(project, entity, keys, named);
    if (given.size() == 0) {
      throw GrainlineException.invalid(
          "there is no key to erase: give --key VALUE, or --keys-from FILE with one key a line");
    }
    return given;
  }

  private static Row row(Eraser.Change change) {
    return Row.of(change.place(), change.action(), change.rows().orElse(null), change.partitions());
  }
}
