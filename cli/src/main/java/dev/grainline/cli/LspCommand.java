package dev.grainline.cli;

import dev.grainline.cli.internal.lsp.GrainlineServer;
import dev.grainline.diagnostic.Outcome;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    header = "Serve an editor: problems, completion, navigation and renaming.",
    description =
        "It speaks the Language Server Protocol on standard input and output, and never opens the warehouse.",
    footer = "  grainline lsp --target dev")
final class LspCommand extends Subcommand {
  @Option(
      names = "--stdio",
      order = 1,
      description = "Changes nothing. Some editors pass it to every server.")
  boolean stdio;

  @Override
  Outcome execute(Console console) {
    boolean isOrderly =
        GrainlineServer.serve(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            folder -> builder(folder, console));
    return isOrderly ? Outcome.DONE : Outcome.FAILED;
  }
}
