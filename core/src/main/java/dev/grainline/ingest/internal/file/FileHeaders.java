package dev.grainline.ingest.internal.file;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The columns that an import would find in a source's files, as far as little reading tells.
 *
 * @param isComplete whether every file was looked at, and no other can have left rows
 */
public record FileHeaders(List<Column> columns, boolean isComplete) {
  private static final int MOST_FILES = 1_000;

  /** JSON has no header: a key may first appear in its last row. */
  private static final long MOST_SCANNED_BYTES = 8L << 20;

  private static final int BYTES_A_PACKED_BYTE = 10;
  private static final FileHeaders UNKNOWN = new FileHeaders(List.of(), false);

  public static FileHeaders of(Ingest ingest, Source source) {
    if (!isLocal(source)) {
      return UNKNOWN;
    }
    try (RecordReaders reading = new RecordReaders(ingest, source)) {
      List<DataFile> files = files(ingest.projectDirectory(), source);
      List<DataFile> read = affordable(files);
      List<ManifestEntry> entries = new ArrayList<>();
      boolean isWhole = read.size() == files.size();
      for (DataFile file : read) {
        try (Records records = reading.open(file)) {
          // A header that ends in blank cells may have more columns, which only its rows show.
          boolean isTooLong =
              records.mayGainColumns() && unpacked(file) > MOST_SCANNED_BYTES / read.size();
          isWhole &= !isTooLong;
          List<Column> own =
              FileSurvey.withPathColumns(
                  reading, file, isTooLong ? records.columns() : records.scanColumns());
          entries.add(
              new ManifestEntry(
                  entries.size(),
                  ManifestEntry.State.PRESENT,
                  false,
                  "",
                  ManifestEntry.Seen.of(file, ""),
                  ManifestEntry.Contents.NONE.with(own)));
        }
      }
      List<Column> columns = SourceColumns.of(source, entries);
      boolean keepsRemoved =
          source
              .settings()
              .find(SourceKeys.ON_REMOVED)
              .equals(Optional.of(SourceKeys.OnRemoved.KEEP));
      return new FileHeaders(columns, !columns.isEmpty() && isWhole && !keepsRemoved);
    } catch (GrainlineException unreadable) {
      // The import reports it, with its place.
      return UNKNOWN;
    }
  }

  /**
   * The columns that the {@code key=value} folders of the files fill; of a store, those that its
   * path spells out.
   */
  public static List<String> pathColumns(Path project, Source source) {
    Headers headers = new Headers(source);
    if (SourceKeys.scheme(source).isPresent()) {
      return List.copyOf(
          PathValues.folders(source.settings().get(SourceKeys.PATH), headers).keySet());
    }
    try {
      return !isLocal(source)
          ? List.of()
          : files(project, source).stream()
              .flatMap(file -> PathValues.folders(file.name(), headers).keySet().stream())
              .distinct()
              .toList();
    } catch (GrainlineException unreadable) {
      return List.of();
    }
  }

  /** Checking a project needs no network. */
  static boolean isLocal(Source source) {
    return SourceKeys.isFiles(source) && !SourceKeys.isRemote(source);
  }

  private static List<DataFile> files(Path project, Source source) {
    return FileListing.of(
            project,
            source.settings().get(SourceKeys.PATH),
            SourceKeys.sensor(source).find(SourceKeys.MARKER))
        .files();
  }

  /** All the files; or if that is too much, the first and the last, where those are not. */
  private static List<DataFile> affordable(List<DataFile> files) {
    if (files.size() <= MOST_FILES
        && files.stream().mapToLong(FileHeaders::scanned).sum() <= MOST_SCANNED_BYTES) {
      return files;
    }
    return Stream.of(files.get(0), files.get(files.size() - 1))
        .distinct()
        .filter(file -> scanned(file) <= MOST_SCANNED_BYTES / 2)
        .toList();
  }

  private static long unpacked(DataFile file) {
    return file.size() * (file.isPacked() ? BYTES_A_PACKED_BYTE : 1);
  }

  /** About how many bytes must be gone through, beyond a header, to learn a file's columns. */
  private static long scanned(DataFile file) {
    long size = unpacked(file);
    return switch (file.format()) {
      case DELIMITED -> 0;
      case PARQUET -> file.isPacked() ? size : 0;
      case JSON, JSON_LINES, WORKBOOK -> size;
    };
  }
}
