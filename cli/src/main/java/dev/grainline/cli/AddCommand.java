package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.internal.Drafts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    header = "Writes a source for some files, with the types that they show.",
    description = "Reads every row, and writes sources/NAME.yml for you to review.",
    footer = {
      "  grainline add source data/customers.csv",
      "  grainline add source 'data/orders/**/*.csv' --name orders --encoding windows-1252"
    })
final class AddCommand extends Subcommand {
  /** What can be added. */
  enum Kind {
    SOURCE
  }

  @Parameters(index = "0", paramLabel = "source", description = "What to add.")
  Kind kind = Kind.SOURCE;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "PATH",
      description = "A file, a folder, or a pattern in quotes.")
  List<String> paths = new ArrayList<>();

  @Option(names = "--name", paramLabel = "NAME", description = "Default: the file's or folder's.")
  @Nullable String name;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The files' encoding. Default: UTF-8.")
  @Nullable String encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates cells. Default: detected.")
  @Nullable String delimiter;

  @Option(
      names = "--skip",
      paramLabel = "N",
      description = "How many lines stand above the header.")
  @Nullable Long skip;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "The sheet, of a workbook that has several.")
  @Nullable String sheet;

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The connection that reaches an s3:// path.")
  @Nullable String connection;

  @Override
  Outcome execute(Console console) {
    Path project = findProject(console);
    if (paths.size() > 1) {
      throw GrainlineException.invalid(
          "a source has one path: put the pattern in quotes, so that the shell leaves it alone");
    }
    Map<String, String> csv = new TreeMap<>();
    Optional.ofNullable(encoding).ifPresent(value -> csv.put(CsvKeys.ENCODING.name(), value));
    Optional.ofNullable(delimiter).ifPresent(value -> csv.put(CsvKeys.DELIMITER.name(), value));
    Optional.ofNullable(skip).ifPresent(value -> csv.put(CsvKeys.SKIP.name(), value.toString()));
    Map<String, String> keys = new TreeMap<>();
    Optional.ofNullable(sheet).ifPresent(value -> keys.put(SourceKeys.SHEET.name(), value));
    Optional.ofNullable(connection)
        .ifPresent(value -> keys.put(SourceKeys.CONNECTION.name(), value));
    Path file =
        Drafts.write(
            project,
            console.resolve(Path.of("")),
            paths.get(0),
            Optional.ofNullable(name),
            csv,
            keys,
            console.host().environment());
    console.say("Wrote " + console.display(file) + ". Review its types and comments.");
    return Outcome.DONE;
  }
}
