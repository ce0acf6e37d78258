package dev.grainline.cli;

import dev.grainline.api.DayOrHour;
import dev.grainline.api.Grainline;
import dev.grainline.api.RunOptions;
import dev.grainline.run.RunReport;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Build every partition that is stale, or missing and ready.",
    description =
        "Imports new files, then builds in dependency order. Rows are tested before they are published. Running again, after anything, continues where it stopped. build is another name for it.",
    footer = {
      "  grainline run",
      "  grainline run -s +revenue --exclude tag:slow",
      "  grainline run -t prod --date 2024-01-31 --wait 30m"
    })
final class RunCommand extends BuildCommand {
  @Option(
      names = "--date",
      paramLabel = "DATE",
      converter = Converters.Date.class,
      order = 10,
      description =
          "Builds through this day (2024-01-31) or hour (2024-01-31T10), and exits with 3 if it is not ready. Default: all that is ready.")
  private @Nullable DayOrHour date;

  @Option(
      names = "--from",
      paramLabel = "DATE",
      converter = Converters.Date.class,
      order = 11,
      description = "With --env: builds only from this day or hour on, in this run and later ones.")
  private @Nullable DayOrHour from;

  @Option(
      names = "--full-refresh",
      order = 13,
      description =
          "Computes all of the selected models again. Observations and logs of sources are kept.")
  private boolean isFullRefresh;

  @Option(
      names = "--sample",
      paramLabel = "ENTITY=SHARE",
      order = 12,
      description =
          "With --env: keeps this share of an entity in every source that declares it, in this run and later ones.")
  private @Nullable String sample;

  @Override
  RunReport build(Grainline grainline) {
    RunOptions options =
        new RunOptions()
            .select(selection.get())
            .waitUpTo(patience)
            .threads(threads)
            .fullRefresh(isFullRefresh);
    Optional.ofNullable(date).ifPresent(options::through);
    Optional.ofNullable(from).ifPresent(options::from);
    Optional.ofNullable(sample).ifPresent(options::sample);
    return grainline.run(options);
  }
}
