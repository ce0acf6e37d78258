package dev.grainline.cli;

import dev.grainline.engine.Adapter;
import dev.grainline.git.internal.GitSettings;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.PersonIdent;

/**
 * Runs the everyday commands on the sample project. The launcher records the classes that this
 * loads, and has Java archive them for a quick start.
 */
final class Rehearsal {
  private final Path folder;
  private final Host host;

  private Rehearsal(Path folder) {
    Host real = Host.ofProcess();
    this.folder = folder;
    this.host =
        new Host(
            Reader.nullReader(),
            real.out(),
            real.err(),
            folder,
            Map.of(),
            real.clock(),
            OptionalInt.of(80));
  }

  /** The one argument is a folder to work in. */
  public static void main(String[] args) throws IOException, GitAPIException {
    GitSettings.isolate();
    Warmup.begin();
    Adapter.installed().forEach(Adapter::loadDriver);
    Rehearsal rehearsal = new Rehearsal(Files.createDirectories(Path.of(args[0], "project")));
    rehearsal.run("--help", "init", "run --help", "run --date 2024-01-02");
    rehearsal.grow();
    rehearsal.run(
        "run",
        "backfill -s paid_orders+ --from 2024-01-02 --to 2024-01-03",
        "plan",
        "test",
        "compile",
        "ls",
        "status",
        "show customer_activity",
        "show paid_orders --format json");
    System.exit(0);
  }

  /** Adds what real projects have and the sample lacks: a table to read, a history, and git. */
  private void grow() throws IOException, GitAPIException {
    Files.writeString(folder.resolve("sources/paid.yml"), "{table: paid_orders, time: ordered_at}");
    Files.writeString(
        folder.resolve("models/versions.yml"),
        "{materialization: scd2, from: source.paid, feed: full, grain: [order_id]}");
    // Looking for a revision first keeps JGit from reading or writing the user's own settings.
    Files.createDirectories(folder.resolve(".git"));
    run("ls -s git:HEAD");
    try (Git git = Git.init().setDirectory(folder.toFile()).call()) {
      git.add().addFilepattern("models").addFilepattern("grainline.yml").call();
      PersonIdent author = new PersonIdent("Grainline", "");
      git.commit().setAuthor(author).setCommitter(author).setMessage("Rehearse").call();
    }
  }

  private void run(String... commands) {
    for (String command : commands) {
      Main.run(List.of(command.split(" ", -1)), host);
    }
  }
}
