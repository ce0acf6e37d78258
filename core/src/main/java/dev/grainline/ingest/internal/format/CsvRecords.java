package dev.grainline.ingest.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.model.CsvKeys;
import dev.grainline.sql.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file. */
final class CsvRecords implements Records {
  /** Ctrl-Z, with which some programs end a text file. */
  private static final String DOS_END = "\u001a";

  private static final String OTHER_QUOTING =
      "\nif the file's quotes are text, state csv: {quote: none}; if they are escaped, csv: {escape: '\\'}";

  private final DataFile file;
  private final Charset encoding;
  private final Set<String> nullValues;
  private final Settings csv;
  private final CsvText text;
  private final List<String> warnings = new ArrayList<>();
  private final ColumnNames names;
  private final List<Column> columns;
  private final Iterator<CsvRecord> records;
  private final HeaderRow repeated;
  private final char delimiter;
  private final boolean isPadded;
  private final long headerLine;
  private NumberReader numbers = NumberReader.PLAIN;
  private List<String> header = List.of();
  private List<String> last = List.of();
  private int mostCells;
  private int mostColumns;
  private int fewestCells;
  private long hiddenLines;
  private long line;
  private long shortRows;
  private long firstShortRow;

  CsvRecords(DataFile file, Settings csv, Headers headers) throws IOException {
    this.file = file;
    this.csv = csv;
    this.encoding = csv.get(CsvKeys.ENCODING);
    this.nullValues = Set.copyOf(csv.get(CsvKeys.NULL_VALUES));
    this.text = new CsvText(file, csv);
    try {
      Optional<CsvLayout> found = detect(headers);
      delimiter = found.map(CsvLayout::delimiter).orElse(text.delimiters().charAt(0));
      isPadded = found.filter(CsvLayout::isPadded).isPresent();
      headerLine = text.skipped() + found.map(CsvLayout::headerLine).orElse(0L);
      records = text.syntax.reader(delimiter, isPadded).ofCsvRecord(text).iterator();
      names = new ColumnNames(file, headerLine, headers, warnings);
      columns = names.columns();
      found.ifPresentOrElse(
          layout -> start(layout, headers), () -> warnings.add(file.name() + " is empty"));
      repeated = new HeaderRow(header);
    } catch (RuntimeException e) {
      text.close();
      throw e;
    }
  }

  private Optional<CsvLayout> detect(Headers headers) {
    try {
      return CsvLayout.detect(file, text, headers);
    } catch (CsvParseException e) {
      throw malformed(e);
    }
  }

  private void start(CsvLayout layout, Headers headers) {
    numbers = NumberReader.of(csv, layout.doubt());
    if (!text.syntax.hasHeader()) {
      mostCells = layout.headerRow().getFieldCount();
      headers.inPlaceOfHeader(mostCells).forEach(names::add);
      mostColumns = mostCells;
      fewestCells = mostCells;
      return;
    }
    mostCells = layout.mostCells();
    header = cells(layout.headerRow());
    fewestCells = layout.width();
    mostColumns = layout.mayEndInUnnamed() ? header.size() : fewestCells;
    header.subList(0, fewestCells).forEach(names::add);
    CsvRecord row = read();
    while (row != null && row.getStartingLineNumber() < layout.headerLine()) {
      row = read();
    }
    if (layout.skipsData()) {
      warnings.add(
          file.name()
              + ":"
              + headerLine
              + ": this line is taken as the header, and the rows above it are left out; state"
              + " csv: {skip: N} if that is right");
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  /** Blank cells at the header's end are columns only if some row fills them. */
  @Override
  public List<Column> scanColumns() {
    boolean hasMore = true;
    while (hasMore && mayGainColumns()) {
      hasMore = next() != null;
    }
    return columns;
  }

  @Override
  public boolean mayGainColumns() {
    return columns.size() < mostColumns;
  }

  @Override
  public Optional<Character> delimiter() {
    return Optional.of(delimiter);
  }

  @Override
  public Optional<CsvForm> csvForm() {
    boolean isKnown =
        encoding.equals(UTF_8)
            && !isPadded
            && !columns.isEmpty()
            && (header.isEmpty() || header.size() == columns.size())
            && text.escapes().isEmpty()
            && text.syntax.comment().isEmpty()
            && csv.get(CsvKeys.FOOTER) == 0
            && ("\t,;|".indexOf(delimiter) >= 0)
            && text.syntax.quote().filter(quote -> quote != '"' && quote != '\'').isEmpty()
            && nullValues.stream().allMatch(none -> none.matches("[\\p{Graph}&&[^\"',;|]]+"));
    return isKnown
        ? Optional.of(
            new CsvForm(
                delimiter,
                text.syntax.quote(),
                headerLine - 1,
                header,
                csv.get(CsvKeys.NULL_VALUES)))
        : Optional.empty();
  }

  @Override
  public @Nullable Cursor next() {
    for (CsvRecord row = read(); row != null; row = read()) {
      int filled = CsvLayout.filled(row);
      if (filled == 0 || (filled == 1 && row.getField(0).equals(DOS_END))) {
        continue;
      }
      if (repeated.isRepeatedBy(last)) {
        if (warnings.size() < 10) {
          warnings.add(file.name() + ":" + line + ": the header is repeated here, and left out");
        }
        continue;
      }
      refuseSwallowedRows(row);
      while (columns.size() < Math.min(filled, mostColumns) && row.getFieldCount() <= mostCells) {
        names.add("");
        warnings.add(
            "%s:%s: a cell here has a blank header, and is read as %s"
                .formatted(file.name(), line, columns.get(columns.size() - 1).name()));
      }
      int width = columns.size();
      if (row.getFieldCount() < fewestCells && shortRows++ == 0) {
        firstShortRow = line;
      }
      @Nullable Object[] cells = new Object[Math.min(width, row.getFieldCount())];
      for (int at = 0; at < cells.length; at++) {
        String cell = isPadded && at > 0 ? last.get(at).stripLeading() : last.get(at);
        boolean isNull =
            cell.isEmpty()
                || (!nullValues.isEmpty() && nullValues.contains(CellConverter.strip(cell)));
        cells[at] = isNull ? null : cell;
      }
      boolean isTooWide = filled > width || row.getFieldCount() > mostCells;
      return new Cursor(line, Arrays.asList(cells), isTooWide ? tooWide(row) : null);
    }
    return null;
  }

  /** Tab-separated text often has no quoting, and then two stray quotes would join its rows. */
  private void refuseSwallowedRows(CsvRecord row) {
    if (delimiter != '\t'
        || csv.has(CsvKeys.QUOTE)
        || row.getFields().stream().noneMatch(cell -> cell.indexOf('\t') >= 0)) {
      return;
    }
    List<String> lines =
        String.join("\t", row.getFields()).lines().filter(each -> !each.isEmpty()).toList();
    if (lines.size() > 1
        && lines.stream().allMatch(each -> each.split("\t", -1).length >= fewestCells)) {
      throw file.failure(
          line,
          "a quote in this row may be text, or may open a cell of " + lines.size() + " lines",
          "state csv: {quote: none} if it is text, or else csv: {quote: '\"'}");
    }
  }

  private BadValueException tooWide(CsvRecord row) {
    return new BadValueException(
        "has "
            + row.getFieldCount()
            + " cells, but the "
            + (header.isEmpty() ? "first row" : "header")
            + " has "
            + columns.size(),
        "put quotes around a cell that holds the delimiter; if the header or delimiter was"
            + " mistaken, state csv: {skip: N} or csv: {delimiter: ...}");
  }

  private @Nullable CsvRecord read() {
    try {
      if (!records.hasNext()) {
        return null;
      }
      CsvRecord row = records.next();
      line = text.skipped() + hiddenLines + row.getStartingLineNumber();
      if (row.getField(row.getFieldCount() - 1).endsWith(CsvText.END) && !records.hasNext()) {
        if (row.getFields().equals(List.of(CsvText.END))) {
          return null;
        }
        throw file.failure(
            line,
            "a quote in this row is never closed",
            "close it; a quote inside a quoted cell is written twice" + OTHER_QUOTING);
      }
      last = cells(row);
      if (text.escapes().isPresent()) {
        hiddenLines += row.getFields().stream().mapToLong(Escapes::hiddenLines).sum();
      }
      return row;
    } catch (UncheckedIOException e) {
      throw file.unreadable(requireNonNull(e.getCause()), encoding);
    } catch (CsvParseException e) {
      throw malformed(e);
    }
  }

  private List<String> cells(CsvRecord row) {
    Escapes escapes = text.escapes().orElse(null);
    return escapes == null
        ? row.getFields()
        : row.getFields().stream().map(escapes::restore).toList();
  }

  private GrainlineException malformed(CsvParseException e) {
    Matcher place = Pattern.compile("line (\\d+)").matcher(String.valueOf(e.getMessage()));
    long at =
        place.find() ? text.skipped() + hiddenLines + Long.parseLong(place.group(1)) : line + 1;
    return CsvSyntax.isTooWide(e)
        ? file.failure(
            at,
            "this row has more than " + CsvSyntax.MOST_CELLS + " cells, the limit",
            "split the file, or write it with a row for each value")
        : file.failure(
            at,
            "a quoted cell in this row has text after its closing quote, or does not close within 16 MB",
            "put quotes around the whole cell, and write each quote inside it twice"
                + OTHER_QUOTING);
  }

  @Override
  public String raw() {
    return last.stream()
        .map(
            cell ->
                cell.chars().anyMatch(c -> c == delimiter || c == '"' || c == '\n' || c == '\r')
                    ? '"' + cell.replace("\"", "\"\"") + '"'
                    : cell)
        .collect(joining(String.valueOf(delimiter)));
  }

  @Override
  public NumberReader numbers() {
    return numbers;
  }

  @Override
  public List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    if (shortRows > 0) {
      all.add(
          file.name()
              + ":"
              + firstShortRow
              + ": "
              + (shortRows == 1 ? "this row is" : shortRows + " rows from here on are")
              + " shorter than the header, and padded with NULL");
    }
    return all;
  }

  @Override
  public String hash() {
    return text.hash();
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw file.unreadable(e, encoding);
    }
  }
}
