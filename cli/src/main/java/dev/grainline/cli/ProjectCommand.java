package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import java.time.Duration;
import java.util.Optional;

/** A command that works on a project. */
abstract class ProjectCommand extends Subcommand {
  abstract Outcome execute(Project project, Console console);

  @Override
  final Outcome execute(Console console) {
    LoadOptions options =
        new LoadOptions(Optional.ofNullable(target), vars, console.host().environment());
    return execute(Project.load(findProject(console), options), console);
  }

  static void showWarnings(Project project, Console console) {
    project.warnings().forEach(warning -> console.say(warning.render() + "\n"));
  }

  static Warehouse openToRead(Project project, Console console) {
    return open(project, Access.Mode.READ, Duration.ZERO, console);
  }

  /** Opens the target, so that Ctrl-C cancels what runs on it. */
  static Warehouse open(Project project, Access.Mode mode, Duration patience, Console console) {
    Warehouse warehouse = Warehouse.open(project, mode, patience, console.host().clock());
    console.interruption().onInterrupt(warehouse::cancel);
    return warehouse;
  }

  /** Prints the result of a query, which may use templates. */
  static Outcome printQuery(Project project, String sql, Format format, Console console) {
    RowPrinter printer = format.printer(console);
    try (Warehouse warehouse = openToRead(project, console)) {
      warehouse.query(sql, printer::header, printer::row);
    }
    printer.finish();
    return Outcome.DONE;
  }
}
