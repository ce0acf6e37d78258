package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.internal.TextTable;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Every command. Only the one that runs is inspected, which keeps start-up short. */
final class Commands {
  private record Entry(String name, Class<? extends Subcommand> type) {}

  /** In the order of the help. */
  private static final List<Entry> ALL =
      List.of(
          new Entry("init", InitCommand.class),
          new Entry("import", ImportCommand.class),
          new Entry("add", AddCommand.class),
          new Entry("run", RunCommand.class),
          new Entry("backfill", BackfillCommand.class),
          new Entry("test", TestCommand.class),
          new Entry("plan", PlanCommand.class),
          new Entry("status", StatusCommand.class),
          new Entry("verify", VerifyCommand.class),
          new Entry("compile", CompileCommand.class),
          new Entry("ls", LsCommand.class),
          new Entry("sql", SqlCommand.class),
          new Entry("show", ShowCommand.class),
          new Entry("profile", ProfileCommand.class),
          new Entry("query", QueryCommand.class),
          new Entry("history", HistoryCommand.class),
          new Entry("rollback", RollbackCommand.class),
          new Entry("tag", TagCommand.class),
          new Entry("maintain", MaintainCommand.class),
          new Entry("erase", EraseCommand.class),
          new Entry("export", ExportCommand.class),
          new Entry("diff", DiffCommand.class),
          new Entry("promote", PromoteCommand.class),
          new Entry("deps", DepsCommand.class),
          new Entry("docs", DocsCommand.class),
          new Entry("lsp", LspCommand.class),
          new Entry("schema", SchemaCommand.class),
          new Entry("completion", CompletionCommand.class));

  private Commands() {}

  static List<String> names() {
    return ALL.stream().map(Entry::name).toList();
  }

  /** The name of the command that a word stands for: {@code build} is {@code run}. */
  private static String meant(String word) {
    return word.equals("build") ? "run" : word;
  }

  static boolean readsProject(String word) {
    String name = meant(word);
    return ALL.stream()
        .anyMatch(
            entry ->
                entry.name().equals(name) && ProjectCommand.class.isAssignableFrom(entry.type()));
  }

  /** The parser of a command's arguments. */
  static CommandLine parser(String word) {
    String name = meant(word);
    for (Entry entry : ALL) {
      if (entry.name().equals(name)) {
        return new CommandLine(entry.type())
            .setCommandName("grainline " + name)
            .setExpandAtFiles(false) // @name is a selector
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOverwrittenOptionsAllowed(true)
            .setUsageHelpWidth(100)
            .setUsageHelpLongOptionsMaxWidth(30);
      }
    }
    throw GrainlineException.invalid(
        name.startsWith("-")
            ? "options go after the command's name, as in: grainline run -p DIR"
            : "unknown command \"" + name + "\": " + Suggestions.fix(name, names()));
  }

  static String overview() {
    List<List<String>> rows =
        ALL.stream()
            .map(
                entry ->
                    List.of(
                        "  " + entry.name(), entry.type().getAnnotation(Command.class).header()[0]))
            .toList();
    return """
        Grainline builds YAML data models, a partition at a time, on DuckDB, PostgreSQL, Trino and Spark.

        Usage: grainline COMMAND [OPTIONS]
               grainline COMMAND --help
               grainline --version

        Commands:
        %s

        To begin:
          grainline init shop && cd shop && grainline run

        Exit status: 0 done; 1 a model, import or test failed; 2 the project or the command is invalid;
        3 a partition that was asked for is not ready; 4 another run holds the target; 130 interrupted.\
        """
        .formatted(String.join("\n", TextTable.lines(rows)));
  }
}
