package dev.grainline.ingest.internal.file;

import dev.grainline.engine.Row;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ingest.internal.SourceColumns;
import dev.grainline.ingest.internal.Stamps;
import dev.grainline.ingest.internal.format.JsonValues;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.ingest.internal.format.Records;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.CellConverter;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.ingest.internal.value.TimeReader;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns one file's records into rows of the import table. */
public final class RowReader implements AutoCloseable {
  private static final int LONGEST_SHOWN = 200;

  private final DataFile file;
  private final Long id;
  private final Records records;
  private final List<Column> columns;
  private final int time;
  private final boolean quarantines;
  private final CellConverter[] cells;
  private final @Nullable Object[] fromPath;
  private final int onlyFromPath;
  private final int stampedLine;
  private final Map<Integer, HashedKeys> erased;
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<Integer> targets = new ArrayList<>();

  /** A reason to reject a row. */
  private record Fault(@Nullable String column, @Nullable String value, BadValueException misfit) {}

  public RowReader(
      Source source,
      RecordReaders reading,
      DataFile file,
      long id,
      List<Column> columns,
      ZoneId zone,
      Map<Integer, HashedKeys> erased) {
    this.erased = erased;
    this.file = file;
    this.id = id;
    this.columns = columns;
    this.time = SourceColumns.time(source, columns).map(columns::indexOf).orElse(-1);
    this.quarantines =
        source.settings().get(SourceKeys.ON_BAD_ROW) == SourceKeys.OnBadRow.QUARANTINE;
    this.onlyFromPath = reading.timeFromPath().isPresent() ? time : -1;
    this.fromPath = new Object[columns.size()];
    columns.forEach(column -> positions.put(column.name(), positions.size()));
    Map<String, String> formats = new HashMap<>();
    source
        .columns()
        .forEach(c -> c.value().find(SourceKeys.FORMAT).ifPresent(f -> formats.put(c.name(), f)));
    TimeReader[] times =
        columns.stream()
            .map(column -> new TimeReader(Optional.ofNullable(formats.get(column.name())), zone))
            .toArray(TimeReader[]::new);
    reading
        .pathValues(file.name())
        .forEach(
            (name, text) -> {
              int at = positions.getOrDefault(name, -1);
              // Only an empty file has a path column that the source lacks.
              if (at >= 0) {
                fromPath[at] =
                    pathValue(
                        at,
                        text,
                        at == onlyFromPath ? new TimeReader(Optional.empty(), zone) : times[at]);
              }
            });
    this.stampedLine = SourceKeys.isStamped(source) ? columns.indexOf(Stamps.LINE) : -1;
    if (stampedLine >= 0) {
      fromPath[columns.indexOf(Stamps.FILE)] = file.name();
      fromPath[columns.indexOf(Stamps.TIME)] = reading.began();
    }
    this.records = reading.open(file);
    this.cells = new CellConverter[columns.size()];
    Arrays.setAll(
        cells, at -> new CellConverter(columns.get(at).type(), records.numbers(), times[at]));
  }

  private @Nullable Object pathValue(int at, String text, TimeReader times) {
    Column column = columns.get(at);
    if (text.isEmpty() && at == onlyFromPath) {
      throw file.failure(
          0,
          "the path has no date for time_from_path",
          "name the file like 2024-01-31.csv, or leave it out of the source's path");
    }
    try {
      return text.isEmpty()
          ? null
          : new CellConverter(column.type(), NumberReader.PLAIN, times).read(text);
    } catch (BadValueException misfit) {
      throw file.failure(
          0,
          "column \"" + column.name() + "\": \"" + text + "\" in the path " + misfit.reason(),
          misfit.fix());
    }
  }

  /** By column, what the file's path gives it, as text; null where that is nothing. */
  List<@Nullable String> fromPath() {
    List<@Nullable String> texts = new ArrayList<>();
    for (Object value : fromPath) {
      texts.add(value == null ? null : JsonValues.text(value));
    }
    return texts;
  }

  private int position(String name) {
    int at = positions.getOrDefault(name, -1);
    if (at < 0) {
      throw FileVersions.changed(file);
    }
    return at;
  }

  /**
   * The next row, or null after the last: the source's columns, the file's id and, if the source
   * quarantines, {@link ImportTable#FACTS}.
   */
  public @Nullable Row next() {
    for (Records.Cursor cursor = records.next(); cursor != null; cursor = records.next()) {
      Row row = read(cursor);
      if (row != null) {
        return row;
      }
    }
    return null;
  }

  /** A record's row, or null if it is an erased entity's. */
  private @Nullable Row read(Records.Cursor cursor) {
    List<@Nullable Object> given = cursor.cells();
    while (targets.size() < given.size()) {
      targets.add(position(records.columns().get(targets.size()).name()));
    }
    int width = columns.size();
    @Nullable Object[] values =
        Arrays.copyOf(fromPath, width + 1 + (quarantines ? ImportTable.FACTS.size() : 0));
    values[width] = id;
    if (stampedLine >= 0) {
      values[stampedLine] = cursor.line();
    }
    Fault fault = cursor.flaw() == null ? null : new Fault(null, null, cursor.flaw());
    for (int from = 0; from < given.size(); from++) {
      Object cell = given.get(from);
      int at = cell == null ? -1 : targets.get(from);
      if (cell != null && at != onlyFromPath) {
        try {
          Object value = cells[at].read(cell);
          values[at] = value == null ? values[at] : value;
        } catch (BadValueException misfit) {
          fault =
              fault == null
                  ? new Fault(columns.get(at).name(), JsonValues.text(cell), misfit)
                  : fault;
        }
      }
    }
    if (fault == null && time >= 0 && values[time] == null) {
      fault =
          new Fault(
              columns.get(time).name(), null, new BadValueException("has no time", "give it one"));
    }
    if (!erased.isEmpty() && isErased(values, fault)) {
      return null;
    }
    if (fault != null) {
      reject(fault, cursor.line(), values);
    }
    return Row.of(values);
  }

  private boolean isErased(@Nullable Object[] values, @Nullable Fault fault) {
    for (Map.Entry<Integer, HashedKeys> keys : erased.entrySet()) {
      boolean isUnread =
          quarantines
              && fault != null
              && (fault.column() == null || columns.get(keys.getKey()).isNamed(fault.column()));
      if (keys.getValue().has(values[keys.getKey()])
          || (isUnread && keys.getValue().areInLine(records.raw()))) {
        return true;
      }
    }
    return false;
  }

  private void reject(Fault fault, long line, @Nullable Object[] values) {
    BadValueException misfit = fault.misfit();
    if (!quarantines) {
      String subject = fault.value() == null ? "the row" : "\"" + shown(fault.value()) + "\"";
      throw file.failure(
          line,
          (fault.column() == null ? "" : "column \"" + fault.column() + "\": ")
              + subject
              + " "
              + misfit.reason()
              + (fault.value() == null ? ": " + shown(records.raw()) : ""),
          misfit.fix() + "\nor set such rows aside with on_bad_row: quarantine");
    }
    String reason =
        (fault.value() == null ? "the row " : "the value ") + misfit.reason() + "; " + misfit.fix();
    @Nullable Object[] facts = {
      file.name(), line, fault.column(), fault.value(), reason, records.raw()
    };
    System.arraycopy(facts, 0, values, columns.size() + 1, facts.length);
  }

  static String shown(String text) {
    String start = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
    return start.replace("\n", "\\n").replace("\t", "\\t").replaceAll("\\p{Cc}", "?");
  }

  boolean isRejected(Row row) {
    return quarantines && !row.isNull(columns.size() + 1);
  }

  /** What was odd about the file, once it is read. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(records.warnings());
    for (int at = 0; at < cells.length; at++) {
      if (!cells[at].ignoredKeys().isEmpty()) {
        warnings.add(
            "%s: column \"%s\" has keys that its type lacks, which are left out: %s"
                .formatted(
                    file.name(),
                    columns.get(at).name(),
                    shown(String.join(", ", cells[at].ignoredKeys()))));
      }
    }
    return warnings;
  }

  public String hash() {
    return records.hash();
  }

  @Override
  public void close() {
    records.close();
  }
}
