package dev.grainline.ingest.internal.format;

import dev.grainline.config.Settings;
import dev.grainline.engine.Access;
import dev.grainline.engine.Engine;
import dev.grainline.engine.ParquetReader;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.ParquetPages;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.Stamps;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.PathValues;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.internal.ZoneClock;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Opens a source's files, each with the reader for its format. */
public final class RecordReaders implements AutoCloseable {
  public static final int MOST_KEYS = 5000;

  private final Ingest ingest;
  private final Source source;
  private final Headers headers;
  private final Instant began;
  private final Map<String, Map<String, String>> twins = new HashMap<>();
  private @Nullable Engine engine;
  private @Nullable Session session;
  private @Nullable Path unpacked;

  public RecordReaders(Ingest ingest, Source source) {
    this.ingest = ingest;
    this.source = source;
    this.headers = new Headers(source);
    this.began = ingest.clock().instant().truncatedTo(ChronoUnit.MICROS);
  }

  /** The columns that a file's path fills, with their cells; empty text stands for NULL. */
  public Map<String, String> pathValues(String path) {
    Map<String, String> values = PathValues.folders(path, headers);
    timeFromPath()
        .ifPresent(
            time -> {
              boolean hasClock =
                  Column.find(source.typedColumns(), time)
                      .filter(c -> c.type() != SqlType.Simple.DATE)
                      .isPresent();
              values.put(time, PathValues.lastDate(path, hasClock).orElse(""));
            });
    return values;
  }

  /** The time column, if paths fill it. */
  public Optional<String> timeFromPath() {
    return SourceKeys.time(source)
        .filter(time -> source.settings().get(SourceKeys.TIME_FROM_PATH))
        .map(headers::column);
  }

  /** A file's columns, followed by the source's {@link Stamps}. */
  public List<Column> withStamps(DataFile file, List<Column> own) {
    return Stamps.after(source, file, own);
  }

  /** When the reading of these files began. */
  public OffsetDateTime began() {
    return ZoneClock.of(ingest.zone()).at(began);
  }

  /** The declared columns that the file itself should hold. */
  public Headers expected(DataFile file) {
    return headers.without(pathValues(file.name()).keySet());
  }

  /** Opens a file. One is open at a time. */
  public Records open(DataFile file) {
    Settings csv = SourceKeys.csv(source);
    try {
      return switch (file.format()) {
        case DELIMITED -> new CsvRecords(file, csv, expected(file));
        case JSON, JSON_LINES -> new JsonRecords(file, csv, headers, twins(file));
        case PARQUET -> openParquet(file);
        case WORKBOOK ->
            new WorkbookRecords(
                file, source.settings().find(SourceKeys.SHEET), csv, expected(file));
      };
    } catch (IOException e) {
      throw file.unreadable(e, csv.get(CsvKeys.ENCODING));
    }
  }

  /** By key, the columns of a scanned JSON file's keys that differ from another in case alone. */
  public Map<String, String> twins(DataFile file) {
    return twins.computeIfAbsent(file.name(), unused -> new TreeMap<>());
  }

  private Records openParquet(DataFile file) throws IOException {
    if (!(ingest.embedded() instanceof ParquetReader reader)) {
      throw file.failure(
          0, "no installed engine reads Parquet", "load it into the warehouse, and use table:");
    }
    if (session == null) {
      Access access =
          new Access(
              Access.Mode.SCRATCH,
              ingest.projectDirectory(),
              ingest.zone(),
              ingest.places(),
              "parquet",
              Duration.ZERO);
      engine = ingest.embedded().open(Settings.empty(source.settings().at()), access);
      session = engine.session(source.name(), statement -> {});
    }
    Path path = file.path();
    if (file.isPacked()) {
      unpacked = unpacked == null ? Files.createTempFile("grainline", ".parquet") : unpacked;
      try (InputStream bytes = file.open();
          OutputStream copy = Files.newOutputStream(unpacked)) {
        bytes.transferTo(copy);
      }
      path = unpacked;
    }
    return new ParquetRecords(
        file, path.toAbsolutePath(), session, ParquetPages.of(reader), headers);
  }

  @Override
  public void close() {
    if (session != null) {
      session.close();
    }
    if (engine != null) {
      engine.close();
    }
    try {
      if (unpacked != null) {
        Files.deleteIfExists(unpacked);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
