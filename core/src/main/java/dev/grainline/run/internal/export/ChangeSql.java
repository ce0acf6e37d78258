package dev.grainline.run.internal.export;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import dev.grainline.sql.TableName;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements that find how a table differs from its copy, and that bring the copy up to date. A
 * change is a row with an operation, then each column before ({@code b0}…) and after ({@code a0}…).
 *
 * @param before the copy's columns; none if there is no copy
 */
record ChangeSql(
    Dialect dialect,
    List<Column> before,
    List<String> beforeKey,
    List<Column> after,
    List<String> afterKey) {
  static final String OP = "op";

  List<Column> columns() {
    return Stream.of(
            Stream.of(new Column(OP, Simple.VARCHAR)),
            numbered("b", before).stream(),
            numbered("a", after).stream())
        .flatMap(columns -> columns)
        .toList();
  }

  /** Whether the copy can stay, and take only the changes. */
  boolean isSameShape() {
    return beforeKey.equals(afterKey) && stored(before).equals(stored(after));
  }

  /** Every row of a relation, as created. */
  String created(String rows) {
    return Sql.select(
        items(
            "'c'",
            nulls(before),
            after.stream().map(column -> dialect.asStored(column.sql(), column.stored())).toList()),
        rows + " AS fresh");
  }

  /** The changes from one relation to another. Rows are paired if they have the same key. */
  List<String> between(String old, String fresh) {
    List<String> values = before.stream().map(column -> "b." + column.sql()).toList();
    if (!beforeKey.equals(afterKey) || !keys(before, beforeKey).equals(keys(after, afterKey))) {
      return List.of(Sql.select(items("'d'", values, nulls(after)), old + " AS b"), created(fresh));
    }
    String differs =
        isSameShape()
            ? after.stream()
                .filter(column -> !afterKey.contains(column.name()))
                .map(
                    column ->
                        " OR "
                            + compared("b", column)
                            + " IS DISTINCT FROM "
                            + compared("a", column))
                .collect(joining())
            : " OR TRUE";
    return List.of(
        Sql.select(
                items(
                    "CASE WHEN b.__found IS NULL THEN 'c' WHEN a.__found IS NULL THEN 'd' ELSE 'u' END",
                    values,
                    after.stream()
                        .map(column -> dialect.asStored("a." + column.sql(), column.stored()))
                        .toList()),
                "%s AS b\nFULL JOIN %s AS a ON %s"
                    .formatted(keyed(old), keyed(fresh), sameKeys("a", "b")))
            + Sql.where("b.__found IS NULL OR a.__found IS NULL" + differs));
  }

  /** The rows that the changes leave. */
  String remaining(TableName changes) {
    return Sql.select(numbered("a", after).stream().map(Column::sql).toList(), changes.sql())
        + Sql.where(OP + " <> 'd'");
  }

  /**
   * Statements that apply changes to a copy of the same shape. They may be repeated after a kill.
   */
  List<String> applying(TableName changes, TableName copy, String within) {
    List<String> equal = new ArrayList<>();
    for (Column key : keys(after, afterKey)) {
      int at = after.indexOf(key);
      List<String> own = parts(quote(copy.name()) + "." + key.sql(), key.type());
      List<String> theirs =
          parts(
              "CASE WHEN changes.%s = 'd' THEN changes.b%s ELSE changes.a%2$s END"
                  .formatted(OP, at),
              key.type());
      IntStream.range(0, own.size()).forEach(i -> equal.add(own.get(i) + " = " + theirs.get(i)));
    }
    String isChanged =
        "EXISTS (SELECT 1 FROM " + changes.sql() + " AS changes" + Sql.where(Sql.and(equal)) + ")";
    return List.of(
        "DELETE FROM " + copy.sql() + Sql.where(Sql.and(List.of(within, isChanged))),
        "INSERT INTO " + copy.sql() + "\n" + remaining(changes));
  }

  private String keyed(String relation) {
    List<String> items = new ArrayList<>(List.of("*", "TRUE AS __found"));
    keys(after, afterKey).stream()
        .flatMap(key -> parts(key.sql(), key.type()).stream())
        .forEach(part -> items.add(part + " AS __key" + items.size()));
    return Sql.subquery(Sql.select(items, relation + " AS keyed"));
  }

  private String sameKeys(String one, String other) {
    return Stream.concat(
            Stream.of("__found").filter(unused -> afterKey.isEmpty()),
            IntStream.range(0, 2 * afterKey.size()).mapToObj(i -> "__key" + (i + 2)))
        .map(name -> one + "." + name + " = " + other + "." + name)
        .collect(joining(" AND "));
  }

  /** A key may be NULL, and a join that allows for that is quadratic on some engines. */
  private List<String> parts(String value, SqlType type) {
    String present;
    if (type.isInteger() || type instanceof SqlType.Decimal) {
      present = "coalesce(" + value + ", 0)";
    } else if (type.isTemporal()) {
      present = "coalesce(" + value + ", " + dialect.cast(Sql.date(LocalDate.EPOCH), type) + ")";
    } else {
      present = "coalesce(" + dialect.text(value, type) + ", '')";
    }
    return List.of("(" + dialect.isNull("(" + value + ")", type) + ")", present);
  }

  /** As it is spelt, wherever the engine may take two spellings for one value. */
  private String compared(String side, Column column) {
    String value = side + "." + column.sql();
    return column.type() == Simple.JSON || column.type() instanceof SqlType.Native
        ? dialect.text(value, column.type())
        : dialect.comparable(dialect.asStored(value, column.stored()), column.type());
  }

  private List<String> nulls(List<Column> columns) {
    return columns.stream().map(column -> dialect.cast("NULL", column.stored())).toList();
  }

  private List<String> items(String op, List<String> old, List<String> fresh) {
    List<String> values = Stream.of(List.of(op), old, fresh).flatMap(List::stream).toList();
    List<Column> columns = columns();
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS " + columns.get(i).sql())
        .toList();
  }

  private static List<Column> keys(List<Column> columns, List<String> key) {
    return key.stream().flatMap(name -> Column.find(columns, name).stream()).toList();
  }

  private static List<Column> numbered(String prefix, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).named(prefix + i))
        .toList();
  }

  private static List<Column> stored(List<Column> columns) {
    return columns.stream().map(Column::asStored).toList();
  }
}
