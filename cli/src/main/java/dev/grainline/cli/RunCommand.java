package dev.grainline.cli;

import dev.grainline.model.Ref;
import dev.grainline.plan.Request;
import dev.grainline.time.Interval;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Build every partition that is stale, or missing and ready.",
    description =
        "Imports new files, then builds in dependency order. Rows are tested before they are published. Running again, after anything, continues where it stopped.",
    footer = {
      "  grainline run",
      "  grainline run -s +revenue --exclude tag:slow",
      "  grainline run -t prod --date 2024-01-31 --wait 30m"
    })
final class RunCommand extends BuildCommand {
  @Option(
      names = "--date",
      paramLabel = "DATE",
      converter = Converters.DayOrHour.class,
      order = 10,
      description =
          "Builds through this day (2024-01-31) or hour (2024-01-31T10), and exits with 3 if it is not ready. Default: all that is ready.")
  private @Nullable Interval date;

  @Option(
      names = "--from",
      paramLabel = "DATE",
      converter = Converters.DayOrHour.class,
      order = 11,
      description = "With --env: builds only from this day or hour on, in this run and later ones.")
  private @Nullable Interval from;

  @Override
  Optional<Interval> horizon() {
    return Optional.ofNullable(from);
  }

  @Override
  Request request(Set<Ref> selected) {
    return new Request.CatchUp(selected, Optional.ofNullable(date));
  }
}
