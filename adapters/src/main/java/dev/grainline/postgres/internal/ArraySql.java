package dev.grainline.postgres.internal;

import dev.grainline.jdbc.PortableDialect;
import dev.grainline.jdbc.Wire;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * PostgreSQL's arrays. It has no lambdas, so a subquery visits the elements. {@code unnest} stands
 * in its select list, since after FROM it would spread a row's fields over columns.
 */
interface ArraySql extends PortableDialect {
  /** Of an element, which may be a row: there {@code IS NOT NULL} would test the fields. */
  String IS_PRESENT = " IS DISTINCT FROM NULL";

  /** A query's values as an array, or NULL for a NULL array, which is computed once. */
  private static String visit(String array, UnaryOperator<String> query) {
    String each = "CASE WHEN %s IS NOT NULL THEN ARRAY(%s) END";
    return array.matches("[\\w.]+|\"[^\"]*\"")
        ? each.formatted(array, query.apply(array))
        : "(SELECT %s FROM (SELECT %s AS __array OFFSET 0) AS __bound)"
            .formatted(each.formatted("__array", query.apply("__array")), array);
  }

  private static String elements(String array, String variable) {
    return "(SELECT unnest(" + array + ") AS " + variable + ") AS __elements";
  }

  @Override
  default String asElement(String value, SqlType type) {
    return CompositeTypes.isArray(type)
        ? "CASE WHEN (%1$s) IS NOT NULL THEN CAST(ROW(%1$s) AS %2$s) END"
            .formatted(value, CompositeTypes.element(type))
        : value;
  }

  @Override
  default String ofElement(String element, SqlType type) {
    return CompositeTypes.isArray(type) ? field(element, CompositeTypes.ITEMS) : element;
  }

  @Override
  default String collect(String value, SqlType type, String order, String condition) {
    return PortableDialect.super.collect(member(value, type), type, order, condition);
  }

  /** An input may have a composite type of its own, and {@code json} cannot be compared. */
  private String member(String value, SqlType type) {
    return asElement(
        CompositeTypes.isComposite(type) || type == Simple.JSON ? cast(value, type) : value, type);
  }

  @Override
  default String collectSet(String value, SqlType type) {
    return "array_remove(array_agg(DISTINCT %1$s ORDER BY %1$s), NULL)"
        .formatted(member(cast(value, type), type));
  }

  @Override
  default String inOrder(String value, SqlType type, String rank, int most) {
    return "array_agg(" + asElement(value, type) + " ORDER BY " + rank + ")";
  }

  @Override
  default String smallest(String text, int count) {
    return "(array_remove(array_agg(%1$s ORDER BY %1$s), NULL))[1:%2$s]".formatted(text, count);
  }

  @Override
  default String numbers(long first, long last, String column) {
    return "generate_series(%s, %s) AS steps (%s)".formatted(first, last, column);
  }

  @Override
  default String sequence(long first, long last) {
    return "ARRAY(SELECT generate_series(CAST(%s AS bigint), %s))".formatted(first, last);
  }

  @Override
  default String element(String array, String position) {
    return "(" + array + ")[" + position + "]";
  }

  @Override
  default String position(String array, String value) {
    return "CASE WHEN (%2$s)%3$s THEN array_position(%1$s, %2$s) END"
        .formatted(array, value, IS_PRESENT);
  }

  @Override
  default String slice(String array, String start, String length) {
    return between(array, start, "(" + start + ") + (" + length + ") - 1");
  }

  @Override
  default String between(String array, String first, String last) {
    return "(" + array + ")[" + first + ":" + last + "]";
  }

  @Override
  default String length(String array) {
    return "cardinality(" + array + ")";
  }

  @Override
  default String concat(String first, String second) {
    return "array_cat(" + first + ", " + second + ")";
  }

  @Override
  default String reverse(String array) {
    return visit(
        array,
        "SELECT __member FROM (SELECT unnest(%1$s) AS __member, generate_series(1, cardinality(%1$s)) AS __place) AS __elements ORDER BY __place DESC"
            ::formatted);
  }

  @Override
  default String flatten(String arrays) {
    return visit(
        arrays,
        all ->
            "SELECT unnest("
                + field("__list", CompositeTypes.ITEMS)
                + ") FROM "
                + elements(all, "__list"));
  }

  @Override
  default String sortedSet(String array) {
    return visit(array, all -> "SELECT DISTINCT __member FROM " + present(all) + " ORDER BY 1");
  }

  @Override
  default String transform(String array, String variable, String body) {
    return visit(array, all -> "SELECT " + body + " FROM " + elements(all, variable));
  }

  @Override
  default String filter(String array, String variable, String condition) {
    return visit(
        array,
        all -> "SELECT " + variable + " FROM " + elements(all, variable) + " WHERE " + condition);
  }

  @Override
  default String arraySum(String array, SqlType type) {
    return cast("(SELECT sum(__term) FROM " + elements(array, "__term") + ")", type);
  }

  @Override
  default String arrayMin(String array) {
    return "(SELECT __member FROM " + present(array) + " ORDER BY 1 LIMIT 1)";
  }

  @Override
  default String arrayMax(String array) {
    return "(SELECT __member FROM " + present(array) + " ORDER BY 1 DESC LIMIT 1)";
  }

  private static String present(String array) {
    return elements(array, "__member") + " WHERE __member" + IS_PRESENT;
  }

  @Override
  default String explode(String from, List<Column> kept, Column column, boolean keepEmpty) {
    List<String> items = new ArrayList<>(kept.stream().map(Column::sql).toList());
    String element =
        column.type() instanceof SqlType.MapOf map
            ? row(
                Wire.entry(map).fields(), List.of(field("__item", "key"), field("__item", "value")))
            : ofElement("__item", ((SqlType.ArrayOf) column.type()).element());
    items.add(
        (column.type() instanceof SqlType.MapOf
                ? "CASE WHEN __position > 0 THEN " + element + " END"
                : element)
            + " AS __element");
    items.add("__position");
    return Sql.select(
        items,
        "%s\n%s JOIN LATERAL (SELECT unnest(%3$s) AS __item, generate_series(1, cardinality(%3$s)) AS __position) AS exploded ON TRUE"
            .formatted(from, keepEmpty ? "LEFT" : "INNER", column.sql()));
  }
}
