package dev.grainline.cli;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Row;
import dev.grainline.engine.internal.CellText;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Markdown table. Users' text is put in code spans, where it can be no markup, link or mention.
 */
final class MarkdownPrinter implements RowPrinter {
  private static final Pattern TICKS = Pattern.compile("`+");

  private final Console console;
  private List<Column> columns = List.of();

  MarkdownPrinter(Console console) {
    this.console = console;
  }

  /** Text as a code span, on one line. */
  static String code(String text) {
    String line = ScreenText.escape(text);
    String ticks = fence(line, 1);
    String padding = line.contains("`") ? " " : "";
    return line.isEmpty() ? "" : ticks + padding + line + padding + ticks;
  }

  /** Text as a block that nothing in it can end. */
  static String block(String language, String text) {
    String lines = ScreenText.escapeLines(text);
    return fence(lines, 3) + language + "\n" + lines + "\n" + fence(lines, 3);
  }

  @Override
  public void header(List<Column> columns) {
    this.columns = columns;
    line(columns.stream().map(column -> cell(column.name())));
    line(columns.stream().map(column -> column.type().isNumeric() ? "---:" : "---"));
  }

  @Override
  public void row(Row row) {
    line(IntStream.range(0, columns.size()).mapToObj(i -> cell(row.get(i), columns.get(i).type())));
  }

  @Override
  public void finish() {}

  private void line(Stream<String> cells) {
    console.println(cells.collect(joining(" | ", "| ", " |")));
  }

  private static String cell(@Nullable Object value, SqlType type) {
    if (value instanceof List<?> items
        && type.equals(new SqlType.ArrayOf(SqlType.Simple.VARCHAR))) {
      return items.stream()
          .map(item -> cell(Objects.toString(item, "NULL")))
          .collect(joining("<br>"));
    }
    String text = value == null ? "" : CellText.text(value, type);
    return value instanceof Number ? text : cell(text);
  }

  /** Renderers disagree on a backslash before an escaped bar, so a space keeps the two apart. */
  private static String cell(String text) {
    return code(text).replace("\\|", "\\ |").replace("|", "\\|");
  }

  private static String fence(String text, int shortest) {
    int longest =
        TICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    return "`".repeat(Math.max(shortest, longest + 1));
  }
}
