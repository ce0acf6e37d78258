package dev.grainline.profile;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Describes the columns of a relation from how often each of their values occurs. */
record ColumnProfile(Session session, String relation) {
  private static final int COMMONEST = 3;
  private static final int LONGEST_VALUE = 40;
  private static final List<Column> COLUMNS =
      List.of(
          new Column("column", SqlType.Simple.VARCHAR),
          new Column("type", SqlType.Simple.VARCHAR),
          new Column("rows", SqlType.Simple.BIGINT),
          new Column("nulls", SqlType.Simple.BIGINT),
          new Column("distinct", SqlType.Simple.BIGINT),
          new Column("min", SqlType.Simple.VARCHAR),
          new Column("max", SqlType.Simple.VARCHAR),
          new Column("commonest", SqlType.Simple.VARCHAR));

  Table of(List<Column> columns) {
    List<Row> totals = each(columns, this::totals);
    List<Row> commonest = each(columns, this::commonest);
    List<Row> rows = new ArrayList<>();
    for (Row total : totals) {
      Column column = columns.get((int) total.number(0));
      String values =
          commonest.stream()
              .filter(value -> value.number(0) == total.number(0))
              .map(value -> shorten(value.text(2)) + " (" + value.number(3) + ")")
              .collect(joining(", "));
      rows.add(
          Row.of(
              column.name(),
              column.type().toString(),
              total.number(2),
              total.number(3),
              total.number(4),
              total.get(5),
              total.get(6),
              values));
    }
    return new Table(COLUMNS, rows);
  }

  /** A query's rows for every column, after that column's index, in the order of their rank. */
  private List<Row> each(List<Column> columns, Function<Column, String> query) {
    List<Row> rows = new ArrayList<>();
    int most = session.dialect().mostBranches();
    for (int first = 0; first < columns.size(); first += most) {
      List<String> branches =
          IntStream.range(first, Math.min(columns.size(), first + most))
              .mapToObj(
                  i ->
                      "SELECT "
                          + i
                          + " AS column_index, found.* FROM "
                          + Sql.subquery(query.apply(columns.get(i)))
                          + " AS found")
              .toList();
      rows.addAll(session.query(Sql.unionAll(branches) + "\nORDER BY 1, 2"));
    }
    return rows;
  }

  private String totals(Column column) {
    SqlType type = column.type();
    boolean hasRange =
        type.isNumeric()
            || type.isTemporal()
            || type == SqlType.Simple.VARCHAR
            || type == SqlType.Simple.BOOLEAN;
    UnaryOperator<String> bound =
        value ->
            hasRange
                ? session.dialect().text(value, type)
                : session.dialect().cast("NULL", SqlType.Simple.VARCHAR);
    return Sql.select(
        List.of(
            "1 AS place",
            "sum(times) AS all_rows",
            "sum(times)" + Sql.filter(session.dialect().isNull("item", type)) + " AS null_rows",
            "count(item) AS items",
            bound.apply(session.dialect().min("item", type)) + " AS lowest",
            bound.apply(session.dialect().max("item", type)) + " AS highest"),
        counts(column));
  }

  private String commonest(Column column) {
    String order = "ORDER BY times DESC, " + session.dialect().comparable("item", column.type());
    String top =
        "SELECT * FROM "
            + counts(column)
            + Sql.where(session.dialect().isPresent("item", column.type()))
            + "\n"
            + order
            + "\nLIMIT "
            + COMMONEST;
    return Sql.select(
        List.of(
            "row_number() OVER (" + order + ") AS place",
            session.dialect().text("item", column.type()) + " AS shown",
            "times"),
        Sql.subquery(top) + " AS commonest");
  }

  /** Each distinct value as {@code item}, with the {@code times} that it occurs. */
  private String counts(Column column) {
    String value = "profiled." + column.sql();
    String group = session.dialect().comparable(value, column.type());
    String item =
        group.equals(value) ? value : session.dialect().anyValue(value, column.type(), "TRUE");
    return Sql.subquery(
            Sql.select(List.of(item + " AS item", "count(*) AS times"), relation + " AS profiled")
                + "\nGROUP BY "
                + group)
        + " AS counts";
  }

  private static String shorten(String value) {
    return value.codePointCount(0, value.length()) <= LONGEST_VALUE
        ? value
        : value.substring(0, value.offsetByCodePoints(0, LONGEST_VALUE - 3)) + "...";
  }
}
