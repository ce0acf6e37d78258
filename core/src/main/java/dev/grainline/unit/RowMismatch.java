package dev.grainline.unit;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.grainline.config.Named;
import dev.grainline.engine.Row;
import dev.grainline.ingest.Constants;
import dev.grainline.ingest.internal.format.JsonValues;
import dev.grainline.internal.TextTable;
import dev.grainline.internal.TimeText;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import dev.grainline.time.internal.ZoneClock;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares expected rows with actual ones, in any order, and shows where they differ. */
final class RowMismatch {
  private static final int MOST_SHOWN = 20;
  private static final MathContext DOUBLES = new MathContext(10);

  private record Line(String mark, List<String> cells) {
    /** The cells, with the mark before the first. */
    List<String> marked() {
      return IntStream.range(0, cells.size())
          .mapToObj(at -> (at == 0 ? "  " + mark + " " : "") + cells.get(at))
          .toList();
    }
  }

  private final List<Column> columns;
  private final WrittenValues values;
  private final ZoneId zone;

  RowMismatch(List<Column> columns, WrittenValues values) {
    this.columns = columns;
    this.values = values;
    this.zone = values.zone();
  }

  /** The difference as a table; nothing if there is none. */
  Optional<String> between(List<List<Named<Value>>> expected, List<Row> actual) {
    Map<List<String>, Integer> surplus = new HashMap<>();
    actual.forEach(row -> surplus.merge(cells(row), 1, Integer::sum));
    expected.forEach(row -> surplus.merge(cells(row), -1, Integer::sum));
    List<Line> lines = new ArrayList<>();
    surplus.forEach(
        (cells, count) ->
            lines.addAll(
                Collections.nCopies(Math.abs(count), new Line(count < 0 ? "-" : "+", cells))));
    if (lines.isEmpty()) {
      return Optional.empty();
    }
    // The first column is usually the key, so a wrong row comes right below the one expected.
    lines.sort(
        Comparator.comparing((Line line) -> line.cells.get(0))
            .thenComparing(Line::mark, Comparator.reverseOrder())
            .thenComparing(line -> line.cells.toString()));
    long missing = lines.stream().filter(line -> line.mark.equals("-")).count();
    List<Line> shown = new ArrayList<>(List.of(new Line(" ", Column.names(columns))));
    shown.addAll(lines.subList(0, Math.min(lines.size(), MOST_SHOWN)));
    return Optional.of(
        "%s as expected, %s missing (-), %s not expected (+)\n%s%s"
            .formatted(
                expected.size() - missing,
                missing,
                lines.size() - missing,
                String.join("\n", TextTable.lines(shown.stream().map(Line::marked).toList())),
                lines.size() > MOST_SHOWN
                    ? "\n  and " + (lines.size() - MOST_SHOWN) + " more"
                    : ""));
  }

  private List<String> cells(Row row) {
    return IntStream.range(0, columns.size())
        .mapToObj(at -> text(row.get(at), columns.get(at).type()))
        .toList();
  }

  /** A value that its column cannot hold is shown as it was written, and equals nothing. */
  private List<String> cells(List<Named<Value>> row) {
    List<String> cells = new ArrayList<>();
    for (Column column : columns) {
      Value value = GivenRows.find(row, column.name()).map(Named::value).orElse(new Value.Null());
      SqlType type = column.type();
      List<String> misfits = new ArrayList<>();
      Object typed = values.read(value, column, misfits::add);
      cells.add(
          misfits.isEmpty() ? text(typed, type) : Constants.json(value) + " (no " + type + ")");
    }
    return cells;
  }

  /** Text that is the same for equal values, and for no others. */
  private String text(@Nullable Object value, SqlType type) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof List<?> items && type instanceof SqlType.ArrayOf array) {
      return items.stream()
          .map(item -> text(item, array.element()))
          .collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> entries && type instanceof SqlType.MapOf map) {
      return entries.entrySet().stream()
          .map(
              entry -> text(entry.getKey(), map.key()) + ": " + text(entry.getValue(), map.value()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Row row && type instanceof SqlType.RowOf shape) {
      List<Column> fields = shape.fields();
      return IntStream.range(0, fields.size())
          .mapToObj(at -> fields.get(at).name() + ": " + text(row.get(at), fields.get(at).type()))
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Double real && Double.isFinite(real)) {
      return BigDecimal.valueOf(real).round(DOUBLES).stripTrailingZeros().toPlainString();
    } else if (value instanceof BigDecimal exact) {
      return exact.stripTrailingZeros().toPlainString();
    } else if (TimeText.unusual(value).isPresent()) {
      return TimeText.unusual(value).get();
    } else if (value instanceof OffsetDateTime zoned) {
      return ZoneClock.of(zone).at(zoned.toInstant()).toString();
    } else if (value instanceof String json && type == SqlType.Simple.JSON) {
      return JsonValues.sorted(json);
    }
    return value instanceof String chars ? new JsonPrimitive(chars).toString() : value.toString();
  }
}
