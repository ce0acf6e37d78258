package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.git.internal.GitSettings;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The {@code grainline} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Each of these saves picocli from loading classes that no command needs.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    GitSettings.isolate();
    if (args.length > 0 && Commands.readsProject(args[0])) {
      Warmup.begin();
    }
    Interruption interruption = new Interruption();
    Thread hook = new Thread(interruption::interrupt, "grainline-interrupt");
    Runtime.getRuntime().addShutdownHook(hook);
    Outcome outcome = run(List.of(args), new Console(Host.ofProcess(), interruption));
    System.exit(outcome.exitStatus());
  }

  /** Runs one command in this process, and returns its exit status. */
  public static int run(List<String> args, Host host) {
    return run(args, new Console(host, new Interruption())).exitStatus();
  }

  static Outcome run(List<String> args, Console console) {
    try {
      Outcome outcome = dispatch(args, console);
      console.flush();
      return outcome;
    } catch (RuntimeException | Error failure) {
      return Failures.report(failure, console);
    } finally {
      console.interruption().finished();
    }
  }

  private static Outcome dispatch(List<String> args, Console console) {
    if (args.isEmpty()) {
      console.say(Commands.overview());
      return Outcome.INVALID;
    }
    String first = args.get(0);
    if (first.equals("--version") || first.equals("-V")) {
      console.println("grainline " + Version.current());
      return Outcome.DONE;
    }
    if (List.of("help", "--help", "-h").contains(first)) {
      if (args.size() > 1 && !args.get(1).startsWith("-")) {
        return dispatch(List.of(args.get(1), "--help"), console);
      }
      console.println(Commands.overview());
      return Outcome.DONE;
    }
    return execute(Commands.parser(first), args.subList(1, args.size()), console);
  }

  private static Outcome execute(CommandLine parser, List<String> args, Console console) {
    // A query may begin with a comment; no option has a space in its name.
    parser.setUnmatchedOptionsArePositionalParams(
        args.stream().anyMatch(arg -> arg.startsWith("-- ")));
    ParseResult parsed;
    try {
      parsed = parser.parseArgs(args.toArray(String[]::new));
    } catch (ParameterException mistake) {
      // The arguments after the wrong one may name the project.
      parser.getCommandSpec().parser().collectErrors(true);
      parser.parseArgs(args.toArray(String[]::new));
      throw refusal(parser.getCommand(), Failures.usage(mistake), console);
    }
    while (parsed.hasSubcommand()) {
      parsed = parsed.subcommand();
    }
    CommandLine chosen = parsed.commandSpec().commandLine();
    if (parsed.isUsageHelpRequested()) {
      console.print(chosen.getUsageMessage(CommandLine.Help.Ansi.OFF));
      return Outcome.DONE;
    }
    Subcommand command = chosen.getCommand();
    try {
      command.checkArguments();
    } catch (GrainlineException mistake) {
      throw refusal(command, mistake, console);
    }
    return command.execute(console);
  }

  private static GrainlineException refusal(
      Subcommand command, GrainlineException mistake, Console console) {
    command.refusedFor(mistake, console);
    return mistake;
  }
}
