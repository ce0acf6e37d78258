package dev.grainline.dbt.internal;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Makes a source of a seed's file, and a table of the seed's name from that. */
final class Seed {
  private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
  private static final String TIME = DAY + "([ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?)?";

  /**
   * The values that a source reads just as the engine does, for each type in the order in which dbt
   * tries them.
   */
  private static final List<Map.Entry<SqlType, Pattern>> PLAIN =
      List.of(
          Map.entry(SqlType.Simple.INT, Pattern.compile("-?\\d{1,9}")),
          Map.entry(SqlType.Simple.BIGINT, Pattern.compile("-?\\d{1,18}")),
          Map.entry(SqlType.Simple.DOUBLE, Pattern.compile("-?\\d{1,15}(\\.\\d+)?")),
          Map.entry(SqlType.Simple.DATE, Pattern.compile(DAY)),
          Map.entry(SqlType.Simple.TIMESTAMP, Pattern.compile(TIME)),
          Map.entry(SqlType.Simple.BOOLEAN, Pattern.compile("(?i)true|false")),
          Map.entry(SqlType.Simple.VARCHAR, Pattern.compile("(?s).*")));

  private Seed() {}

  static void write(Importing in, DbtNode seed) {
    Path file =
        in.project()
            .file(seed)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        in.project().place(seed)
                            + " is in dbt's manifest, and not in its project\n  in the dbt project, run: dbt deps && dbt compile"));
    String delimiter =
        seed.config().text("delimiter").isEmpty() ? "," : seed.config().text("delimiter");
    Ref model = in.names().of(seed);
    Ref source = in.names().free(Ref.source(model.name()));
    String folder = in.folder(seed);
    String path =
        ("seeds/" + folder.replaceFirst("seeds/", "") + model.name() + ".csv")
            .replaceAll("[*?\\[\\]{}=]", "_");
    in.made().copy(path, file);
    Draft read = in.made().declare(source, folder).set("path", path);
    read.in("csv").set("delimiter", delimiter.equals("\t") ? "tab" : delimiter);
    if (!in.dbt().engine().equals("duckdb")) {
      read.in("csv").set("null_values", List.of("null"));
    }
    Map<String, String> items = new LinkedHashMap<>();
    fitting(file, delimiter.charAt(0), in.project().place(seed))
        .forEach(
            (name, fits) -> {
              String stated =
                  in.tables().columns(seed).orElse(List.of()).stream()
                      .filter(column -> column.name().equalsIgnoreCase(name))
                      .map(DbtArtifacts.StoredColumn::type)
                      .findFirst()
                      .orElse(seed.config().text("column_types", name));
              Optional<SqlType> type =
                  stated.isEmpty()
                      ? Optional.of(fits.get(0))
                      : new DbtArtifacts.StoredColumn(name, stated)
                          .portableType()
                          .filter(fits::contains);
              read.in("columns").set(name, type.orElse(SqlType.Simple.VARCHAR).toString());
              items.put(
                  name,
                  type.isPresent()
                      ? DbtModels.name(name)
                      : "cast("
                          + DbtModels.name(name)
                          + " as "
                          + stated.toLowerCase(Locale.ROOT)
                          + ")");
            });
    Draft keys = in.made().declare(model, folder).set("materialization", "table");
    if (items.values().stream().noneMatch(item -> item.startsWith("cast("))) {
      keys.set("from", source.toString());
    } else {
      in.made()
          .sql(
              model,
              items.entrySet().stream()
                  .map(
                      item ->
                          item.getValue()
                              + (item.getValue().startsWith("cast(")
                                  ? " as " + DbtModels.name(item.getKey())
                                  : ""))
                  .collect(joining(",\n  ", "select\n  ", "\nfrom " + Names.tag(source))));
    }
    in.place(seed, model, keys);
    in.describe(seed, keys);
    DbtHooks.ofModel(in, seed, in.translator(seed), keys);
    in.report().count("seed");
  }

  /** For each column of the file, the types whose plain spelling all its values have. */
  private static Map<String, List<SqlType>> fitting(Path file, char delimiter, String place) {
    List<String> header = new ArrayList<>();
    List<List<Map.Entry<SqlType, Pattern>>> fits = new ArrayList<>();
    try (CsvReader<CsvRecord> records =
        CsvReader.builder()
            .fieldSeparator(delimiter)
            .detectBomHeader(true)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .ofCsvRecord(file)) {
      for (CsvRecord record : records) {
        if (header.isEmpty()) {
          record.getFields().forEach(name -> header.add(name.strip()));
          header.forEach(name -> fits.add(new ArrayList<>(PLAIN)));
          continue;
        }
        for (int i = 0; i < Math.min(header.size(), record.getFieldCount()); i++) {
          String value = record.getField(i);
          fits.get(i)
              .removeIf(type -> !value.isEmpty() && !type.getValue().matcher(value).matches());
        }
      }
    } catch (IOException | UncheckedIOException | CsvParseException e) {
      throw new GrainlineException(
          Outcome.INVALID,
          place + ": the seed cannot be read as CSV\n  check that dbt seed loads it",
          e);
    }
    Map<String, List<SqlType>> columns = new LinkedHashMap<>();
    for (int i = 0; i < header.size(); i++) {
      columns.put(header.get(i), fits.get(i).stream().map(Map.Entry::getKey).toList());
    }
    return columns;
  }
}
