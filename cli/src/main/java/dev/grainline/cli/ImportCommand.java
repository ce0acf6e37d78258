package dev.grainline.cli;

import dev.grainline.dbt.internal.DbtImport;
import dev.grainline.dbt.internal.ImportReport;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Write a new project from a dbt project.",
    description =
        "Reads its files and the manifest that dbt compile has written, and writes into the folder of -p, or the current one. The new project builds beside dbt's tables. -t names the target that dbt compiled for.",
    footer = {
      "  grainline import dbt ../shop -p shop2",
      "  cd shop2 && grainline run && grainline diff --dbt"
    })
final class ImportCommand extends Subcommand {
  /** What can be imported. */
  enum Kind {
    DBT
  }

  @Parameters(index = "0", paramLabel = "dbt", description = "What to import.")
  Kind kind = Kind.DBT;

  @Parameters(index = "1", paramLabel = "DIR", description = "The folder with dbt_project.yml.")
  Path directory = Path.of("");

  @Option(
      names = "--profiles-dir",
      paramLabel = "DIR",
      order = 10,
      description = "The folder with profiles.yml. Default: where dbt looks for it.")
  private @Nullable Path profiles;

  @Override
  void checkArguments() {
    if (!vars.isEmpty()) {
      throw GrainlineException.invalid("import takes no --var: vars come from dbt_project.yml");
    }
  }

  @Override
  Outcome execute(Console console) {
    Path folder = console.resolve(projectDirectory == null ? Path.of("") : projectDirectory);
    ImportReport report =
        new DbtImport(console.resolve(directory), folder, console.host().environment())
            .write(
                Optional.ofNullable(target),
                Optional.ofNullable(profiles).map(console::resolve),
                console.host().clock());
    SchemaCommand.writeAll(folder);
    report.brief().lines().forEach(line -> console.println(ScreenText.escape(line)));
    if (!report.mistakes().isEmpty()) {
      throw GrainlineException.failed(
          "the project is written in "
              + console.display(folder)
              + ", and these need an edit:\n\n"
              + report.mistakes());
    }
    console.println(
        "\nMade a project in "
            + console.display(folder)
            + ". In that folder, try:\n  grainline run\n  grainline diff --dbt");
    return Outcome.DONE;
  }
}
