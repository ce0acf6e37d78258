package dev.grainline.ingest.internal.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.grainline.config.Settings;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.model.CsvKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file. */
final class CsvRecords implements Records {
  private static final int SAMPLE = 1 << 18;

  /** A last line that is added to every file: a quote that is never closed swallows it. */
  private static final String END = "\uFFFF";

  /** Ctrl-Z, with which some programs end a text file. */
  private static final String DOS_END = "\u001a";

  private final DataFile file;
  private final Charset encoding;
  private final Set<String> nullValues;
  private final MessageDigest digest = Hashes.start();
  private final BufferedReader text;
  private final List<Column> columns = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private Iterator<CsvRecord> records = Collections.emptyIterator();
  private NumberReader numbers = NumberReader.PLAIN;
  private List<String> header = List.of();
  private List<String> last = List.of();
  private char delimiter = ',';
  private boolean isPadded;
  private int mostCells;
  private long skipped;
  private long nextLine;
  private long shortRows;
  private long firstShortRow;

  CsvRecords(DataFile file, Settings csv, Headers headers) throws IOException {
    this.file = file;
    this.encoding = csv.get(CsvKeys.ENCODING);
    this.nullValues = Set.copyOf(csv.get(CsvKeys.NULL_VALUES));
    this.text = file.text(encoding, digest);
    try {
      start(csv, headers);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw e;
    }
  }

  private void start(Settings csv, Headers headers) throws IOException {
    while (skipped < csv.get(CsvKeys.SKIP) && text.readLine() != null) {
      skipped++;
    }
    String sample = sample();
    Optional<Character> stated = csv.find(CsvKeys.DELIMITER);
    if (Pattern.compile("sep=[^\"\r\n][\r\n]").matcher(sample).lookingAt()) {
      stated = Optional.of(stated.orElse(sample.charAt("sep=".length())));
      text.readLine();
      skipped++;
      sample = sample();
    }
    if (sample.startsWith("\u00ef\u00bb\u00bf")
        || sample.lines().limit(1).anyMatch(line -> line.contains("\0"))) {
      throw file.failure(
          1,
          "the file's encoding is not " + encoding,
          "state the right one, such as csv: {encoding: utf-8} or csv: {encoding: utf-16le}");
    }
    Optional<CsvLayout> found = CsvLayout.detect(file, sample, skipped, stated, headers);
    CsvLayout layout = found.orElse(null);
    delimiter = found.map(CsvLayout::delimiter).orElse(',');
    isPadded = found.filter(CsvLayout::isPadded).isPresent();
    records = CsvLayout.reader(delimiter, isPadded).ofCsvRecord(new Ended(text)).iterator();
    if (layout == null) {
      warnings.add(file.name() + " is empty");
      return;
    }

    mostCells = layout.mostCells();
    numbers = NumberReader.of(csv, layout.doubt());
    header = layout.headerRow().getFields();
    nameColumns(layout, headers);
    CsvRecord row = read();
    while (row != null && row.getStartingLineNumber() < layout.headerLine()) {
      row = read();
    }
    if (layout.skipsData()) {
      warnings.add(
          file.name()
              + ":"
              + (skipped + layout.headerLine())
              + ": this line is taken as the header, and the rows above it are left out; state"
              + " csv: {skip: N} if that is right");
    }
  }

  private String sample() throws IOException {
    boolean isSmall = file.size() < SAMPLE && !file.isPacked();
    char[] chars = new char[isSmall ? (int) file.size() + 1 : SAMPLE];
    text.mark(chars.length + 1);
    int length = 0;
    for (int read = 0; read >= 0 && length < chars.length; ) {
      read = text.read(chars, length, chars.length - length);
      length += Math.max(read, 0);
    }
    text.reset();
    String sample = new String(chars, 0, length);
    int lastBreak = Math.max(sample.lastIndexOf('\n'), sample.lastIndexOf('\r'));
    return length == SAMPLE && lastBreak > 0 ? sample.substring(0, lastBreak) : sample;
  }

  private void nameColumns(CsvLayout layout, Headers headers) {
    for (String cell : header.subList(0, layout.width())) {
      String name = headers.column(cell);
      String base = name.isEmpty() ? "column_" + (columns.size() + 1) : name;
      name = base;
      for (int copy = 2; Column.find(columns, name).isPresent(); copy++) {
        if (headers.isDeclared(cell)) {
          throw file.failure(
              skipped + layout.headerLine(),
              "two headers stand for the column \"" + base + "\"",
              "rename one of them, or take it out of the column's aliases");
        }
        name = base + "_" + copy;
      }
      if (!name.equals(base)) {
        warnings.add(
            file.name() + ": the header \"" + cell + "\" is repeated, and read as " + name);
      }
      columns.add(new Column(name, SqlType.Simple.VARCHAR));
    }
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public @Nullable Cursor next() {
    for (CsvRecord row = read(); row != null; row = read()) {
      int filled = CsvLayout.filled(row);
      long line = skipped + row.getStartingLineNumber();
      if (filled == 0 || (filled == 1 && row.getField(0).equals(DOS_END))) {
        continue;
      }
      if (repeatsHeader()) {
        if (warnings.size() < 10) {
          warnings.add(file.name() + ":" + line + ": the header is repeated here, and left out");
        }
        continue;
      }
      int width = columns.size();
      if (row.getFieldCount() < width && shortRows++ == 0) {
        firstShortRow = line;
      }
      @Nullable Object[] cells = new Object[Math.min(width, row.getFieldCount())];
      for (int at = 0; at < cells.length; at++) {
        String cell = isPadded && at > 0 ? row.getField(at).stripLeading() : row.getField(at);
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

  /** Files that were joined end to end keep their headers, each with its byte-order mark. */
  private boolean repeatsHeader() {
    if (last.size() == header.size() && last.get(0).startsWith("\uFEFF")) {
      return last.get(0).substring(1).replace("\"", "").equals(header.get(0))
          && last.subList(1, last.size()).equals(header.subList(1, header.size()));
    }
    return header.size() > 1 && last.equals(header);
  }

  private BadValueException tooWide(CsvRecord row) {
    return new BadValueException(
        "has " + row.getFieldCount() + " cells, but the header has " + columns.size(),
        "put quotes around a cell that holds the delimiter; if the header or delimiter was"
            + " mistaken, state csv: {skip: N} or csv: {delimiter: ...}");
  }

  private @Nullable CsvRecord read() {
    try {
      if (!records.hasNext()) {
        return null;
      }
      CsvRecord row = records.next();
      nextLine = row.getStartingLineNumber() + 1;
      if (row.getField(row.getFieldCount() - 1).endsWith(END) && !records.hasNext()) {
        if (row.getFields().equals(List.of(END))) {
          return null;
        }
        throw file.failure(
            skipped + row.getStartingLineNumber(),
            "a quote in this row is never closed",
            "close it; a quote inside a quoted cell is written twice");
      }
      last = row.getFields();
      return row;
    } catch (UncheckedIOException e) {
      throw file.unreadable(requireNonNull(e.getCause()), encoding);
    } catch (CsvParseException e) {
      Matcher line = Pattern.compile("line (\\d+)").matcher(String.valueOf(e.getMessage()));
      throw file.failure(
          skipped + (line.find() ? Long.parseLong(line.group(1)) : nextLine),
          "a quoted cell in this row has text after its closing quote, or does not close within 16 MB",
          "put quotes around the whole cell, and write each quote inside it twice");
    }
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
    return Hashes.finish(digest);
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw file.unreadable(e, encoding);
    }
  }

  /** A file's text, and then the line {@link #END}. */
  private static final class Ended extends Reader {
    private final Reader text;
    private final Reader end = new StringReader("\n" + END);

    Ended(Reader text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int read = text.read(buffer, offset, length);
      return read >= 0 ? read : end.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
