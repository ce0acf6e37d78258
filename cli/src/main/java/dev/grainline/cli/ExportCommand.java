package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.diagnostic.Outcome;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    header = "Send the changes that are queued for exports, or a whole table again.",
    description = "A run sends its own changes, and any backlog. This builds nothing.",
    footer = {"  grainline export", "  grainline export --resend hosts"})
final class ExportCommand extends ProjectCommand {
  @Mixin WaitOption waiting = new WaitOption();

  @Option(
      names = "--resend",
      paramLabel = "NAME",
      order = 10,
      description = "Sends this model's whole table again, for a new subscriber.")
  private @Nullable String resent;

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    if (resent == null) {
      grainline.export(waiting.patience());
    } else {
      grainline.resend(resent, waiting.patience());
    }
    console.say("Every export is up to date.");
    return Outcome.DONE;
  }
}
