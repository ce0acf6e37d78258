package dev.grainline.ingest.internal.format;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.file.DataFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one sheet of a workbook. */
final class SheetRows implements AutoCloseable {
  /**
   * A row that is not empty.
   *
   * @param cells from the sheet's first column to the last that has a value
   * @param uncomputed the address of a formula that has no stored value
   */
  record Line(long number, List<@Nullable Object> cells, Optional<String> uncomputed) {
    long filled() {
      return cells.stream().filter(Objects::nonNull).count();
    }
  }

  private final DataFile file;
  private final SheetCells values;
  private final ReadableWorkbook workbook;
  private final Iterator<Row> rows;
  private @Nullable String firstBlankFormula;
  private boolean hasComputedFormula;

  SheetRows(DataFile file, Optional<String> sheet, SheetCells values) {
    this.file = file;
    this.values = values;
    if (file.isPacked()) {
      throw file.failure(0, "a workbook cannot be read from a .gz file", "unpack it");
    }
    Path path = file.path();
    try {
      this.workbook = open(path);
    } catch (IOException | RuntimeException e) {
      throw unreadable(e);
    }
    try {
      this.rows = choose(sheet).openStream().iterator();
    } catch (IOException | RuntimeException e) {
      close();
      throw e instanceof GrainlineException told ? told : unreadable(e);
    }
  }

  private static ReadableWorkbook open(Path path) throws IOException {
    try {
      return new ReadableWorkbook(path.toFile(), new ReadingOptions(true, false));
    } catch (ExcelReaderException e) {
      // That is how the library says that the workbook has no styles, and so no dates.
      if (!"null not found".equals(e.getMessage())) {
        throw e;
      }
      return new ReadableWorkbook(path.toFile());
    }
  }

  private Sheet choose(Optional<String> name) {
    List<Sheet> all = workbook.getSheets().toList();
    List<Sheet> found =
        all.stream()
            .filter(
                sheet ->
                    name.isPresent()
                        ? sheet.getName().strip().equalsIgnoreCase(name.get().strip())
                        : sheet.getVisibility() == SheetVisibility.VISIBLE)
            .toList();
    if (found.size() == 1) {
      return found.get(0);
    }
    String names = all.stream().map(sheet -> '"' + sheet.getName() + '"').collect(joining(", "));
    return name.flatMap(workbook::findSheet)
        .orElseThrow(
            () ->
                file.failure(
                    0,
                    name.map(wanted -> "there is no sheet \"" + wanted + "\"")
                            .orElse("no sheet is named")
                        + ", and the workbook has "
                        + (all.isEmpty() ? "none" : names),
                    "name one with sheet: NAME (in add source, --sheet NAME)"));
  }

  /** The next row, or null after the last. */
  @Nullable Line next() {
    try {
      while (rows.hasNext()) {
        Line line = read(rows.next());
        if (!line.cells().isEmpty() || line.uncomputed().isPresent()) {
          return line;
        }
      }
      return null;
    } catch (RuntimeException e) {
      throw unreadable(e);
    }
  }

  private Line read(Row row) {
    List<@Nullable Object> cells = new ArrayList<>();
    Optional<String> uncomputed = Optional.empty();
    int width = 0;
    long number = 0;
    for (Cell cell : row) {
      Object value = values.value(cell);
      cells.add(value);
      if (value != null && !(value instanceof String text && text.isBlank())) {
        width = cells.size();
      }
      if (cell != null) {
        number = cell.getAddress().getRow() + 1L;
      }
      if (cell != null && cell.getFormula() != null) {
        hasComputedFormula |= cell.getValue() != null;
        if (cell.getRawValue() == null && uncomputed.isEmpty()) {
          uncomputed = Optional.of(cell.getAddress().toString());
        } else if (cell.getValue() == null && firstBlankFormula == null) {
          firstBlankFormula = cell.getAddress().toString();
        }
      }
    }
    return new Line(number, cells.subList(0, width), uncomputed);
  }

  /** Some programs store an empty value for a formula that they have not computed. */
  Optional<String> warning() {
    return Optional.ofNullable(firstBlankFormula)
        .filter(unused -> !hasComputedFormula)
        .map(
            first ->
                file.name()
                    + ": every formula, from "
                    + first
                    + " on, has an empty stored value and is read as NULL; if they were never"
                    + " computed, open the workbook in a spreadsheet and save it");
  }

  private GrainlineException unreadable(Exception cause) {
    return file.failure(
        0,
        "this cannot be read as a workbook (" + cause.getMessage() + ")",
        "check that it is whole and has no password, or save it again as an Excel Workbook (.xlsx)");
  }

  @Override
  public void close() {
    try {
      workbook.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }
}
