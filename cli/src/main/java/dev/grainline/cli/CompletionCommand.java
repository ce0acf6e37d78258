package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

@Command(
    header = "Print the script that completes commands and options in bash and zsh.",
    footer = "  source <(grainline completion)")
final class CompletionCommand extends Subcommand {
  @Override
  Outcome execute(Console console) {
    CommandLine all = new CommandLine(CommandSpec.create().name("grainline"));
    for (String name : Commands.names()) {
      all.addSubcommand(name, Commands.parser(name).setCommandName(name));
    }
    console.print(AutoComplete.bash("grainline", all));
    return Outcome.DONE;
  }
}
