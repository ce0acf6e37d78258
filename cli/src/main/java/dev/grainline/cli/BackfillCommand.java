package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.run.RunReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Recompute a range of partitions, and what was built from them.",
    description = "Earlier partitions that the range needs are built first.",
    customSynopsis = "grainline backfill --from DATE --to DATE [OPTIONS]",
    footer = {
      "  grainline backfill --from 2024-01-01 --to 2024-01-31",
      "  grainline backfill -s page_views --from 2024-01-31T10 --to 2024-01-31T14 --no-cascade"
    })
final class BackfillCommand extends BuildCommand {
  @Mixin RangeOptions range = new RangeOptions();

  @Option(
      names = "--no-cascade",
      order = 12,
      description = "Leaves what depends on the range stale, for the next run.")
  private boolean noCascade;

  @Override
  void checkArguments() {
    range.requireBoth();
  }

  @Override
  RunReport build(Grainline grainline) {
    return grainline.backfill(
        range
            .backfill()
            .select(selection.get())
            .cascade(!noCascade)
            .waitUpTo(patience)
            .threads(threads));
  }
}
