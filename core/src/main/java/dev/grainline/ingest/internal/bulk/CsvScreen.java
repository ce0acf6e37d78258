package dev.grainline.ingest.internal.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.engine.internal.FileScans;
import dev.grainline.ingest.internal.format.CsvForm;
import dev.grainline.ingest.internal.format.HeaderRow;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.sql.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes delimited text whose lines all end alike, whose rows all have the header's cells and are
 * neither blank nor the header again, and whose quotes only enclose cells.
 */
final class CsvScreen extends Screen {
  private final CsvForm form;
  private final byte delimiter;
  private final int quote;
  private final @Nullable Spelling[] spellings;
  private final byte[][] nulls;
  private final boolean[] endsCell = new boolean[256];

  /** The cell by which a repeated header would show, and its text. */
  private final int telling;

  private final String told;
  private long titles;
  private boolean awaitsHeader;
  private int lineEndLength;

  CsvScreen(CsvForm form, List<SqlType> types, NumberReader numbers, boolean isUtc) {
    this.form = form;
    this.delimiter = (byte) form.delimiter();
    this.quote = form.quote().map(mark -> (int) mark).orElse(Integer.MAX_VALUE);
    this.spellings = new Spelling[types.size()];
    for (int at = 0; at < spellings.length; at++) {
      SqlType type = types.get(at);
      spellings[at] = type == SqlType.Simple.VARCHAR ? null : new Spelling(type, numbers, isUtc);
    }
    this.nulls = form.nulls().stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    for (int c = 0; c < endsCell.length; c++) {
      endsCell[c] = (c < ' ' && c != '\t') || c == delimiter || c == quote;
    }
    List<String> header = form.header().stream().map(HeaderRow::key).toList();
    this.telling =
        IntStream.range(0, header.size())
            .filter(at -> !header.get(at).isEmpty())
            .findFirst()
            .orElse(-1);
    this.told = telling < 0 ? "" : header.get(telling);
    this.titles = form.skipped();
    this.awaitsHeader = !header.isEmpty();
  }

  FileScans.Delimited found(NumberReader numbers) {
    return new FileScans.Delimited(
        form.delimiter(),
        form.quote(),
        numbers.decimal(),
        lineEndLength == 2,
        form.skipped(),
        !form.header().isEmpty(),
        form.nulls());
  }

  @Override
  String lineEnd() {
    return lineEndLength == 2 ? "\r\n" : "\n";
  }

  @Override
  int step(int from) {
    if (titles > 0) {
      return title(from);
    }
    byte[] text = bytes;
    int last = spellings.length - 1;
    if (last > 0 && !awaitsHeader && (text[from] == '\n' || text[from] == '\r')) {
      return endOfLine(from);
    }
    boolean isFilled = false;
    int at = from;
    for (int column = 0; ; column++) {
      boolean isQuoted = text[at] == quote;
      int start = isQuoted ? at + 1 : at;
      Spelling spelling = awaitsHeader ? null : spellings[column];
      int end = spelling == null ? NO : spelling.end(text, start);
      if (end == NO || !(isQuoted ? text[end] == quote : endsCell[text[end] & 0xFF])) {
        end = isQuoted ? closingQuote(start) : endOfCell(start);
        if (end == NO || (end > start && !isText(start, end, spelling == null))) {
          return NO;
        }
      }
      isFilled = isFilled || (end > start && (text[start] > ' ' || !decode(start, end).isBlank()));
      if (column == telling && !awaitsHeader && repeatsHeader(start, end)) {
        return NO;
      }
      at = isQuoted ? end + 1 : end;
      if (column == last) {
        break;
      }
      if (text[at++] != delimiter) {
        return NO;
      }
    }
    at = isFilled ? endOfLine(at) : NO;
    if (at != NO) {
      rows += awaitsHeader ? 0 : 1;
      awaitsHeader = false;
    }
    return at;
  }

  private int title(int from) {
    int at = endOfCell(from);
    while (bytes[at] == delimiter) {
      at = endOfCell(at + 1);
    }
    at = endOfLine(at);
    titles -= at == NO ? 0 : 1;
    return at;
  }

  private int endOfCell(int from) {
    byte[] text = bytes;
    boolean[] ends = endsCell;
    int at = from;
    while (!ends[text[at] & 0xFF]) {
      at++;
    }
    return at;
  }

  private int closingQuote(int from) {
    for (int at = endOfCell(from); ; at = endOfCell(at + 1)) {
      byte c = bytes[at];
      if (c == '\t') {
        return NO; // It may be one of several rows, between quotes that are text.
      }
      if (c == quote) {
        if (bytes[++at] != quote) {
          return at - 1;
        }
      } else if (c != delimiter && (awaitsHeader || (c != '\n' && c != '\r'))) {
        return NO;
      }
    }
  }

  private int endOfLine(int at) {
    int length = bytes[at] == '\n' ? 1 : bytes[at] == '\r' && bytes[at + 1] == '\n' ? 2 : 0;
    lineEndLength = lineEndLength == 0 ? length : lineEndLength;
    return length > 0 && length == lineEndLength ? at + length : NO;
  }

  /** Whether a cell stands for NULL just as it is listed, or else may be any text. */
  private boolean isText(int from, int to, boolean isAnyText) {
    for (byte[] none : nulls) {
      if (none.length == to - from && Arrays.equals(bytes, from, to, none, 0, none.length)) {
        return true;
      }
    }
    return isAnyText
        && (nulls.length == 0
            || isBare(from, to)
            || !form.nulls().contains(CellConverter.strip(decode(from, to))));
  }

  /** Whether a cell begins and ends in ASCII that is no space. */
  private boolean isBare(int from, int to) {
    return bytes[from] > ' ' && bytes[to - 1] > ' ';
  }

  private boolean repeatsHeader(int from, int to) {
    if (to - from < told.length()) {
      return false;
    }
    for (int at = 0;
        at < told.length() && bytes[from + at] > ' ' && bytes[from + at] != '"';
        at++) {
      if ((bytes[from + at] | ' ') != (told.charAt(at) | ' ')) {
        return false;
      }
    }
    return HeaderRow.key(decode(from, to)).equals(told);
  }

  private String decode(int from, int to) {
    return new String(bytes, from, to - from, UTF_8);
  }
}
