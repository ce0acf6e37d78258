package dev.grainline.ingest.internal.file;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Learns the columns of the files that an import will read, and from them the source's. */
public final class FileSurvey {
  private final List<ManifestEntry> toRead = new ArrayList<>();
  private final List<ManifestEntry> staying = new ArrayList<>();
  private final List<Column> columns;

  /**
   * Surveys the files.
   *
   * @param former the columns that the source had
   * @param known gives a file's columns, where they can be had without reading it
   */
  public FileSurvey(
      Source source,
      RecordReaders reading,
      String declaration,
      FileChanges changes,
      List<Column> former,
      Function<DataFile, Optional<List<Column>>> known) {
    Headers headers = new Headers(source);
    for (ManifestEntry entry : changes.staying()) {
      boolean isKept = entry.state() == ManifestEntry.State.KEPT;
      staying.add(isKept ? entry.with(entry.contents().with(renamed(entry, headers))) : entry);
    }
    Map<DataFile, List<Column>> strangers = new LinkedHashMap<>();
    Set<String> familiar = new HashSet<>();
    staying.forEach(entry -> familiar.addAll(Column.names(entry.contents().columns())));
    for (FileChanges.Read read : changes.reads()) {
      List<Column> own = known.apply(read.file()).orElseGet(() -> scan(reading, read.file()));
      Set<String> expected = reading.expected(read.file()).names();
      if (!own.isEmpty()
          && !expected.isEmpty()
          && Column.names(own).stream().noneMatch(expected::contains)) {
        strangers.put(read.file(), own);
      } else {
        familiar.addAll(Column.names(own));
      }
      ManifestEntry.Contents contents =
          ManifestEntry.Contents.NONE.with(withPathColumns(reading, read.file(), own));
      toRead.add(
          new ManifestEntry(
              read.id(),
              ManifestEntry.State.PRESENT,
              false,
              declaration,
              ManifestEntry.Seen.of(read.file(), ""),
              contents));
    }
    List<Column> found =
        SourceColumns.of(source, Stream.concat(staying.stream(), toRead.stream()).toList());
    boolean isUntimed = SourceKeys.time(source).isEmpty();
    boolean isFailedExport =
        isUntimed && changes.reads().stream().anyMatch(read -> read.file().size() == 0);
    columns = found.isEmpty() && !isFailedExport ? withoutFiles(source, former) : found;
    String path = source.settings().get(SourceKeys.PATH);
    if (columns.isEmpty()) {
      changes.reads().forEach(read -> refuseMalformed(reading, read.file()));
      throw GrainlineException.failed(
          source.settings().at(SourceKeys.PATH),
          path + " is empty: it has no rows and no header",
          "write it again");
    }
    SourceColumns.requireDeclared(source, columns, "no file of " + path + " has a");
    strangers.forEach(
        (file, own) -> {
          if (Collections.disjoint(familiar, Column.names(own))) {
            throw file.failure(
                0,
                "no header names a column of "
                    + source.ref()
                    + "; the file starts with "
                    + String.join(", ", Column.names(own)),
                "give it a header, list its headers in the columns' aliases, or leave it out of the source's path");
          }
        });
  }

  private static List<Column> scan(RecordReaders reading, DataFile file) {
    try (Records records = reading.open(file)) {
      return records.scanColumns();
    }
  }

  /** Fails at a file's first malformed row: one that has only such rows shows no columns. */
  public static void refuseMalformed(RecordReaders reading, DataFile file) {
    try (Records records = reading.open(file)) {
      for (Records.Cursor row = records.next(); row != null; row = records.next()) {
        BadValueException flaw = row.flaw();
        if (flaw != null) {
          throw file.failure(
              row.line(),
              "the row " + flaw.reason() + ": " + RowReader.shown(records.raw()),
              flaw.fix());
        }
      }
    }
  }

  private static List<Column> renamed(ManifestEntry kept, Headers headers) {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Column column : kept.contents().columns()) {
      String name = headers.column(column.name());
      columns.putIfAbsent(name, new Column(name, column.type()));
    }
    return List.copyOf(columns.values());
  }

  /**
   * A file with no columns of its own says nothing of the source's, so it gets none from its path.
   */
  static List<Column> withPathColumns(RecordReaders reading, DataFile file, List<Column> own) {
    List<Column> all = new ArrayList<>(own);
    for (String name :
        own.isEmpty() ? Set.<String>of() : reading.pathValues(file.name()).keySet()) {
      if (reading.timeFromPath().equals(Optional.of(name))) {
        all.removeIf(column -> column.isNamed(name));
        all.add(new Column(name, SqlType.Simple.DATE));
      } else if (Column.find(all, name).isEmpty()) {
        all.add(new Column(name, SqlType.Simple.VARCHAR));
      }
    }
    return reading.withStamps(file, all);
  }

  /** With no file to tell, the source keeps its columns, so that its readers can be emptied. */
  private static List<Column> withoutFiles(Source source, List<Column> former) {
    List<Column> columns = new ArrayList<>();
    former.forEach(
        column -> columns.add(Column.find(source.typedColumns(), column.name()).orElse(column)));
    SourceColumns.declared(source).stream()
        .filter(column -> Column.find(former, column.name()).isEmpty())
        .forEach(columns::add);
    return columns;
  }

  /** The source's columns after the import. */
  public List<Column> columns() {
    return columns;
  }

  /** Entries for the files to read, with their columns. */
  List<ManifestEntry> toRead() {
    return toRead;
  }

  /** The entries whose rows stay, with their columns' present names. */
  List<ManifestEntry> staying() {
    return staying;
  }
}
