package dev.grainline.ingest.internal.format;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Settings;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.format.SheetRows.Line;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.model.CsvKeys;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table in one sheet of a workbook: a header, perhaps below titles, and the rows under it. */
final class WorkbookRecords implements Records {
  private static final int ROWS_SAMPLED = 200;
  private static final int MOST_WARNINGS = 10;

  private final DataFile file;
  private final SheetRows rows;
  private final NumberReader numbers;
  private final Deque<Line> ahead = new ArrayDeque<>();
  private final long footer;
  private final List<String> warnings = new ArrayList<>();

  /** Where each column is in the sheet. */
  private final List<Integer> places = new ArrayList<>();

  private List<Column> columns = List.of();
  private List<String> header = List.of();
  private List<@Nullable Object> last = List.of();
  private String hash = "";

  WorkbookRecords(DataFile file, Optional<String> sheet, Settings csv, Headers headers) {
    this.file = file;
    this.footer = csv.get(CsvKeys.FOOTER);
    this.numbers = NumberReader.of(csv, NumberReader.Doubt.INTEGERS);
    this.rows = new SheetRows(file, sheet, new SheetCells(csv.get(CsvKeys.NULL_VALUES)));
    try {
      start(csv, headers);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  private void start(Settings csv, Headers headers) {
    List<Line> sample = new ArrayList<>();
    for (Line line = rows.next(); line != null; line = rows.next()) {
      if (line.number() > csv.get(CsvKeys.SKIP)) {
        sample.add(line);
      }
      if (sample.size() == ROWS_SAMPLED) {
        break;
      }
    }
    if (sample.isEmpty()) {
      warnings.add(file.name() + " is empty");
      return;
    }
    if (!csv.get(CsvKeys.HEADER)) {
      ahead.addAll(sample);
      ColumnNames names = new ColumnNames(file, sample.get(0).number(), headers, warnings);
      for (String name : headers.inPlaceOfHeader(width())) {
        places.add(places.size());
        names.add(name);
      }
      columns = names.columns();
      return;
    }
    int at = headerAmong(sample, headers, csv.has(CsvKeys.SKIP));
    Line found = sample.get(at);
    ahead.addAll(sample.subList(at + 1, sample.size()));
    header = plain(found);
    nameColumns(found, headers);
    if (found.filled() > 2
        && sample.subList(0, at).stream().anyMatch(line -> line.filled() >= found.filled())) {
      warnings.add(
          "%s:%s: this row is taken as the header, and the rows above it are left out; state csv: {skip: N} if that is right"
              .formatted(file.name(), found.number()));
    }
  }

  /** The first row that names the most declared columns; else the first that is no title. */
  private int headerAmong(List<Line> sample, Headers headers, boolean isStated) {
    int best = 0;
    long most = 0;
    for (int at = 0; at < sample.size(); at++) {
      long names = plain(sample.get(at)).stream().filter(headers::isDeclared).distinct().count();
      if (names > most) {
        best = at;
        most = names;
      }
    }
    if (most > 0 || isStated) {
      return best;
    }
    int at = (int) sample.stream().takeWhile(line -> line.filled() <= 1).count();
    if (at == sample.size()) {
      return 0;
    }
    Line line = sample.get(at);
    long widest = sample.stream().mapToLong(Line::filled).max().orElse(0);
    if (line.filled() * 2 < widest || (at > 0 && !followsTitles(sample, at))) {
      throw file.failure(
          line.number(),
          "it cannot be told whether this row is the header",
          "declare a column of the header, or state how many rows stand above it: csv: {skip: N} (in add source, --skip N)");
    }
    return at;
  }

  /**
   * Whether the lone cells above a row are surely titles. They might be a list of one column, or a
   * header whose first cell is blank.
   */
  private static boolean followsTitles(List<Line> sample, int at) {
    Line above = sample.get(at - 1);
    Line line = sample.get(at);
    List<Line> below = sample.subList(at + 1, sample.size());
    boolean isIndented =
        line.cells().stream()
            .limit(Math.max(0, above.cells().size() - 1))
            .anyMatch(Objects::nonNull);
    return line.cells().stream().allMatch(cell -> cell == null || cell instanceof String)
        && !(isIndented && above.number() + 1 == line.number())
        && below.stream().filter(row -> row.filled() > 1).count() * 2 > below.size();
  }

  private static List<String> plain(Line line) {
    return line.cells().stream()
        .map(cell -> cell == null ? "" : SourceKeys.plainName(JsonValues.text(cell)))
        .toList();
  }

  /** A column with no header counts only if one of the first rows has a value in it. */
  private void nameColumns(Line line, Headers headers) {
    ColumnNames names = new ColumnNames(file, line.number(), headers, warnings);
    int width = width();
    for (int place = 0; place < width; place++) {
      int at = place;
      String cell = at < header.size() ? header.get(at) : "";
      if (!cell.isEmpty() || ahead.stream().anyMatch(row -> cell(row, at) != null)) {
        names.add(cell);
        places.add(at);
      }
    }
    columns = names.columns();
  }

  private int width() {
    return ahead.stream().mapToInt(row -> row.cells().size()).reduce(header.size(), Math::max);
  }

  private static @Nullable Object cell(Line line, int place) {
    return place < line.cells().size() ? line.cells().get(place) : null;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public @Nullable Cursor next() {
    // Taken first: a file that is rewritten meanwhile then counts as changed.
    hash = hash.isEmpty() ? file.hash() : hash;
    for (Line line = take(); line != null; line = take()) {
      if (repeatsHeader(line)) {
        if (warnings.size() < MOST_WARNINGS) {
          warnings.add(
              file.name() + ":" + line.number() + ": the header is repeated here, and left out");
        }
        continue;
      }
      last = line.cells();
      List<@Nullable Object> cells = new ArrayList<>(places.size());
      for (int place : places) {
        cells.add(cell(line, place));
      }
      return new Cursor(line.number(), cells, flaw(line, cells));
    }
    return null;
  }

  /** The next row, unless it is one of the footer's. */
  private @Nullable Line take() {
    while (ahead.size() <= footer) {
      Line line = rows.next();
      if (line == null) {
        return null;
      }
      ahead.add(line);
    }
    return ahead.remove();
  }

  private boolean repeatsHeader(Line line) {
    return header.size() > 1
        && line.cells().size() == header.size()
        && line.cells().stream().allMatch(cell -> cell == null || cell instanceof String)
        && plain(line).equals(header);
  }

  private static @Nullable BadValueException flaw(Line line, List<@Nullable Object> taken) {
    if (line.uncomputed().isPresent()) {
      return new BadValueException(
          "has a formula with no stored value in " + line.uncomputed().get(),
          "open the workbook in a spreadsheet and save it, so that its formulas are computed");
    }
    return taken.stream().filter(Objects::nonNull).count() < line.filled()
        ? new BadValueException(
            "has a value in a column with no header", "give the column a header")
        : null;
  }

  @Override
  public String raw() {
    return last.stream()
        .map(cell -> cell == null ? "" : JsonValues.text(cell))
        .collect(joining("\t"));
  }

  @Override
  public NumberReader numbers() {
    return numbers;
  }

  @Override
  public List<String> warnings() {
    return Stream.concat(warnings.stream(), rows.warning().stream()).toList();
  }

  @Override
  public String hash() {
    return hash;
  }

  @Override
  public void close() {
    rows.close();
  }
}
