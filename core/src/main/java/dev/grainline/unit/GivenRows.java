package dev.grainline.unit;

import dev.grainline.config.Named;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.ingest.Constants;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import dev.grainline.time.internal.ZoneClock;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The rows that a unit test gives for a source or a model, with every column that it may have. */
record GivenRows(List<Column> columns, List<Row> rows) {
  private static final Value OPEN_END = new Value.Day(LocalDate.of(9999, 12, 31));

  /**
   * Types the rows. A column has its declared type; or else the type that it is known to have; or
   * else that of its values.
   *
   * @param known the columns that the node's files or its definition show
   * @param date where a model's rows are that do not say
   */
  static GivenRows of(
      Node node,
      List<Column> known,
      List<List<Named<Value>>> written,
      LocalDateTime date,
      WrittenValues reader) {
    List<List<Named<Value>>> rows =
        written.stream().map(row -> placed(node, row, date, reader)).toList();
    List<Column> columns = columns(node, known, rows);
    List<Row> typed = new ArrayList<>();
    for (List<Named<Value>> row : rows) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Column column : columns) {
        values.add(
            find(row, column.name()).map(cell -> read(cell, column, node, reader)).orElse(null));
      }
      typed.add(new Row(values));
    }
    return new GivenRows(columns, typed);
  }

  static Optional<Named<Value>> find(List<Named<Value>> row, String column) {
    return row.stream().filter(cell -> cell.name().equalsIgnoreCase(column)).findFirst();
  }

  private static List<Column> columns(
      Node node, List<Column> known, List<List<Named<Value>>> rows) {
    Timing timing = node.timing();
    List<String> names = new ArrayList<>(Column.names(known));
    node.declared().columns().forEach(column -> names.add(column.name()));
    timing.time().ifPresent(names::add);
    rows.forEach(row -> row.forEach(cell -> names.add(cell.name())));
    List<Column> typed = new ArrayList<>(node.declared().typedColumns());
    if (timing.form() == Timing.Form.PARTITIONED) {
      names.add(TimeSql.DS);
      typed.add(TimeSql.dsColumn(timing.size().orElseThrow()));
    }
    List<Column> columns = new ArrayList<>();
    for (String name : names) {
      if (Column.find(columns, name).isPresent()) {
        continue;
      }
      boolean isTime = timing.time().filter(name::equalsIgnoreCase).isPresent();
      List<Value> values =
          rows.stream().flatMap(row -> find(row, name).stream()).map(Named::value).toList();
      // These are also what a column is taken for when nothing upstream declares it.
      boolean isGuess = (isTime || !node.ref().isSource()) && !values.isEmpty();
      List<SqlType> doubted =
          isTime
              ? List.of(SqlType.Simple.VARCHAR, SqlType.Simple.DATE)
              : List.of(SqlType.Simple.VARCHAR);
      SqlType inferred =
          isTime && values.isEmpty() ? SqlType.Simple.DATE : Constants.typeOf(values);
      columns.add(
          Column.find(typed, name)
              .or(
                  () ->
                      Column.find(known, name)
                          .filter(
                              column ->
                                  !(isGuess && doubted.contains(column.stored()))
                                      && (!isTime || column.type().isTemporal())))
              .orElse(new Column(name, inferred)));
    }
    return columns.isEmpty() ? List.of(new Column("__none", SqlType.Simple.INT)) : columns;
  }

  /** A model's row, with what places it in time where the test leaves that out. */
  private static List<Named<Value>> placed(
      Node node, List<Named<Value>> row, LocalDateTime date, WrittenValues reader) {
    Timing timing = node.timing();
    List<Named<Value>> all = new ArrayList<>(row);
    BiConsumer<String, Value> fallback =
        (name, value) -> {
          if (find(all, name).isEmpty()) {
            all.add(new Named<>(Text.of(node.declared().path(), name), value));
          }
        };
    if (timing.form() == Timing.Form.PARTITIONED) {
      Column zoned = new Column(timing.timeColumn(), SqlType.Simple.TIMESTAMPTZ);
      LocalDateTime time =
          find(row, zoned.name())
              .map(cell -> (OffsetDateTime) read(cell, zoned, node, reader))
              .map(at -> ZoneClock.of(timing.zone()).wall(at.toInstant()))
              .orElse(date);
      fallback.accept(TimeSql.DS, written(node.calendar().orElseThrow().ds(time)));
      fallback.accept(zoned.name(), find(all, TimeSql.DS).orElseThrow().value());
    } else if (timing.form() == Timing.Form.VERSIONS) {
      fallback.accept(Versions.VALID_FROM, written(timing.span().start()));
      fallback.accept(Versions.VALID_TO, OPEN_END);
      String end = find(all, Versions.VALID_TO).orElseThrow().value().raw();
      fallback.accept(Versions.IS_CURRENT, new Value.Flag(end.startsWith(OPEN_END.raw())));
    }
    return all;
  }

  private static Value written(LocalDateTime time) {
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? new Value.Day(time.toLocalDate())
        : new Value.Chars(Sql.clockText(time));
  }

  private static @Nullable Object read(
      Named<Value> cell, Column column, Node node, WrittenValues reader) {
    return reader.read(
        cell.value(),
        column,
        reason -> {
          throw GrainlineException.failed(
              cell.at(),
              "the value of " + cell.name() + " " + reason,
              "that column of " + node.ref() + " is of type " + column.type());
        });
  }
}
