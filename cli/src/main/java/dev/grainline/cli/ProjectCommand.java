package dev.grainline.cli;

import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Access;
import dev.grainline.environment.Environment;
import dev.grainline.project.LoadOptions;
import dev.grainline.project.Project;
import dev.grainline.run.Warehouse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/** A command that works on a project. */
abstract class ProjectCommand extends Subcommand {
  abstract Outcome execute(Project project, Console console);

  @Override
  final Outcome execute(Console console) {
    LoadOptions options =
        new LoadOptions(Optional.ofNullable(target), vars, console.host().environment());
    return execute(place(Warmup.load(findProject(console), options, connects())), console);
  }

  /** Whether the command is sure to open the target. */
  boolean connects() {
    return true;
  }

  /** The project where the command is to work on it. */
  Project place(Project project) {
    return project;
  }

  static void showWarnings(Project project, Console console) {
    project.warnings().forEach(warning -> console.say(warning.render() + "\n"));
  }

  static Warehouse openToRead(Project project, Console console) {
    return opened(open(project, Access.Mode.READ, Duration.ZERO, console), Environment::view);
  }

  /** Enters the environment that the warehouse is open on, if it is on one. */
  static Warehouse opened(Warehouse warehouse, Consumer<Warehouse> entry) {
    try {
      if (warehouse.project().places().isEnvironment()) {
        entry.accept(warehouse);
      }
      return warehouse;
    } catch (RuntimeException e) {
      warehouse.close();
      throw e;
    }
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
