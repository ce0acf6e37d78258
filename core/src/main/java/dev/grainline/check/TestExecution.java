package dev.grainline.check;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlText;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One test, being applied to one subject.
 *
 * @param connection absent when only SQL is wanted
 * @param held the partitions that earlier tests have held back
 */
record TestExecution(
    Optional<Session> connection, Dialect dialect, Subject subject, Check check, IntervalSet held) {
  /** The alias of the rows under test. */
  static final String TESTED = "tested";

  static final String PARTITION = Subject.PARTITION;

  /** Starts a trial, once the columns that the test names are known to exist. */
  static TestExecution of(
      Optional<Session> session, Dialect dialect, Subject subject, Check check, IntervalSet held) {
    TestExecution trial = new TestExecution(session, dialect, subject, check, held);
    check.column().ifPresent(trial::column);
    check.rule().columns().forEach(trial::column);
    return trial;
  }

  static String from(String relation) {
    return relation + " AS " + TESTED;
  }

  List<Row> query(String select) {
    return connection.orElseThrow().query(select);
  }

  Column column(String name) {
    return Column.find(subject.columns(), name)
        .orElseThrow(
            () ->
                refuse(
                    "names the column \"" + name + "\", which does not exist",
                    Suggestions.fix(name, Column.names(subject.columns()))));
  }

  /** The error for a test that cannot be applied to this subject. */
  GrainlineException refuse(String problem, String fix) {
    return GrainlineException.failed(check.at(), "the test " + check.name() + " " + problem, fix);
  }

  String expression(Template sql) {
    return Sql.group(subject.expression(sql, check.column()));
  }

  /** A constant as SQL that can be compared with a column of a type, on any engine. */
  String literal(Value value, SqlType type) {
    if (type == SqlType.Simple.VARCHAR) {
      return Sql.text(value.raw());
    }
    if (value instanceof Value.Chars
        || (value instanceof Value.Day && type != SqlType.Simple.DATE)) {
      String text = type.isTemporal() ? value.raw().replaceFirst("(?<=\\d)T", " ") : value.raw();
      boolean isNumber = type.isNumeric() && text.matches("[-+]?\\d*\\.?\\d+");
      return isNumber ? "(" + text + ")" : dialect.cast(Sql.text(text), type);
    }
    return value.literal();
  }

  /** Each partition to judge. */
  List<Interval> partitions() {
    return subject
        .calendar()
        .map(
            calendar ->
                IntervalSet.of(subject.range()).minus(subject.skipped()).intervals().stream()
                    .flatMap(range -> calendar.partitions(range).stream())
                    .toList())
        .orElse(List.of(Interval.ALL));
  }

  boolean isOpen(Interval partition) {
    return subject.open().overlaps(IntervalSet.of(partition));
  }

  /** The partition that a result's column names. */
  Interval partition(Row row, int index) {
    return subject
        .calendar()
        .map(calendar -> calendar.partitionAt(row.time(index)))
        .orElse(Interval.ALL);
  }

  /** A condition that a row is judged in the partition. */
  String isIn(Interval partition) {
    return subject
        .calendar()
        .map(
            calendar ->
                PARTITION
                    + " = "
                    + new TimeSql(dialect, calendar.zone()).ds(partition.start(), calendar.size()))
        .orElse("TRUE");
  }

  /** A SELECT of a partition's rows that meet a condition, the most telling columns first. */
  String rowsWhere(String condition, Interval partition) {
    List<String> telling = new ArrayList<>(subject.grain());
    telling.addAll(check.rule().columns());
    check.rule().templates().forEach(sql -> telling.addAll(SqlText.names(expression(sql))));
    List<String> columns =
        subject.columns().stream()
            .sorted(Comparator.comparing(column -> !column.isAmong(telling)))
            .map(Column::sql)
            .toList();
    return Sql.select(columns, from(subject.rows()))
        + Sql.where(Sql.and(List.of(isIn(partition), "(" + condition + ")")));
  }

  /** Counts by partition the rows of a query for offences. */
  List<Failure> count(String offenders, Function<Long, String> complaint) {
    String relation = Sql.subquery(offenders) + " AS offenders";
    List<Failure> failures = new ArrayList<>();
    for (Row row :
        query(Sql.select(List.of(PARTITION, "count(*)"), relation) + Sql.groupByFirst(1))) {
      Interval partition = partition(row, 0);
      failures.add(
          Failure.of(partition, row.number(1), complaint.apply(row.number(1)))
              .shownBy(() -> "SELECT * FROM " + relation + Sql.where(isIn(partition))));
    }
    return failures;
  }

  /** A condition: the tested column of this name is NULL. */
  String isNull(String name) {
    return dialect().isNull(column(name).sql(), column(name).type());
  }

  String isPresent(String name) {
    return dialect().isPresent(column(name).sql(), column(name).type());
  }
}
