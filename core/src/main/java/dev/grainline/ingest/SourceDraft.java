package dev.grainline.ingest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Adapter;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileListing;
import dev.grainline.ingest.internal.file.PathValues;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.ingest.internal.remote.Connections;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.ingest.internal.value.TypeGuess;
import dev.grainline.internal.Internal;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Interval;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Writes a source's YAML file, with types inferred from every row of its files, for review. */
public final class SourceDraft {
  private static final int MOST_TITLE_LINES = 20;
  private static final Pattern ONE_CELL = Pattern.compile("(\"[^\"]*\"|[^,;\t|]*)[,;\t|\\s]*");

  private final Ingest ingest;
  private final String pattern;
  private final Map<String, String> keys;
  private final FileListing listing;
  private final List<DataFile> files;
  private final Map<String, String> csv;
  private final Map<String, TypeGuess> guesses = new LinkedHashMap<>();
  private final Map<String, SqlType> ownTypes = new HashMap<>();
  private long rows;
  private long badRows;

  private SourceDraft(
      Ingest ingest, String pattern, Map<String, String> csv, Map<String, String> keys) {
    this.ingest = ingest;
    this.pattern = pattern;
    this.csv = new LinkedHashMap<>(csv);
    this.keys = keys;
    Source source = source(csv, List.of());
    Diagnostics diagnostics = new Diagnostics();
    SourceKeys.validate(source, diagnostics);
    diagnostics.throwErrors();
    this.listing = FileListing.of(ingest, source);
    this.files = listing.files();
    files.forEach(DataFile::expect);
  }

  /**
   * Writes {@code sources/NAME.yml}, and gives its path. An existing source is never overwritten.
   *
   * @param pattern a file, a folder or a glob, relative to the project
   * @param name by default, that of the file or folder
   * @param csv the keys of {@code csv} that the user stated
   */
  public static Path write(
      Path project, String pattern, Optional<String> name, Map<String, String> csv) {
    return write(project, pattern, name, csv, Map.of(), Connections.NONE);
  }

  /** The same, with other keys that the user stated, such as one of the project's connections. */
  @Internal
  public static Path write(
      Path project,
      String pattern,
      Optional<String> name,
      Map<String, String> csv,
      Map<String, String> keys,
      Connections connections) {
    Adapter embedded =
        Adapter.installed().stream().filter(Adapter::isEmbedded).findFirst().orElseThrow();
    Ingest ingest =
        new Ingest(
            project,
            new Places("draft"),
            ZoneOffset.UTC,
            Interval.BEGINNING,
            Clock.systemUTC(),
            embedded,
            true,
            connections);
    SourceDraft draft = new SourceDraft(ingest, pattern, csv, keys);
    try (draft.listing) {
      return draft.write(project, name);
    }
  }

  private Path write(Path project, Optional<String> name) {
    if (files.isEmpty()) {
      throw GrainlineException.invalid("no file matches " + pattern + " in " + project);
    }
    String chosen = name.orElseGet(() -> nameOf(pattern));
    if (!chosen.matches(Ref.NAME)) {
      throw GrainlineException.invalid(
          "\""
              + chosen
              + "\" cannot name a source: give --name with letters, digits and underscores");
    }
    List<DataFile> others =
        FileListing.of(project, "sources/**/" + chosen + ".{yml,yaml}", Optional.empty()).files();
    if (!others.isEmpty()) {
      throw GrainlineException.invalid(
          others.get(0).name() + " exists already: remove it, or give another --name");
    }
    String yaml = infer();
    Path file = project.resolve("sources").resolve(chosen + ".yml");
    try {
      Files.createDirectories(project.resolve("sources"));
      return Files.writeString(file, yaml, StandardOpenOption.CREATE_NEW);
    } catch (IOException e) {
      throw GrainlineException.failed(file + " cannot be written (" + e + ")");
    }
  }

  /** A path that was typed in {@code directory}, or else in the project, as a source spells it. */
  public static String pattern(Path project, Path directory, String typed) {
    String path = typed.replace('\\', '/');
    int wild = path.replace('?', '*').indexOf('*');
    int split = wild < 0 ? path.length() : path.lastIndexOf('/', wild) + 1;
    Path start = directory.resolve(path.substring(0, split)).normalize();
    boolean isTheProjects =
        !directory.startsWith(project) && Files.exists(project.resolve(path.substring(0, split)));
    if (!Files.exists(start) || (isTheProjects && !start.startsWith(project))) {
      return path;
    }
    String base =
        (start.startsWith(project) ? project.relativize(start) : start)
            .toString()
            .replace('\\', '/');
    return base + (base.isEmpty() || wild < 0 ? "" : "/") + path.substring(split);
  }

  /** The last part of the path that starts with a name: {@code orders} in {@code orders/*.csv}. */
  private static String nameOf(String pattern) {
    String name = "";
    for (String part : pattern.split("[/\\\\]", -1)) {
      String stem = SourceKeys.plainName(part.replaceFirst("([.*?\\[{].*|\\d{4}-\\d\\d.*)", ""));
      stem = stem.replaceAll("[^\\p{L}\\p{N}]+", "_").replaceAll("^_|_$", "");
      name = stem.isEmpty() || part.contains("=") ? name : stem;
    }
    return name;
  }

  private String infer() {
    List<String> header = headerBelowTitle();
    read(header);
    if (guesses.values().stream().anyMatch(TypeGuess::showsDecimalComma)) {
      csv.putAll(new TreeMap<>(Map.of(CsvKeys.DECIMAL.name(), ",", CsvKeys.THOUSANDS.name(), ".")));
      read(header);
    } else if (guesses.values().stream().anyMatch(TypeGuess::showsThousandsComma)) {
      csv.put(CsvKeys.THOUSANDS.name(), ",");
      read(header);
    }
    if (guesses.isEmpty()) {
      throw GrainlineException.failed(pattern + " is empty: it has no rows and no header");
    }
    return yaml();
  }

  /**
   * The first file's columns, if lines of one cell stand above them. Once declared, they are found.
   */
  private List<String> headerBelowTitle() {
    DataFile first = files.get(0);
    if (first.format() != DataFile.Format.DELIMITED
        || csv.containsKey(CsvKeys.SKIP.name())
        || csv.containsKey(CsvKeys.DELIMITER.name())) {
      return List.of();
    }
    Charset encoding = SourceKeys.csv(source(csv, List.of())).get(CsvKeys.ENCODING);
    int titles;
    try (BufferedReader text = first.text(encoding, Hashes.start())) {
      List<String> lines = text.lines().limit(MOST_TITLE_LINES).toList();
      titles = (int) lines.stream().takeWhile(ONE_CELL.asMatchPredicate()).count();
      if (titles == 0 || titles == lines.size()) {
        return List.of();
      }
    } catch (IOException e) {
      throw first.unreadable(e, encoding);
    } catch (UncheckedIOException e) {
      throw first.unreadable(requireNonNull(e.getCause()), encoding);
    }
    Map<String, String> skipping = new HashMap<>(csv);
    skipping.put(CsvKeys.SKIP.name(), Integer.toString(titles));
    try (RecordReaders reading = new RecordReaders(ingest, source(skipping, List.of()));
        Records records = reading.open(first)) {
      return Column.names(records.columns());
    }
  }

  private Source source(Map<String, String> options, List<String> columns) {
    Diagnostics diagnostics = new Diagnostics();
    Optional<Settings> settings =
        YamlReader.read(new TextFile("the options", head(options)), diagnostics)
            .flatMap(yaml -> new Section("a source", SourceKeys.all()).read(yaml, diagnostics));
    diagnostics.throwErrors();
    Settings none = Settings.empty(settings.orElseThrow().at());
    return new Source(
        Ref.source("draft"),
        "",
        settings.get(),
        columns.stream().map(name -> new Named<>(Text.of("", name), none)).toList());
  }

  private void read(List<String> header) {
    guesses.clear();
    rows = 0;
    badRows = 0;
    try (RecordReaders reading = new RecordReaders(ingest, source(csv, header))) {
      for (DataFile file : files) {
        try (Records records = reading.open(file)) {
          read(records, file.format() == DataFile.Format.PARQUET);
        }
        reading
            .pathValues(file.name())
            .forEach((name, text) -> guess(name).add(text, NumberReader.PLAIN));
      }
    }
  }

  private void read(Records records, boolean isTyped) {
    records.columns().forEach(column -> guess(column.name()));
    if (isTyped) {
      records
          .columns()
          .forEach(column -> ownTypes.merge(column.name(), column.type(), SourceDraft::wider));
      return;
    }
    for (Records.Cursor row = records.next(); row != null; row = records.next()) {
      rows++;
      badRows += row.flaw() == null ? 0 : 1;
      for (int at = 0; row.flaw() == null && at < row.cells().size(); at++) {
        guess(records.columns().get(at).name()).add(row.cells().get(at), records.numbers());
      }
    }
  }

  private static SqlType wider(SqlType a, SqlType b) {
    return a.holds(b) ? a : b.holds(a) ? b : SqlType.Simple.VARCHAR;
  }

  private TypeGuess guess(String column) {
    return guesses.computeIfAbsent(column, unused -> new TypeGuess());
  }

  private String head(Map<String, String> options) {
    String stated =
        options.entrySet().stream()
            .map(
                each ->
                    each.getKey()
                        + ": "
                        + (each.getValue().matches("\\d+")
                            ? each.getValue()
                            : scalar(each.getValue())))
            .collect(joining(", ", "csv: {", "}\n"));
    String others =
        keys.entrySet().stream()
            .map(each -> each.getKey() + ": " + scalar(each.getValue()) + "\n")
            .collect(joining());
    return "path: " + scalar(pattern) + "\n" + others + (options.isEmpty() ? "" : stated);
  }

  private String yaml() {
    StringBuilder yaml = new StringBuilder(head(csv));
    StringBuilder columns = new StringBuilder("columns:\n");
    List<String> times = new ArrayList<>();
    guesses.forEach(
        (name, guess) -> {
          SqlType type = ownTypes.getOrDefault(name, guess.type());
          boolean isSpelled = SqlType.parse(type.toString()).equals(Optional.of(type));
          String declared =
              guess
                  .format()
                  .map(format -> "{type: " + type + ", format: \"" + format + "\"}")
                  .orElse(type.toString());
          String doubt =
              guess
                  .doubt()
                  .filter(unused -> !ownTypes.containsKey(name))
                  .map(text -> "  # " + text)
                  .orElse("");
          columns.append("  " + scalar(name) + ": " + (isSpelled ? declared : "{}") + doubt + "\n");
          if (type.isTemporal()) {
            times.add(scalar(name));
          }
        });
    boolean isDated =
        files.stream().allMatch(file -> PathValues.lastDate(file.name(), false).isPresent());
    if (!times.isEmpty()) {
      yaml.append(
          "# To build models a partition at a time, name the column that places a row in time:\n");
      times.forEach(time -> yaml.append("# time: " + time + "\n"));
    }
    if (isDated && files.stream().noneMatch(file -> file.name().contains("="))) {
      yaml.append(
          "# To date each file's rows by its name:\n# time: extracted_on\n# time_from_path: true\n");
    }
    if (badRows > 0) {
      yaml.append(
          "# "
              + badRows
              + " of "
              + rows
              + " rows are malformed, and stop the import unless they are set aside:\n");
      yaml.append("# on_bad_row: quarantine\n");
    }
    return yaml.append(columns).toString();
  }

  private static String scalar(String text) {
    return text.matches("(?!(?i)(null|true|false)$)[\\p{L}_][\\p{L}\\p{N}_./*=-]*")
        ? text
        : new JsonPrimitive(text).toString();
  }
}
