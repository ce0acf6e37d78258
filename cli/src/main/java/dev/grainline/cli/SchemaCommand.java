package dev.grainline.cli;

import com.google.gson.FormattingStyle;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.ProjectSchema;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Print the JSON Schema of the YAML files, for editors.",
    footer = {"  grainline schema model > model.schema.json", "  grainline schema --write"})
final class SchemaCommand extends Subcommand {
  private enum FileType {
    PROJECT,
    SOURCE,
    MODEL;

    JsonObject schema() {
      return switch (this) {
        case PROJECT -> ProjectSchema.project();
        case SOURCE -> ProjectSchema.source();
        case MODEL -> ProjectSchema.model();
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "TYPE",
      description = "One of ${COMPLETION-CANDIDATES}. Default: one schema for any of them.")
  private @Nullable FileType type;

  @Option(
      names = "--write",
      order = 10,
      description = "Writes all three to the project's .schema folder, as init does.")
  private boolean write;

  @Override
  Outcome execute(Console console) {
    if (write) {
      console.say("Wrote the schemas to " + console.display(writeAll(findProject(console))));
    } else {
      console.print(pretty(type == null ? ProjectSchema.all() : type.schema()));
    }
    return Outcome.DONE;
  }

  /** Returns the folder that it wrote to. */
  static Path writeAll(Path project) {
    Path folder = project.resolve(".schema");
    for (FileType type : FileType.values()) {
      OutputFiles.write(folder.resolve(type + ".json"), pretty(type.schema()));
    }
    return folder;
  }

  private static String pretty(JsonObject schema) {
    return new GsonBuilder()
            .setFormattingStyle(FormattingStyle.PRETTY.withIndent("\t"))
            .disableHtmlEscaping()
            .create()
            .toJson(schema)
        + "\n";
  }
}
