package dev.grainline.cli;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;
import static java.util.stream.Collectors.joining;

import dev.grainline.api.DayOrHour;
import dev.grainline.api.Grainline;
import dev.grainline.api.Plan;
import dev.grainline.api.RunOptions;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.plan.Step;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Show what run would build and why, changing nothing.",
    description = "With --from and --to, it shows what that backfill would build.",
    footer = {
      "  grainline plan",
      "  grainline plan --against origin/main --format markdown",
      "  grainline plan -s bookings --from 2024-01-01 --to 2024-01-31 --format json"
    })
final class PlanCommand extends EnvironmentCommand {
  private static final List<Column> COLUMNS =
      List.of(
          new Column("model", VARCHAR),
          new Column("partitions", BIGINT),
          new Column("range", VARCHAR),
          new Column("reason", VARCHAR));

  @Mixin RangeOptions range = new RangeOptions();
  @Mixin SelectionOptions selection = new SelectionOptions();
  @Mixin FormatOption format = new FormatOption();

  @Option(
      names = "--date",
      paramLabel = "DATE",
      converter = Converters.Date.class,
      order = 9,
      description = "Plans a run through this day or hour.")
  private @Nullable DayOrHour date;

  @Option(
      names = "--against",
      paramLabel = "REV",
      order = 8,
      description =
          "Reviews what differs from a git revision: definitions, breaks, and all downstream.")
  private @Nullable String against;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    if (against != null) {
      return review(grainline, against, console);
    }
    Plan plan = plan(grainline);
    plan.importFailures().forEach(console::say);
    List<Step> steps = plan.steps();
    boolean forPeople = format.orTable() == Format.TABLE;
    if (steps.isEmpty() && forPeople) {
      console.say("There is nothing to build.");
    } else {
      List<Row> rows = steps.stream().map(step -> row(step, forPeople)).toList();
      format.orTable().print(console, COLUMNS, rows);
    }
    return Outcome.DONE;
  }

  private Plan plan(Grainline grainline) {
    boolean isBackfill = range.to().isPresent() || (range.isGiven() && environment == null);
    if (date != null && isBackfill) {
      throw GrainlineException.invalid(
          "--date plans a run, and --from with --to a backfill: give one or the other");
    }
    if (isBackfill) {
      return grainline.plan(range.backfill().select(selection.get()));
    }
    RunOptions options = new RunOptions().select(selection.get());
    Optional.ofNullable(date).ifPresent(options::through);
    range.from().ifPresent(options::from);
    return grainline.plan(options);
  }

  private Outcome review(Grainline grainline, String revision, Console console) {
    if (date != null || range.isGiven() || environment != null) {
      throw GrainlineException.invalid(
          "--against reviews the next run in production: leave out --date, --from, --to and --env");
    }
    ReviewPrinter.print(grainline.review(revision, selection.get()), format.orTable(), console);
    return Outcome.DONE;
  }

  private static Row row(Step step, boolean abridged) {
    String ranges =
        step.calendar()
            .map(
                calendar ->
                    abridged
                        ? calendar.describe(step.ranges())
                        : step.ranges().intervals().stream()
                            .map(calendar::describe)
                            .collect(joining(", ")))
            .orElse("all");
    String name = (step.model().isSource() ? "source:" : "") + step.model().name();
    return Row.of(name, step.partitions(), ranges, step.reason());
  }
}
