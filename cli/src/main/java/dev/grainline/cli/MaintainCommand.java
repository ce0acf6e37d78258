package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.engine.Storage;
import dev.grainline.maintenance.Holding;
import dev.grainline.maintenance.Upkeep;
import dev.grainline.model.Ref;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Compact tables, expire old snapshots, and drop the tables of removed models.",
    footer = {
      "  grainline maintain",
      "  grainline maintain -s revenue --keep \"30 days\"",
      "  grainline maintain --drop-env trial",
      "  grainline maintain --prune"
    })
final class MaintainCommand extends ProjectCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("table", VARCHAR),
          new Column("files_before", BIGINT),
          new Column("files_after", BIGINT),
          new Column("snapshots_expired", BIGINT));

  @Mixin WaitOption waiting = new WaitOption();
  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--keep",
      paramLabel = "DURATION",
      converter = Converters.Patience.class,
      order = 10,
      description = "Keeps the snapshots that are younger than this, for rollback. Default: 7d.")
  private Duration keep = Duration.ofDays(7);

  @Option(
      names = "--prune",
      order = 11,
      description = "Lists the tables of removed models and sources, asks, and drops them.")
  private boolean prunes;

  @Option(
      names = {"-y", "--yes"},
      order = 12,
      description = "Prunes without asking.")
  private boolean isConfirmed;

  @Option(
      names = "--drop-observations",
      order = 13,
      description = "Also prunes observations and captured changes, which cannot be had again.")
  private boolean dropsObservations;

  @Option(
      names = "--drop-env",
      paramLabel = "NAME",
      order = 14,
      description = "Drops an environment, and does nothing else.")
  private @Nullable String environment;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    if (!prunes && (isConfirmed || dropsObservations)) {
      throw GrainlineException.invalid("--yes and --drop-observations go with --prune");
    }
    if (environment != null) {
      return drop(grainline.inEnvironment(environment), console);
    }
    Set<Ref> selected = grainline.select(selection.get());
    try (Warehouse warehouse = grainline.openToWrite(waiting.patience())) {
      if (prunes) {
        prune(warehouse, console);
      }
      List<Row> rows = new ArrayList<>();
      Upkeep.compact(
          warehouse,
          selected,
          keep,
          (table, done) -> {
            console.status("compacted " + table);
            rows.add(
                Row.of(
                    table.toString(),
                    done.filesBefore(),
                    done.filesAfter(),
                    done.versionsExpired()));
          });
      console.status("");
      if (!rows.isEmpty() || format.given().isPresent()) {
        format.orTable().print(console, COLUMNS, rows);
        console.flush();
      }
      console.say(Upkeep.reclaim(warehouse).map(MaintainCommand::sizes).orElse(totals(rows)));
    }
    return Outcome.DONE;
  }

  private Outcome drop(Grainline aside, Console console) {
    if (prunes) {
      throw GrainlineException.invalid("--drop-env and --prune are two jobs: give one at a time");
    }
    try (Warehouse warehouse = aside.openToWrite(waiting.patience())) {
      Upkeep.dropEnvironment(warehouse);
    }
    console.say("Dropped the environment " + environment + ".");
    return Outcome.DONE;
  }

  private void prune(Warehouse warehouse, Console console) {
    List<Holding> doomed = new ArrayList<>();
    for (Holding holding : Upkeep.prunable(warehouse)) {
      boolean isObserved = holding.role() == Holding.Role.OBSERVATIONS;
      boolean goes = !isObserved || dropsObservations;
      console.say(
          (goes ? "to drop: " : "kept:    ")
              + holding.table()
              + ", of the removed "
              + holding.owner().orElseThrow()
              + (isObserved ? "; it holds observations, which cannot be had again" : "")
              + (goes ? "" : " (--drop-observations drops it)"));
      if (goes) {
        doomed.add(holding);
      }
    }
    String count = ScreenText.count(doomed.size(), "table");
    if (doomed.isEmpty()) {
      console.say("There is nothing to drop.");
    } else if (isConfirmed || console.confirm("Drop " + count + " for good?")) {
      Upkeep.prune(warehouse, doomed);
      console.say("Dropped " + count + ".");
    } else {
      console.say("Nothing was dropped.");
    }
  }

  private static String sizes(Storage.Sizes sizes) {
    return String.format(
        Locale.ROOT,
        "Compacted the warehouse: %,.1f MB before, %,.1f MB after.",
        sizes.before() / 1e6,
        sizes.after() / 1e6);
  }

  private static String totals(List<Row> rows) {
    IntToLongFunction sum = at -> rows.stream().mapToLong(row -> row.number(at)).sum();
    return "Compacted %s: %s before, %s after; %s expired."
        .formatted(
            ScreenText.count(rows.size(), "table"),
            ScreenText.count(sum.applyAsLong(1), "file"),
            sum.applyAsLong(2),
            ScreenText.count(sum.applyAsLong(3), "snapshot"));
  }
}
