package dev.grainline.ingest.internal.draft;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.file.FileSurvey;
import dev.grainline.ingest.internal.file.ImportTable;
import dev.grainline.ingest.internal.file.PathValues;
import dev.grainline.ingest.internal.format.CsvTable;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.ingest.internal.value.NumberMarks;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Drafts a source from every row of its files, and tries the draft on them before it is given. */
public final class Inference {
  private static final int MOST_WARNINGS = 5;
  private static final String QUARANTINE = "on_bad_row: quarantine\n";

  private final Ingest ingest;
  private final String place;
  private final List<DataFile> files;
  private final Map<String, String> csv;
  private final Map<String, DraftColumn> columns = new LinkedHashMap<>();
  private final List<String> remarks = new ArrayList<>();
  private List<String> header = List.of();
  private boolean isCommaSeparated;

  /**
   * Starts a draft.
   *
   * @param place the lines that say where the files are
   * @param csv the keys of {@code csv} that the user stated
   */
  public Inference(Ingest ingest, String place, List<DataFile> files, Map<String, String> csv) {
    this.ingest = ingest;
    this.place = place;
    this.files = files;
    this.csv = new LinkedHashMap<>(csv);
  }

  public String yaml() {
    files.stream()
        .filter(file -> file.format() == DataFile.Format.DELIMITED && file.size() > 0)
        .findFirst()
        .ifPresent(this::findTable);
    guess();
    if (!csv.containsKey(CsvKeys.DECIMAL.name()) && !csv.containsKey(CsvKeys.THOUSANDS.name())) {
      findMarks();
    }
    renameReserved();
    Trial trial = trial();
    while (keepsMisfitsAsText(trial)) {
      trial = trial();
    }
    if (trial.rejected * 2 > trial.rows) {
      throw GrainlineException.failed(
          "%s\n  %d of %d rows are malformed"
              .formatted(trial.firstRejected, trial.rejected, trial.rows));
    }
    trial.warnings.stream().limit(MOST_WARNINGS).forEach(remarks::add);
    if (trial.rejected > 0) {
      remarks.add(
          "%d of %d rows are malformed, and set aside; the first is %s"
              .formatted(trial.rejected, trial.rows, trial.firstRejected));
    }
    return head(csv)
        + remarks.stream()
            .map(text -> "# " + DraftText.oneLine(text) + "\n")
            .collect(Collectors.joining())
        + (trial.rejected > 0 ? QUARANTINE : "")
        + timeHints()
        + columnLines();
  }

  private void findMarks() {
    List<Set<NumberMarks>> shown =
        columns.values().stream().map(column -> column.guess.marks()).toList();
    Map<String, String> marks = NumberMarks.of(shown, isCommaSeparated);
    if (!marks.isEmpty()) {
      csv.putAll(marks);
      guess();
      return;
    }
    for (DraftColumn column : columns.values()) {
      if (NumberMarks.isDoubtful(column.guess.marks(), shown)) {
        column.keepAsText(
            "its points may group thousands; state csv: {decimal, thousands} and a type");
      }
    }
  }

  private String head(Map<String, String> options) {
    return place + DraftText.csv(options);
  }

  private Settings settings() {
    return SourceKeys.csv(DraftText.source(head(csv)));
  }

  /** States no more of the layout than a run needs, once the header's names are declared. */
  private void findTable(DataFile first) {
    if (!csv.containsKey(CsvKeys.QUOTE.name())
        && !csv.containsKey(CsvKeys.ESCAPE.name())
        && settings().find(CsvKeys.DELIMITER).orElse('\t') == '\t'
        && files.stream()
            .filter(file -> file.format() == DataFile.Format.DELIMITED)
            .anyMatch(file -> CsvTable.hasQuotesAsText(file, settings()))) {
      csv.put(CsvKeys.QUOTE.name(), "none");
    }
    boolean isStated = csv.containsKey(CsvKeys.SKIP.name()) || !settings().get(CsvKeys.HEADER);
    CsvTable table = isStated ? null : CsvTable.find(first, settings()).orElse(null);
    if (table != null) {
      Map<String, String> delimited = new LinkedHashMap<>(csv);
      if (!table.isDoubted()) {
        delimited.put(
            CsvKeys.DELIMITER.name(), table.delimiter() == '\t' ? "tab" : "" + table.delimiter());
      }
      Map<String, String> skipping = new LinkedHashMap<>(delimited);
      if (table.titles() > 0) {
        skipping.put(CsvKeys.SKIP.name(), Long.toString(table.titles()));
        remarks.add(
            "The header is line " + (table.titles() + 1) + "; what stands above it is left out.");
      }
      Start wanted = start(first, skipping);
      header = table.titles() > 0 ? wanted.names() : List.of();
      csv.putAll(
          gives(first, csv, wanted)
              ? Map.of()
              : gives(first, delimited, wanted) ? delimited : skipping);
    }
    try (RecordReaders reading = new RecordReaders(ingest, source(csv));
        Records records = reading.open(first)) {
      isCommaSeparated = records.delimiter().equals(Optional.of(','));
    }
  }

  /** How a file begins, when it is read one way. */
  private record Start(
      List<String> names, Optional<Character> delimiter, List<String> warnings, long firstRow) {}

  private Start start(DataFile file, Map<String, String> options) {
    try (RecordReaders reading = new RecordReaders(ingest, source(options));
        Records records = reading.open(file)) {
      List<String> names = Column.names(records.columns());
      List<String> warnings =
          records.warnings().stream().filter(text -> text.contains("skip")).toList();
      Records.Cursor row = records.next();
      return new Start(names, records.delimiter(), warnings, row == null ? 0 : row.line());
    }
  }

  private boolean gives(DataFile file, Map<String, String> options, Start wanted) {
    try {
      return start(file, options).equals(wanted);
    } catch (GrainlineException unclear) {
      return false;
    }
  }

  private Source source(Map<String, String> options) {
    return DraftText.source(
        head(options)
            + header.stream()
                .map(name -> DraftText.scalar(name) + ": {}")
                .collect(Collectors.joining(", ", "columns: {", "}\n")));
  }

  private void guess() {
    columns.clear();
    RelatedFiles related = new RelatedFiles();
    Source source = source(csv);
    try (RecordReaders reading = new RecordReaders(ingest, source)) {
      files.forEach(DataFile::expect);
      for (DataFile file : files) {
        try (Records records = reading.open(file)) {
          related.add(file, Column.names(records.scanColumns()));
        }
      }
      related.requireOneTable();
      files.forEach(DataFile::expect);
      for (DataFile file : files) {
        try (Records records = reading.open(file)) {
          guess(records, file.format() == DataFile.Format.PARQUET);
          if (!records.columns().isEmpty()) {
            reading
                .pathValues(file.name())
                .forEach((name, text) -> column(name).guess.add(text, NumberReader.PLAIN));
          }
        }
        reading.twins(file).forEach((key, name) -> column(name).aliases.add(key));
      }
      if (columns.isEmpty()) {
        files.forEach(file -> FileSurvey.refuseMalformed(reading, file));
        throw GrainlineException.failed(
            source.settings().get(SourceKeys.PATH) + " is empty: it has no rows and no header");
      }
    }
  }

  private void guess(Records records, boolean isTyped) {
    List<DraftColumn> own = new ArrayList<>();
    records.columns().forEach(each -> own.add(column(each.name())));
    if (isTyped) {
      List<Column> stored = records.storedColumns();
      for (int at = 0; at < own.size(); at++) {
        own.get(at).meet(stored.get(at), records.columns().get(at).type());
      }
      return;
    }
    for (Records.Cursor row = records.next(); row != null; row = records.next()) {
      while (own.size() < records.columns().size()) {
        own.add(column(records.columns().get(own.size()).name()));
      }
      NumberReader numbers = records.numbers();
      for (int at = 0; row.flaw() == null && at < row.cells().size(); at++) {
        own.get(at).guess.add(row.cells().get(at), numbers);
      }
    }
  }

  private DraftColumn column(String name) {
    return columns.computeIfAbsent(name, unused -> new DraftColumn());
  }

  /** A column that has the name of one of the import table's own is declared under another. */
  private void renameReserved() {
    Map<String, DraftColumn> found = new LinkedHashMap<>(columns);
    columns.clear();
    found.forEach(
        (name, column) -> {
          String free = name;
          if (ImportTable.FILE.isNamed(name) || Column.find(ImportTable.FACTS, name).isPresent()) {
            column.aliases.add(name);
            free = name.substring(2);
            while (found.containsKey(free)) {
              free += "_";
            }
          }
          columns.put(free, column);
        });
  }

  private Trial trial() {
    return new Trial(ingest, DraftText.source(head(csv) + QUARANTINE + columnLines()), files);
  }

  private boolean keepsMisfitsAsText(Trial trial) {
    boolean changes = false;
    for (Map.Entry<String, String> misfit : trial.misfits.entrySet()) {
      DraftColumn column = columns.get(misfit.getKey());
      changes |= requireNonNull(column).keepAsText(misfit.getValue());
    }
    return changes;
  }

  private String columnLines() {
    StringBuilder lines = new StringBuilder("columns:\n");
    columns.forEach(
        (name, column) ->
            lines.append("  " + DraftText.scalar(name) + ": " + column.yaml() + "\n"));
    return lines.toString();
  }

  private String timeHints() {
    StringBuilder hints = new StringBuilder();
    columns.forEach(
        (name, column) ->
            hints.append(
                column.type().isTemporal() ? "# time: " + DraftText.scalar(name) + "\n" : ""));
    if (!hints.isEmpty()) {
      hints.insert(
          0,
          "# To build models a partition at a time, name the column that places a row in time:\n");
    }
    if (files.stream()
        .allMatch(
            file ->
                PathValues.lastDate(file.name(), false).isPresent()
                    && !file.name().contains("="))) {
      hints.append(
          "# To date each file's rows by its name:\n# time: extracted_on\n# time_from_path: true\n");
    }
    return hints.toString();
  }
}
