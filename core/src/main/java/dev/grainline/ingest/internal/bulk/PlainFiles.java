package dev.grainline.ingest.internal.bulk;

import static java.util.Objects.requireNonNull;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.internal.FileScans;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.format.CsvForm;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.ingest.internal.manifest.Checksum;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds which of a source's files are plain, and how the engine reads them. */
final class PlainFiles {
  private final Source source;
  private final RecordReaders reading;
  private final FileScans scans;
  private final Dialect dialect;
  private final Headers headers;
  private final boolean isUtc;
  private final Map<String, SqlType> declared;
  private final Set<String> formatted;
  private final Map<String, Optional<PlainJson>> screened = new HashMap<>();

  private record PlainJson(List<Column> keys, boolean isArray, long rows, String hash) {}

  PlainFiles(Source source, RecordReaders reading, FileScans scans, Dialect dialect, ZoneId zone) {
    this.source = source;
    this.reading = reading;
    this.scans = scans;
    this.dialect = dialect;
    this.headers = new Headers(source);
    this.isUtc = zone.normalized().equals(ZoneOffset.UTC);
    this.declared =
        source.typedColumns().stream().collect(Collectors.toMap(Column::name, Column::type));
    this.formatted =
        source.columns().stream()
            .filter(column -> column.value().has(SourceKeys.FORMAT))
            .map(column -> column.name())
            .collect(Collectors.toSet());
  }

  /** The columns of a plain JSON file, which only going through all of it shows. */
  Optional<List<Column>> jsonColumns(DataFile file) {
    return screenJson(file)
        .map(
            json ->
                json.keys().stream()
                    .map(key -> new Column(headers.column(key.name()), Simple.VARCHAR))
                    .toList());
  }

  /** The file, if it is plain when its columns have these types. */
  Optional<PlainFile> of(DataFile file, Map<String, SqlType> types) {
    if (file.format() == DataFile.Format.DELIMITED) {
      return delimited(file, types);
    }
    return file.format() == DataFile.Format.PARQUET
        ? parquet(file, types)
        : screenJson(file).flatMap(json -> json(file, json, types));
  }

  private Optional<PlainJson> screenJson(DataFile file) {
    boolean isJson =
        file.format() == DataFile.Format.JSON || file.format() == DataFile.Format.JSON_LINES;
    if (!isJson || !SourceKeys.csv(source).written().isEmpty()) {
      return Optional.empty();
    }
    return screened.computeIfAbsent(
        file.name(),
        unused -> {
          JsonScreen screen =
              new JsonScreen(headers, name -> declared.getOrDefault(name, Simple.VARCHAR), isUtc);
          return screen.passes(file) && screen.isWhole() && !screen.keys().isEmpty()
              ? Optional.of(
                  new PlainJson(screen.keys(), screen.isArray(), screen.rows, screen.checksum()))
              : Optional.empty();
        });
  }

  private Optional<PlainFile> json(DataFile file, PlainJson json, Map<String, SqlType> types) {
    Map<String, String> values = new HashMap<>();
    for (Column key : json.keys()) {
      String name = headers.column(key.name());
      boolean nestsDouble = key.type() != Simple.DOUBLE && key.type().toString().contains("double");
      if (!key.type().equals(types.get(name)) || formatted.contains(name)) {
        return Optional.empty();
      }
      String cell = FileScans.cell(values.size());
      values.put(name, nestsDouble ? cell : fromText(cell, key.type()));
    }
    return Optional.of(
        new PlainFile(
            scans.scanJson(file.path(), file.isPacked(), json.isArray(), json.keys()),
            values,
            OptionalLong.of(json.rows()),
            json.hash(),
            List.of()));
  }

  private Optional<PlainFile> delimited(DataFile file, Map<String, SqlType> types) {
    try (Records records = reading.open(file)) {
      List<String> names = Column.names(records.columns());
      CsvForm form = records.csvForm().orElse(null);
      if (form == null
          || form.delimiter() == records.numbers().decimal()
          || !types.keySet().containsAll(names)
          || names.stream().anyMatch(formatted::contains)) {
        return Optional.empty();
      }
      List<SqlType> own = names.stream().map(name -> requireNonNull(types.get(name))).toList();
      CsvScreen screen = new CsvScreen(form, own, records.numbers(), isUtc);
      if (!screen.passes(file)) {
        return Optional.empty();
      }
      Map<String, String> values = new HashMap<>();
      for (int at = 0; at < names.size(); at++) {
        values.put(names.get(at), fromText(FileScans.cell(at), own.get(at)));
      }
      return Optional.of(
          new PlainFile(
              scans.scanDelimited(
                  file.path(), file.isPacked(), screen.found(records.numbers()), own),
              values,
              OptionalLong.of(screen.rows),
              screen.checksum(),
              records.warnings()));
    }
  }

  /** The row reader knows no zero with a sign, and adding zero takes that away. */
  private String fromText(String cell, SqlType type) {
    return type == Simple.DOUBLE ? cell + " + " + dialect.cast("0", type) : cell;
  }

  private Optional<PlainFile> parquet(DataFile file, Map<String, SqlType> types) {
    if (file.isPacked()) {
      return Optional.empty();
    }
    try (Records records = reading.open(file)) {
      Map<String, String> values = new HashMap<>();
      for (Column column : records.storedColumns()) {
        SqlType type = types.get(column.name());
        String cell = FileScans.cell(values.size());
        if (type == null || (formatted.contains(column.name()) && !column.type().isTemporal())) {
          return Optional.empty();
        }
        String isExact = scans.castsExactly(cell, column.stored(), type).orElse(null);
        if (isExact == null) {
          return Optional.empty();
        }
        String value = dialect.cast(cell, type);
        values.put(
            column.name(),
            isExact.equals("TRUE") ? value : required(value, cell + " IS NULL OR " + isExact));
      }
      return Optional.of(
          new PlainFile(
              scans.scanParquet(file.path(), values.size()),
              values,
              OptionalLong.empty(),
              Checksum.of(file),
              records.warnings()));
    }
  }

  /** A value that fails its statement unless a condition holds. */
  String required(String value, String holds) {
    return "CASE WHEN "
        + dialect.require(holds, "'a row is not plain'")
        + " THEN "
        + value
        + " END";
  }
}
