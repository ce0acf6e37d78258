package dev.grainline.ingest.internal.draft;

import dev.grainline.engine.Row;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileChanges;
import dev.grainline.ingest.internal.file.FileSurvey;
import dev.grainline.ingest.internal.file.RowReader;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.model.Source;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads files as a run of a source that quarantines would, and keeps what it has against them. */
final class Trial {
  /** By column, the first value that it refuses. */
  final Map<String, String> misfits = new LinkedHashMap<>();

  final List<String> warnings = new ArrayList<>();
  long rows;
  long rejected;
  String firstRejected = "";

  Trial(Ingest ingest, Source source, List<DataFile> files) {
    try (RecordReaders reading = new RecordReaders(ingest, source)) {
      FileChanges changes = new FileChanges(source, reading, "", files, List.of(), 0);
      List<Column> columns =
          new FileSurvey(source, reading, "", changes, List.of(), file -> Optional.empty())
              .columns();
      for (DataFile file : files) {
        try (RowReader reader =
            new RowReader(source, reading, file, 0, columns, ingest.zone(), Map.of())) {
          for (Row row = reader.next(); row != null; row = reader.next()) {
            count(row, columns.size() + 1);
          }
          warnings.addAll(reader.warnings());
        }
      }
    }
  }

  /** From {@code facts} on, a rejected row has its file, line, column, value and reason. */
  private void count(Row row, int facts) {
    rows++;
    if (row.isNull(facts)) {
      return;
    }
    String place = row.text(facts) + ":" + row.number(facts + 1);
    String reason = row.text(facts + 4);
    if (rejected++ == 0) {
      firstRejected = place + ": " + reason;
    }
    if (!row.isNull(facts + 2)) {
      misfits.putIfAbsent(
          row.text(facts + 2), "at " + place + " " + reason.replaceFirst(";.*", ""));
    }
  }
}
