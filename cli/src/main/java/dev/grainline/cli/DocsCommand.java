package dev.grainline.cli;

import dev.grainline.api.Grainline;
import dev.grainline.catalog.Site;
import dev.grainline.catalog.SiteServer;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.Project;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Write a catalog site, with lineage, that works from a file.",
    description = "With no warehouse, or one that a run holds, it shows what the files declare.",
    footer = {"  grainline docs --serve", "  grainline docs -t prod --out public"})
final class DocsCommand extends ProjectCommand {
  private static final int LAST_PORT = 65_535;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      order = 1,
      description = "The folder for index.html. Default: .grainline/site.")
  private @Nullable Path out;

  @Option(
      names = "--serve",
      order = 2,
      description = "Also serves the site, to this machine alone, until Ctrl-C.")
  private boolean serve;

  @Option(
      names = "--port",
      paramLabel = "N",
      order = 3,
      description = "The port for --serve; 0 takes any that is free. Default: 8580.")
  private int port = 8580;

  @Override
  boolean connects() {
    return false;
  }

  @Override
  Outcome execute(Grainline grainline, Progress progress, Console console) {
    if (port < 0 || port > LAST_PORT) {
      throw GrainlineException.invalid("--port takes a number from 0 to " + LAST_PORT);
    }
    Project project = grainline.project();
    Site site = Site.of(project, grainline::openToRead, console.host().clock(), console::say);
    Path folder = out == null ? project.workDirectory().resolve("site") : console.resolve(out);
    console.say("Wrote " + console.display(site.write(folder)));
    if (serve) {
      CountDownLatch stopped = new CountDownLatch(1);
      console.interruption().onInterrupt(stopped::countDown);
      try (SiteServer server = site.serve(port, folder)) {
        console.say("Serving at " + server.address() + " until Ctrl-C");
        stopped.await();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
    return Outcome.DONE;
  }
}
