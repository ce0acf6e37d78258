package dev.grainline.cli;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Row;
import dev.grainline.engine.internal.CellText;
import dev.grainline.sql.Column;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.regex.Pattern;

/** RFC 4180. NULL is an empty cell, and empty text is {@code ""}. */
final class CsvPrinter implements RowPrinter {
  private static final Pattern FORMULA = Pattern.compile("[\t\r]|\\s*[=+@-]");
  private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+(\\.\\d+)?");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;\t\r\n]|^$");

  private final Console console;
  private final StringBuilder line = new StringBuilder();
  private List<Column> columns = List.of();

  CsvPrinter(Console console) {
    this.console = console;
  }

  @Override
  public void header(List<Column> columns) {
    this.columns = columns;
    console.print(
        columns.stream().map(column -> cell(column.name())).collect(joining(",")) + "\r\n");
  }

  @Override
  public void row(Row row) {
    line.setLength(0);
    for (int i = 0; i < columns.size(); i++) {
      if (i > 0) {
        line.append(',');
      }
      Object value = row.get(i);
      if (value instanceof Long whole) {
        line.append(whole.longValue());
      } else if (value != null) {
        String text = CellText.text(value, columns.get(i).type());
        line.append(isBare(value, text) ? text : cell(text));
      }
    }
    line.append("\r\n");
    console.print(line.toString());
  }

  @Override
  public void finish() {}

  /** A time has nothing to quote, but the sign of an unusual year would begin a formula. */
  private static boolean isBare(Object value, String text) {
    boolean isTime =
        value instanceof LocalDateTime
            || value instanceof LocalDate
            || value instanceof OffsetDateTime;
    return value instanceof Number || (isTime ? text.charAt(0) >= '0' : isPlain(text));
  }

  /** Most text starts with a letter or a digit, and has nothing to quote or to escape. */
  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c < (i == 0 ? '0' : ' ')
          || c > '~'
          || c == '"'
          || c == ','
          || c == ';'
          || (i == 0 && (c == '=' || c == '@'))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  private String cell(String text) {
    return quoted(console.safe(inert(text)));
  }

  /** An apostrophe makes a spreadsheet take as text what it would run as a formula. */
  private static String inert(String text) {
    return FORMULA.matcher(text).lookingAt() && !NUMBER.matcher(text).matches() ? "'" + text : text;
  }

  private static String quoted(String text) {
    return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
