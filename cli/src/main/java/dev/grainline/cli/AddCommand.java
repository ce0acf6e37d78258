package dev.grainline.cli;

import dev.grainline.config.Key;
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
import java.util.function.BiConsumer;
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

  @Option(names = "--footer", paramLabel = "N", description = "How many lines follow the rows.")
  @Nullable Long footer;

  @Option(names = "--no-header", description = "The first line is a row.")
  boolean hasNoHeader;

  @Option(names = "--quote", paramLabel = "CHAR", description = "What encloses a cell, or none.")
  @Nullable String quote;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "What escapes a quote or delimiter.")
  @Nullable String escape;

  @Option(
      names = "--comment",
      paramLabel = "CHAR",
      description = "What starts a line to leave out.")
  @Nullable String comment;

  @Option(names = "--decimal", paramLabel = "CHAR", description = "The decimal mark.")
  @Nullable String decimal;

  @Option(names = "--thousands", paramLabel = "CHAR", description = "What groups digits.")
  @Nullable String thousands;

  @Option(names = "--currency", paramLabel = "SIGN", description = "What stands beside amounts.")
  @Nullable String currency;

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
            csv(),
            keys,
            console.host().environment());
    console.say("Wrote " + console.display(file) + ". Review its types and comments.");
    return Outcome.DONE;
  }

  private Map<String, String> csv() {
    Map<String, String> csv = new TreeMap<>();
    BiConsumer<Key<?>, @Nullable Object> state =
        (key, given) ->
            Optional.ofNullable(given).ifPresent(value -> csv.put(key.name(), value.toString()));
    state.accept(CsvKeys.ENCODING, encoding);
    state.accept(CsvKeys.DELIMITER, delimiter);
    state.accept(CsvKeys.SKIP, skip);
    state.accept(CsvKeys.FOOTER, footer);
    state.accept(CsvKeys.HEADER, hasNoHeader ? "false" : null);
    state.accept(CsvKeys.QUOTE, quote);
    state.accept(CsvKeys.ESCAPE, escape);
    state.accept(CsvKeys.COMMENT, comment);
    state.accept(CsvKeys.DECIMAL, decimal);
    state.accept(CsvKeys.THOUSANDS, thousands);
    state.accept(CsvKeys.CURRENCY, currency);
    return csv;
  }
}
