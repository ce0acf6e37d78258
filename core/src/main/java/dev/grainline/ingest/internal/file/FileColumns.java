package dev.grainline.ingest.internal.file;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.Stamps;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The columns that a source's files show at a glance, with no import. */
public final class FileColumns {
  private static final int ROWS_READ = 100;

  private FileColumns() {}

  /** Those of the first and the last file; none of a file that is remote, or cannot be read. */
  public static List<Column> of(Ingest ingest, Source source) {
    if (!FileHeaders.isLocal(source)) {
      return Stamps.of(source);
    }
    Map<String, Column> columns = new LinkedHashMap<>();
    try (RecordReaders reading = new RecordReaders(ingest, source)) {
      List<DataFile> files =
          FileListing.of(
                  ingest.projectDirectory(),
                  source.settings().get(SourceKeys.PATH),
                  Optional.empty())
              .files();
      for (DataFile file :
          files.size() <= 2 ? files : List.of(files.get(0), files.get(files.size() - 1))) {
        try (Records records = reading.open(file)) {
          int read = 0;
          while (read < ROWS_READ && records.next() != null) {
            read++;
          }
          records.columns().forEach(column -> columns.putIfAbsent(column.name(), column));
        }
        for (String name : reading.pathValues(file.name()).keySet()) {
          columns.putIfAbsent(name, new Column(name, SqlType.Simple.VARCHAR));
        }
      }
    } catch (GrainlineException unreadable) {
      // The import reports it, with its place.
    }
    Stamps.of(source).forEach(stamp -> columns.put(stamp.name(), stamp));
    return List.copyOf(columns.values());
  }
}
