package dev.grainline.environment;

import static java.util.stream.Collectors.joining;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Compares two relations in one query. Their rows are paired by grouping the union of both, since a
 * join on keys that may be NULL is quadratic on some engines.
 */
final class RowDiff {
  private static final int LONGEST_VALUE = 80;
  private static final String PAIRED = "n0 = 1 AND n1 = 1";

  /** A column that both sides have, and the type in which it is compared. */
  record Shared(Column before, Column after) {
    SqlType type() {
      if (before.type().holds(after.type())) {
        return before.type();
      }
      if (after.type().holds(before.type())) {
        return after.type();
      }
      return before.type().isNumeric() && after.type().isNumeric()
          ? SqlType.Simple.DOUBLE
          : SqlType.Simple.VARCHAR;
    }
  }

  private final Session session;
  private final Dialect dialect;
  private final String model;
  private final List<Shared> columns;
  private final int samples;

  RowDiff(Session session, String model, List<Shared> columns, int samples) {
    this.session = session;
    this.dialect = session.dialect();
    this.model = model;
    this.columns = columns;
    this.samples = samples;
  }

  /** The differences; nothing if the key leaves out a column and does not identify the rows. */
  Optional<List<Difference>> of(String before, String after, List<String> key) {
    List<Integer> keys = new ArrayList<>();
    List<Integer> values = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      (columns.get(i).after().isAmong(key) ? keys : values).add(i);
    }
    String anyDiffers =
        values.isEmpty() ? "FALSE" : values.stream().map(this::differs).collect(joining(" OR "));
    List<String> items = new ArrayList<>();
    items.add("count(*) FILTER (WHERE n0 > 1 OR n1 > 1)");
    items.add("sum(least(n0, n1)) FILTER (WHERE NOT (" + anyDiffers + "))");
    items.add("sum(n1 - n0) FILTER (WHERE n1 > n0)");
    items.add(sample(describe(keys, values, "a"), "n1 > n0"));
    items.add("sum(n0 - n1) FILTER (WHERE n0 > n1)");
    items.add(sample(describe(keys, values, "b"), "n0 > n1"));
    for (int i : values) {
      String condition = PAIRED + " AND " + differs(i);
      items.add("count(*) FILTER (WHERE " + condition + ")");
      String change = text("b", i) + " || ' -> ' || " + text("a", i);
      items.add(
          sample(
              keys.isEmpty() ? change : describe(keys, List.of(), "a") + " || ': ' || " + change,
              condition));
    }
    Row row = session.query(pairs(before, after, keys).then(Sql.select(items, "pairs"))).get(0);
    if (row.number(0) > 0 && !values.isEmpty()) {
      return Optional.empty();
    }
    List<Difference> found = new ArrayList<>();
    add(found, Difference.Kind.ADDED, Optional.empty(), row, 2);
    add(found, Difference.Kind.REMOVED, Optional.empty(), row, 4);
    for (int i = 0; i < values.size(); i++) {
      add(
          found,
          Difference.Kind.CHANGED,
          Optional.of(columns.get(values.get(i)).after().name()),
          row,
          6 + 2 * i);
    }
    found.add(
        new Difference(
            model,
            Difference.Kind.UNCHANGED,
            Optional.empty(),
            OptionalLong.of(row.number(1)),
            List.of()));
    return Optional.of(found);
  }

  /**
   * For each key: how many rows each side has, and each column before ({@code b}) and after ({@code
   * a}).
   */
  private With pairs(String before, String after, List<Integer> keys) {
    List<String> items =
        new ArrayList<>(
            List.of(
                "count(*) FILTER (WHERE side = 0) AS n0",
                "count(*) FILTER (WHERE side = 1) AS n1"));
    for (int i = 0; i < columns.size(); i++) {
      items.add(dialect.anyValue("c" + i, type(i), "side = 0") + " AS b" + i);
      items.add(dialect.anyValue("c" + i, type(i), "side = 1") + " AS a" + i);
    }
    String grouping =
        keys.isEmpty()
            ? ""
            : keys.stream()
                .map(i -> dialect.comparable("c" + i, type(i)))
                .collect(joining(", ", "\nGROUP BY ", ""));
    return new With()
        .step(
            "sides",
            Sql.unionAll(List.of(side(0, before, Shared::before), side(1, after, Shared::after))))
        .step("pairs", Sql.select(items, "sides") + grouping);
  }

  private String side(int side, String relation, Function<Shared, Column> own) {
    List<String> items = new ArrayList<>(List.of(side + " AS side"));
    for (int i = 0; i < columns.size(); i++) {
      Column column = own.apply(columns.get(i));
      String value = dialect.asStored(column.sql(), column.stored());
      if (!column.type().equals(type(i))) {
        value =
            type(i) == SqlType.Simple.VARCHAR
                ? dialect.text(value, column.type())
                : dialect.cast(value, type(i));
      }
      items.add(value + " AS c" + i);
    }
    return Sql.select(items, relation + " AS compared");
  }

  /** Sums of doubles depend on the order of their terms, so those are equal up to rounding. */
  private String differs(int i) {
    String distinct =
        dialect.comparable("b" + i, type(i))
            + " IS DISTINCT FROM "
            + dialect.comparable("a" + i, type(i));
    return type(i) == SqlType.Simple.DOUBLE
        ? "(%s AND NOT coalesce(abs(a%2$s - b%2$s) < 1e-9 * greatest(abs(a%2$s), abs(b%2$s)), FALSE))"
            .formatted(distinct, i)
        : "(" + distinct + ")";
  }

  private String describe(List<Integer> keys, List<Integer> values, String side) {
    List<Integer> shown = Stream.concat(keys.stream(), values.stream()).toList();
    return IntStream.range(0, shown.size())
        .mapToObj(
            n ->
                Sql.text((n == 0 ? "" : ", ") + columns.get(shown.get(n)).after().name() + "=")
                    + " || "
                    + text(side, shown.get(n)))
        .collect(joining(" || "));
  }

  private String text(String side, int i) {
    Shared column = columns.get(i);
    // As its nearest type, a float would gain digits and a time lose its nanoseconds.
    boolean isOwn =
        (type(i) == SqlType.Simple.DOUBLE || type(i) == SqlType.Simple.TIMESTAMP)
            && column.after().type().equals(type(i));
    return "coalesce(substr("
        + dialect.text(side + i, isOwn ? column.after().stored() : type(i))
        + ", 1, "
        + LONGEST_VALUE
        + "), 'NULL')";
  }

  private String sample(String text, String condition) {
    return dialect.smallest("CASE WHEN " + condition + " THEN " + text + " END", samples);
  }

  private SqlType type(int i) {
    return columns.get(i).type();
  }

  private void add(
      List<Difference> found, Difference.Kind kind, Optional<String> column, Row row, int at) {
    if (row.number(at) > 0) {
      List<String> some =
          row.get(at + 1) instanceof List<?> list
              ? list.stream().map(String::valueOf).toList()
              : List.of();
      found.add(new Difference(model, kind, column, OptionalLong.of(row.number(at)), some));
    }
  }
}
