package dev.grainline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    header = "Make a small project that runs.",
    description =
        "It comes with sample data, and with completion for VS Code and IntelliJ. No file of yours is replaced.",
    footer = "  grainline init shop && cd shop && grainline run")
final class InitCommand extends Subcommand {
  private static final List<String> PROJECT_FILES =
      List.of(
          "data/orders.csv",
          "sources/orders.yml",
          "models/paid_orders.yml",
          "models/customer_activity.yml",
          "models/daily_revenue.yml",
          "grainline.yml");
  private static final List<String> EDITOR_FILES =
      List.of(".vscode/settings.json", ".vscode/extensions.json", ".idea/jsonSchemas.xml");

  @Parameters(arity = "0..1", paramLabel = "DIR", description = "Default: the current folder.")
  private @Nullable Path directory;

  @Override
  Outcome execute(Console console) {
    Path parent = console.resolve(projectDirectory == null ? Path.of("") : projectDirectory);
    Path folder = directory == null ? parent : parent.resolve(directory).normalize();
    if (isProject(folder)) {
      throw GrainlineException.invalid(folder + " is a project already: name another folder");
    }
    refuseDbtProject(folder);
    List<String> taken = PROJECT_FILES.stream().filter(file -> exists(folder, file)).toList();
    if (!taken.isEmpty()) {
      throw GrainlineException.invalid(
          folder + " already has " + String.join(", ", taken) + ": name another folder");
    }

    for (String file : PROJECT_FILES) {
      OutputFiles.write(folder.resolve(file), template(file).replace("PROJECT_NAME", name(folder)));
    }
    for (String file : EDITOR_FILES) {
      if (exists(folder, file)) {
        console.say("Kept your " + file);
      } else {
        OutputFiles.write(folder.resolve(file), template(file));
      }
    }
    OutputFiles.write(
        folder.resolve(".gitignore"),
        (exists(folder, ".gitignore") ? "\n" : "") + ".grainline/\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    SchemaCommand.writeAll(folder);
    console.say(
        "Made a project in "
            + console.display(folder)
            + ". In that folder, try:\n  grainline run\n  grainline show customer_activity");
    return Outcome.DONE;
  }

  private static boolean exists(Path folder, String file) {
    return Files.exists(folder.resolve(file), LinkOption.NOFOLLOW_LINKS);
  }

  private static String name(Path folder) {
    String name =
        Objects.toString(folder.getFileName(), "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{N}]+", "_");
    return name.matches("\\p{L}.*") && !name.matches("null|true|false") ? name : "project_" + name;
  }

  /** A template's path has no leading dot, which would hide it from git and from Maven. */
  private static String template(String file) {
    String resource = "init/" + file.replaceFirst("^\\.", "");
    try (InputStream in = requireNonNull(InitCommand.class.getResourceAsStream(resource))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
