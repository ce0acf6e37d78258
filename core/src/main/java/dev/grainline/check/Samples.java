package dev.grainline.check;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.internal.TextTable;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shows a few of a query's rows as a small table. */
final class Samples {
  private static final int MOST_ROWS = 5;
  private static final int MOST_COLUMNS = 8;
  private static final int WIDEST_CELL = 40;

  private Samples() {}

  static String table(Session session, String select) {
    List<Column> columns = new ArrayList<>();
    List<Row> rows = new ArrayList<>();
    session.stream(
        "SELECT * FROM " + Sql.subquery(select) + " AS samples LIMIT " + MOST_ROWS,
        columns::addAll,
        rows::add);
    List<Integer> shown =
        IntStream.range(0, columns.size())
            .filter(index -> !columns.get(index).isNamed(Subject.PARTITION))
            .limit(MOST_COLUMNS)
            .boxed()
            .toList();
    List<List<String>> lines = new ArrayList<>();
    rows.forEach(row -> lines.add(shown.stream().map(index -> cell(row.get(index))).toList()));
    lines.sort(Comparator.comparing(Object::toString));
    lines.add(
        0,
        shown.stream()
            .map(index -> cell(columns.get(index).name().replaceFirst("^__", "")))
            .toList());
    return String.join("\n", TextTable.lines(lines));
  }

  private static String cell(@Nullable Object value) {
    String text = text(value).replace("\n", "\\n").replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    return text.codePointCount(0, text.length()) <= WIDEST_CELL
        ? text
        : text.substring(0, text.offsetByCodePoints(0, WIDEST_CELL - 3)) + "...";
  }

  private static String text(@Nullable Object value) {
    if (value instanceof Row row) {
      return row.values().stream().map(Samples::text).collect(joining(", ", "(", ")"));
    }
    if (value instanceof List<?> list) {
      return list.stream().limit(WIDEST_CELL).map(Samples::text).collect(joining(", ", "[", "]"));
    }
    if (value instanceof String chars && (chars.isEmpty() || !chars.equals(chars.strip()))) {
      return Sql.text(chars);
    }
    return value instanceof BigDecimal exact
        ? exact.toPlainString()
        : Objects.toString(value, "NULL");
  }
}
