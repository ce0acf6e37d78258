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
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The statements that find how a table differs from its copy, and that bring the copy up to date. A
 * change is a row with an {@link Op}, then each column before ({@code b0}…) and after ({@code
 * a0}…).
 */
record ChangeSql(Dialect dialect, RowShape before, RowShape after) {
  static final String BEFORE = "b";
  static final String AFTER = "a";

  List<Column> columns() {
    return Stream.of(
            List.of(new Column(Op.COLUMN, Simple.VARCHAR)),
            before.numbered(BEFORE),
            after.numbered(AFTER))
        .flatMap(List::stream)
        .toList();
  }

  /** Whether the copy can stay, and take only the changes. */
  boolean isSameShape() {
    return before.isSameAs(after);
  }

  /** Whether no row keeps its name, so that all the old ones go and all the new ones come. */
  boolean isUnpaired() {
    return !before.pairsWith(after);
  }

  /** Every row of a relation, as created. */
  String created(String rows) {
    return Sql.select(items(Op.CREATED.sql(), nulls(before), freshValues()), rows + " AS a");
  }

  /** The changes from one relation to another. */
  List<String> between(String old, String fresh) {
    List<String> values = before.columns().stream().map(column -> "b." + column.sql()).toList();
    return changes(old, fresh, values, Op.UPDATED, Op.DELETED, List.of());
  }

  /**
   * The same, with nothing of an old row but its key.
   *
   * @param withdrawn queries of the keys whose rows are sent even if they do not differ
   */
  List<String> erasing(String old, String fresh, List<String> withdrawn) {
    List<String> values =
        before.columns().stream()
            .map(
                column ->
                    before.key().contains(column.name())
                        ? "b." + column.sql()
                        : dialect.cast("NULL", column.stored()))
            .toList();
    return changes(old, fresh, values, Op.REPLACED, Op.ERASED, withdrawn);
  }

  /** The keys of the changes that were withdrawn, in a form that {@link #erasing} takes. */
  String withdrawn(TableName changes) {
    List<String> items = new ArrayList<>(List.of("TRUE AS __found"));
    items.addAll(namedParts(key -> AFTER + after.columns().indexOf(key)));
    return Sql.select(items, changes.sql())
        + Sql.where(Op.isAmong(Op.COLUMN, Op.WITHDRAWN, Op.UNBORN));
  }

  /** How many keys the changes give to more than one row. */
  String repeatedKeys(String changes) {
    List<String> key = parts(column -> AFTER + after.columns().indexOf(column));
    return "SELECT count(*) FROM (SELECT count(*) AS copies FROM %s AS changes WHERE %s%s) AS counted WHERE copies > 1"
        .formatted(
            changes,
            Op.leavesRow(Op.COLUMN),
            key.isEmpty() ? "" : " GROUP BY " + String.join(", ", key));
  }

  /** The rows that the changes leave. */
  String remaining(TableName changes) {
    return Sql.select(after.numbered(AFTER).stream().map(Column::sql).toList(), changes.sql())
        + Sql.where(Op.leavesRow(Op.COLUMN));
  }

  /**
   * Statements that apply changes to a copy of the same shape. They may be repeated after a kill.
   */
  List<String> applying(TableName changes, TableName copy, String within) {
    List<String> own = parts(key -> quote(copy.name()) + "." + key.sql());
    List<String> theirs =
        parts(
            key ->
                "CASE WHEN %s THEN changes.a%s ELSE changes.b%2$s END"
                    .formatted(Op.leavesRow("changes." + Op.COLUMN), after.columns().indexOf(key)));
    List<String> equal =
        IntStream.range(0, own.size()).mapToObj(i -> own.get(i) + " = " + theirs.get(i)).toList();
    String isChanged =
        "EXISTS (SELECT 1 FROM " + changes.sql() + " AS changes" + Sql.where(Sql.and(equal)) + ")";
    return List.of(
        "DELETE FROM " + copy.sql() + Sql.where(Sql.and(List.of(within, isChanged))),
        "INSERT INTO " + copy.sql() + "\n" + remaining(changes));
  }

  private List<String> changes(
      String old, String fresh, List<String> values, Op updated, Op deleted, List<String> forced) {
    if (isUnpaired()) {
      return List.of(
          Sql.select(items(deleted.sql(), values, nulls(after)), old + " AS b"), created(fresh));
    }
    List<String> reasons = new ArrayList<>(List.of("b.__found IS NULL", "a.__found IS NULL"));
    if (isSameShape()) {
      after.columns().stream()
          .filter(column -> !after.key().contains(column.name()))
          .map(column -> compared("b", column) + " IS DISTINCT FROM " + compared("a", column))
          .forEach(reasons::add);
    } else {
      reasons.add("TRUE");
    }
    String from =
        "%s AS b\nFULL JOIN %s AS a ON %s".formatted(keyed(old), keyed(fresh), sameKeys("a", "b"));
    if (!forced.isEmpty()) {
      from +=
          "\nLEFT JOIN (SELECT DISTINCT * FROM (%s) AS listed) AS w ON %s"
              .formatted(String.join("\nUNION ALL\n", forced), sameKeys("w", "b"));
      reasons.add("w.__found IS NOT NULL");
    }
    String op =
        "CASE WHEN b.__found IS NULL THEN %s WHEN a.__found IS NULL THEN %s ELSE %s END"
            .formatted(Op.CREATED.sql(), deleted.sql(), updated.sql());
    return List.of(
        Sql.select(items(op, values, freshValues()), from)
            + Sql.where(String.join(" OR ", reasons)));
  }

  private List<String> freshValues() {
    return after.columns().stream()
        .map(column -> dialect.asStored("a." + column.sql(), column.stored()))
        .toList();
  }

  private String keyed(String relation) {
    List<String> items = new ArrayList<>(List.of("*", "TRUE AS __found"));
    items.addAll(namedParts(Column::sql));
    return Sql.subquery(Sql.select(items, relation + " AS keyed"));
  }

  private String sameKeys(String one, String other) {
    return (after.key().isEmpty()
            ? Stream.of("__found")
            : IntStream.range(0, 2 * after.key().size()).mapToObj(i -> "__key" + i))
        .map(name -> one + "." + name + " = " + other + "." + name)
        .collect(joining(" AND "));
  }

  private List<String> namedParts(Function<Column, String> value) {
    List<String> parts = parts(value);
    return IntStream.range(0, parts.size()).mapToObj(i -> parts.get(i) + " AS __key" + i).toList();
  }

  /**
   * Two values for each column of the key, neither ever NULL: a join that allows for NULL is
   * quadratic on some engines.
   */
  private List<String> parts(Function<Column, String> value) {
    return after.keyColumns().stream()
        .flatMap(
            key ->
                Stream.of(
                    "(" + dialect.isNull("(" + value.apply(key) + ")", key.type()) + ")",
                    present(value.apply(key), key.type())))
        .toList();
  }

  private String present(String value, SqlType type) {
    if (type.isInteger() || type instanceof SqlType.Decimal) {
      return "coalesce(" + value + ", 0)";
    }
    return type.isTemporal()
        ? "coalesce(" + value + ", " + dialect.cast(Sql.date(LocalDate.EPOCH), type) + ")"
        : "coalesce(" + dialect.text(value, type) + ", '')";
  }

  /** As it is spelt, wherever the engine may take two spellings for one value. */
  private String compared(String side, Column column) {
    String value = side + "." + column.sql();
    return column.type() == Simple.JSON || column.type() instanceof SqlType.Native
        ? dialect.text(value, column.type())
        : dialect.comparable(dialect.asStored(value, column.stored()), column.type());
  }

  private List<String> nulls(RowShape shape) {
    return shape.columns().stream().map(column -> dialect.cast("NULL", column.stored())).toList();
  }

  private List<String> items(String op, List<String> old, List<String> fresh) {
    List<String> values = Stream.of(List.of(op), old, fresh).flatMap(List::stream).toList();
    List<Column> columns = columns();
    return IntStream.range(0, values.size())
        .mapToObj(i -> values.get(i) + " AS " + columns.get(i).sql())
        .toList();
  }
}
