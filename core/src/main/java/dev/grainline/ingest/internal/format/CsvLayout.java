package dev.grainline.ingest.internal.format;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.value.NumberReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How a delimited file is laid out, as far as its beginning tells.
 *
 * @param isPadded whether a space follows each delimiter, as it does in the header
 * @param rows the beginning's rows that are not empty
 * @param header the header's position among them
 */
record CsvLayout(
    char delimiter, boolean isPadded, List<CsvRecord> rows, int header, int declaredNames) {
  private static final int ROWS_SAMPLED = 200;
  private static final Pattern POINTED = Pattern.compile("[-+]?\\d+\\.\\d+");

  /** Finds the layout; nothing if the file has no rows. */
  static Optional<CsvLayout> detect(DataFile file, CsvText text, Headers headers) {
    String candidates = text.delimiters();
    String sample = text.sample();
    long skipped = text.skipped();
    List<CsvLayout> layouts = new ArrayList<>();
    for (int at = 0; at < candidates.length(); at++) {
      char delimiter = candidates.charAt(at);
      if (layouts.isEmpty() || sample.indexOf(delimiter) >= 0) {
        layouts.add(read(text, delimiter, headers));
      }
    }
    if (layouts.get(0).rows.isEmpty()) {
      return Optional.empty();
    }
    layouts.removeIf(layout -> layout.rows.isEmpty());
    Comparator<CsvLayout> byFit =
        Comparator.comparingInt(CsvLayout::declaredNames)
            .thenComparing(layout -> layout.width() > 1)
            .thenComparing(CsvLayout::isRegular);
    layouts.sort(byFit.reversed());
    CsvLayout best = layouts.get(0);
    for (CsvLayout other : layouts.subList(1, layouts.size())) {
      boolean ties = best.width() > 1 && byFit.compare(best, other) == 0;
      if (ties && !(best.delimiter == '\t' && file.extension().equals("tsv"))) {
        throw file.failure(
            skipped + best.headerLine(),
            "the delimiter could be " + best.spelling() + " or " + other.spelling(),
            "state it, such as csv: {delimiter: " + other.spelling() + "}");
      }
      if (best.width() == 1 && best.declaredNames == 0 && other.endsInTable()) {
        throw file.failure(
            skipped + best.headerLine(),
            "this line has one cell, but later ones have several between " + other.spelling(),
            "if it is a title, declare a column of the header or state csv: {skip: N}; if the file"
                + " has one column, state csv: {delimiter: ','}");
      }
    }
    return Optional.of(best);
  }

  private static CsvLayout read(CsvText text, char delimiter, Headers headers) {
    CsvLayout plain = read(text, delimiter, false, headers);
    boolean isPadded =
        !plain.rows.isEmpty()
            && plain.width() > 1
            && plain.headerRow().getFields().subList(1, plain.width()).stream()
                .allMatch(cell -> cell.startsWith(" "));
    return isPadded ? read(text, delimiter, true, headers) : plain;
  }

  private static CsvLayout read(CsvText text, char delimiter, boolean isPadded, Headers headers) {
    String sample = text.sample();
    boolean seeksHeader = text.syntax.hasHeader() && !headers.names().isEmpty();
    List<CsvRecord> rows = new ArrayList<>();
    int header = 0;
    int declared = 0;
    Iterator<CsvRecord> records =
        text.syntax
            .reader(delimiter, isPadded)
            .allowExtraCharsAfterClosingQuote(!isPadded)
            .ofCsvRecord(sample)
            .iterator();
    try {
      while ((declared == 0 || rows.size() < header + ROWS_SAMPLED) && records.hasNext()) {
        CsvRecord row = records.next();
        if (filled(row) > 0) {
          if (declared == 0 && seeksHeader) {
            declared = (int) row.getFields().stream().filter(headers::isDeclared).count();
            header = declared > 0 ? rows.size() : 0;
          }
          rows.add(row);
        }
      }
    } catch (CsvParseException malformed) {
      // With the right delimiter, reading the file reports the line.
      if (rows.isEmpty()) {
        text
            .syntax
            .reader(delimiter, false)
            .allowExtraCharsAfterClosingQuote(true)
            .ofCsvRecord(sample)
            .stream()
            .limit(1)
            .forEach(rows::add);
      }
    }
    return new CsvLayout(delimiter, isPadded, rows, header, declared);
  }

  /** How many cells there are up to the last that is not blank. */
  static int filled(CsvRecord row) {
    int count = row.getFieldCount();
    while (count > 0 && row.getField(count - 1).isBlank()) {
      count--;
    }
    return count;
  }

  CsvRecord headerRow() {
    return rows.get(header);
  }

  long headerLine() {
    return headerRow().getStartingLineNumber();
  }

  /** How many columns the header names. */
  int width() {
    return filled(headerRow());
  }

  /**
   * How many cells a row may have, if those past the width are blank: lines may end in a delimiter.
   */
  int mostCells() {
    boolean allEndInDelimiter =
        body().size() > 1
            && body().stream()
                .allMatch(row -> row.getFieldCount() > width() && filled(row) <= width());
    return Math.max(headerRow().getFieldCount(), allEndInDelimiter ? width() + 1 : 0);
  }

  /** Whether blank cells at the header's end may stand for columns, and do not pad a title. */
  boolean mayEndInUnnamed() {
    int blank = headerRow().getFieldCount() - width();
    return blank > 0 && (declaredNames > 0 || (width() > 1 && width() >= blank));
  }

  /** Whether a line above the header is as wide as a row of data. */
  boolean skipsData() {
    return width() > 2 && rows.subList(0, header).stream().anyMatch(row -> filled(row) >= width());
  }

  /** Semicolons mostly come from places that group thousands with points. */
  NumberReader.Doubt doubt() {
    boolean showsDecimalPoint =
        body().stream()
            .flatMap(row -> row.getFields().stream())
            .anyMatch(cell -> POINTED.matcher(cell).matches() && !NumberReader.isDoubtful(cell));
    return delimiter == ';' && !showsDecimalPoint
        ? NumberReader.Doubt.ALL
        : NumberReader.Doubt.INTEGERS;
  }

  private List<CsvRecord> body() {
    return rows.subList(header + 1, rows.size());
  }

  private boolean isRegular() {
    int cells = headerRow().getFieldCount();
    return body().stream().filter(row -> row.getFieldCount() == cells).count() * 2 >= body().size();
  }

  private boolean endsInTable() {
    return body().size() > 1
        && body().stream().filter(row -> row.getFieldCount() > 1).count() * 2 > body().size();
  }

  String spelling() {
    return delimiter == '\t' ? "tab" : "'" + delimiter + "'";
  }
}
