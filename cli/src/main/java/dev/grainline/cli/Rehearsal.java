package dev.grainline.cli;

import java.io.Reader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * Runs the everyday commands on the sample project. The launcher records the classes that this
 * loads, and has Java archive them for a quick start.
 */
final class Rehearsal {
  private Rehearsal() {}

  /** The one argument is a folder to work in. */
  public static void main(String[] args) {
    Host real = Host.ofProcess();
    Host host =
        new Host(
            Reader.nullReader(),
            real.out(),
            real.err(),
            Path.of(args[0]),
            Map.of(),
            real.clock(),
            OptionalInt.of(80));
    for (String command :
        List.of(
            "--help",
            "init",
            "run --help",
            "run --date 2024-01-02",
            "plan",
            "run",
            "backfill -s paid_orders+ --from 2024-01-02 --to 2024-01-03",
            "test",
            "compile",
            "ls",
            "status",
            "show customer_activity",
            "show paid_orders --format json")) {
      Main.run(List.of(command.split(" ", -1)), host);
    }
    System.exit(0);
  }
}
